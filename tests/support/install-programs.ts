/** Makes sure that the programs which the tests drive are there. As root on Debian it installs them. */
import { execFileSync } from "node:child_process";
import which from "which";
import { findBrowser } from "../../relay/local/browser/find.ts";
import { findMame } from "../../relay/local/mame/setup/executable.ts";
import { findNginx } from "./nginx.ts";

function hasBrowser() {
  try {
    return Boolean(findBrowser());
  } catch {
    return false;
  }
}

const has = (program) => Boolean(which.sync(program, { nothrow: true }));
const PACKAGES = {
  chromium: hasBrowser(),
  "firefox-esr": has("firefox-esr") || has("firefox"),
  make: has("make"),
  cc65: has("ca65"),
  sdcc: has("sdcc"),
  "gcc-m68k-linux-gnu": has("m68k-linux-gnu-gcc"),
  "gcc-arm-none-eabi": has("arm-none-eabi-gcc"),
  mame: Boolean(findMame(process.env.MAME_EXE || "mame", process.cwd(), process.env)),
  "lua-check": has("luacheck"),
  zsh: has("zsh"),
  nginx: Boolean(findNginx()),
};
const missing = Object.keys(PACKAGES).filter((name) => !PACKAGES[name]);
const quicker = missing.includes("chromium") ? ["chromium-headless-shell"] : [];

if (missing.length > 0 && process.getuid?.() === 0 && has("apt-get")) {
  const options = { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } };
  execFileSync("apt-get", ["update", "-qq"], options);
  execFileSync(
    "apt-get",
    ["install", "-y", "-qq", "--no-install-recommends", ...missing, ...quicker],
    options,
  );
} else if (missing.length > 0) {
  console.error(`The tests need more programs. On Debian:\n\n  sudo apt-get install ${missing.join(" ")}\n`);
  if (missing.includes("chromium")) console.error("Or set ROMTAB_BROWSER to the path of Chromium or Chrome.");
  process.exit(1);
}
