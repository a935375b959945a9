/**
 * Installs the packages and builds romtab, and skips either step if nothing has changed since it last finished.
 * It is JavaScript with no dependencies, because it must run in a fresh clone.
 */
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** npm's own record of node_modules is here, so that a package which npm has removed counts as a change. */
const PACKAGES = ["package.json", "package-lock.json", "node_modules/.package-lock.json"];
const SOURCES = [
  "worker",
  "web",
  "relay",
  "public",
  "index.html",
  "vite.config.ts",
  "tsconfig.json",
  "tsconfig.base.json",
];
const OUTPUTS = ["public/cores", "dist"];
/** These lie among the sources or the outputs, and are neither. */
const IGNORED = /\.test\.ts$|^dist\/(corpus|setup)$/;
const STAMPS = "dist/setup";
const LOCK = `${STAMPS}/lock`;

/** @type {(path: string) => string[]} */
function filesAt(path) {
  const stats = IGNORED.test(path) ? undefined : statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [path] : [];
  return readdirSync(path)
    .sort()
    .map((name) => `${path}/${name}`)
    .filter((child) => !OUTPUTS.includes(child))
    .flatMap(filesAt);
}

/** @param {string[]} paths */
function hashOfContents(paths) {
  const hash = createHash("sha1").update(`${process.platform} ${process.arch}`);
  for (const file of paths.flatMap(filesAt)) hash.update(`\0${file}\0`).update(readFileSync(file));
  return hash.digest("hex");
}

/** The outputs are large, so their sizes and times stand in for their contents. */
function listOutputs() {
  const lines = OUTPUTS.flatMap(filesAt).map((file) => {
    const { size, mtimeMs } = statSync(file);
    return `${file} ${size} ${Math.floor(mtimeMs)}`;
  });
  return lines.join("\n");
}

/** @param {string} path */
const readIfThere = (path) => (filesAt(path).length > 0 ? readFileSync(path, "utf8") : "");

/** @param {string} args */
function npm(args) {
  // The standard output is kept clear for the command that follows.
  const { status } = spawnSync(`npm ${args}`, { shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

function install() {
  const stamp = `${STAMPS}/installed`;
  if (readIfThere(stamp) === hashOfContents(PACKAGES)) return;
  rmSync(stamp, { force: true });
  console.error("Installing packages…");
  // `npm link` and `npm install --global` run this script with npm in its global mode.
  npm("install --no-global --include=dev --no-audit --no-fund --ignore-scripts --loglevel=error");
  writeFileSync(stamp, hashOfContents(PACKAGES));
}

function build() {
  const stamp = `${STAMPS}/built`;
  const hashOfSources = () => hashOfContents([...PACKAGES, ...SOURCES]);
  for (let sources = hashOfSources(); readIfThere(stamp) !== `${sources}\n${listOutputs()}`; ) {
    rmSync(stamp, { force: true });
    console.error("Building romtab…");
    npm("run --silent build");
    // A file that was saved during the build may have been read too early, so the loop then builds again.
    writeFileSync(stamp, `${sources}\n${listOutputs()}`);
    sources = hashOfSources();
  }
}

/** @param {number} pid */
function isRunning(pid) {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Waits for any other set-up in this checkout, which would otherwise empty dist/ under this one. */
async function takeLock() {
  for (let attempt = 0; ; attempt++) {
    try {
      return writeFileSync(LOCK, String(process.pid), { flag: "wx" });
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EEXIST") throw error;
    }
    await sleep(100);
    const holder = Number(readIfThere(LOCK));
    if (!holder || !isRunning(holder)) rmSync(LOCK, { force: true });
    else if (attempt === 0)
      console.error(`Waiting for the set-up in process ${holder}, which holds ${LOCK}.`);
  }
}

mkdirSync(STAMPS, { recursive: true });
await takeLock();
process.on("exit", () => rmSync(LOCK, { force: true }));
install();
build();
