import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";

/**
 * Reads "+pid graceMs" and "-pid" lines. When its input ends, as it does however the relay dies, it kills each program
 * that is left once that one's time of grace is over.
 */
const REAPER = `
const living = new Map();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});
require("node:readline").createInterface({ input: process.stdin })
  .on("line", (line) => living[line[0] === "+" ? "set" : "delete"](...line.slice(1).split(" ").map(Number)))
  .on("close", () => living.forEach((graceMs, pid) => setTimeout(() => {
    try { process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL"); } catch {}
  }, graceMs)));
`;

let reaper: Socket | undefined;

function startReaper(): Socket {
  const child = spawn(process.execPath, ["--eval", REAPER], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
    windowsHide: true,
  });
  child.unref();
  return (child.stdin as Socket).unref().on("error", () => {
    reaper = undefined;
  });
}

/** Kills `child`, which must lead a process group, if the relay dies. A stuck program would not notice by itself. */
export function endWithRelay(child: ChildProcess, graceMs = 0): void {
  if (child.pid === undefined) return;
  reaper ??= startReaper();
  reaper.write(`+${child.pid} ${graceMs}\n`);
  child.once("exit", () => reaper?.write(`-${child.pid}\n`));
}
