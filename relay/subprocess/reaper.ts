import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";

/** Reads "+pid" and "-pid" lines, and kills what is left when its input ends, as it does however the relay dies. */
const REAPER = `
const living = new Set();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});
require("node:readline").createInterface({ input: process.stdin })
  .on("line", (line) => living[line[0] === "+" ? "add" : "delete"](Number(line.slice(1))))
  .on("close", () => living.forEach((pid) => { try { process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL"); } catch {} }));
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

/** `child` must lead a process group. A program that is stuck in a loop would never notice its pipes close. */
export function endWithRelay(child: ChildProcess): void {
  if (child.pid === undefined) return;
  reaper ??= startReaper();
  reaper.write(`+${child.pid}\n`);
  child.once("exit", () => reaper?.write(`-${child.pid}\n`));
}
