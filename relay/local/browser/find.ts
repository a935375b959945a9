import { join } from "node:path";
import which from "which";
import { CallError, quote } from "../../../worker/base/errors.ts";

const ON_PATH = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "chrome",
  "microsoft-edge",
  "msedge",
];

function usualPlaces({
  PROGRAMFILES,
  LOCALAPPDATA,
  "PROGRAMFILES(X86)": programFiles32,
}: NodeJS.ProcessEnv): string[] {
  const onMac = ["Google Chrome", "Chromium", "Microsoft Edge"].map(
    (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
  );
  const onWindows = [PROGRAMFILES, programFiles32, LOCALAPPDATA].flatMap((root) =>
    root
      ? [
          join(root, "Google/Chrome/Application/chrome.exe"),
          join(root, "Microsoft/Edge/Application/msedge.exe"),
        ]
      : [],
  );
  return [...onMac, ...onWindows];
}

export function findBrowser(env = process.env): string {
  const chosen = env.ROMTAB_BROWSER;
  for (const candidate of chosen ? [chosen] : [...ON_PATH, ...usualPlaces(env)]) {
    const found = which.sync(candidate, { nothrow: true });
    if (found) return found;
  }
  if (chosen)
    throw new CallError(
      `ROMTAB_BROWSER is ${quote(chosen)}, which is not a program. Give the path of Chromium or Chrome.`,
    );
  throw new CallError(
    'No Chromium or Chrome was found. Install one (on Debian, "sudo apt-get install chromium"), or set ROMTAB_BROWSER to its path.',
  );
}
