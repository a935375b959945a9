/** Runs other programs with no shell, and never lets them outlive the relay. */
import { type ChildProcessWithoutNullStreams, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { endWithRelay } from "./reaper.ts";

const KEPT_CHARACTERS = 200_000;

export interface Program {
  command: string[];
  cwd: string;
  env?: NodeJS.ProcessEnv;
  /** How long it has to end by itself if the relay dies. */
  graceMs?: number;
  /** Gets all of both streams, in the order in which they arrive. */
  onOutput?: (text: string) => void;
}

export interface Finished {
  /** The exit code, or null if the program was killed. */
  code: number | null;
  /** These hold only the last part of each stream. */
  stdout: string;
  stderr: string;
  timedOut: boolean;
}

const HAS_GROUPS = process.platform !== "win32";

export function startProgram({
  command: [file = "", ...args],
  cwd,
  env,
  graceMs,
}: Program): ChildProcessWithoutNullStreams {
  const child = spawn(file, args, {
    cwd,
    env: { ...process.env, ...env },
    detached: HAS_GROUPS,
    windowsHide: true,
  });
  child.stdin.on("error", () => {});
  endWithRelay(child, graceMs);
  return child;
}

/** Kills a program and every process that it has started. */
export function killProgram(child: ChildProcessWithoutNullStreams): void {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  if (HAS_GROUPS) process.kill(-child.pid, "SIGKILL");
  else execFile("taskkill", ["/pid", `${child.pid}`, "/t", "/f"], { windowsHide: true }, () => child.kill());
}

/** Kills the whole group, because a program can exit and leave children behind that hold its pipes open. */
function abandon(child: ChildProcessWithoutNullStreams): void {
  try {
    if (HAS_GROUPS && child.pid !== undefined) process.kill(-child.pid, "SIGKILL");
    else killProgram(child);
  } catch {
    // The group is empty already.
  }
  child.stdout.destroy();
  child.stderr.destroy();
}

/** Runs a program to its end. This rejects only if the program cannot start, or if `signal` ends it. */
export async function runProgram(
  program: Program,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<Finished> {
  signal?.throwIfAborted();
  const child = startProgram(program);
  child.stdin.end();
  const output = { stdout: "", stderr: "", timedOut: false };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] = (output[name] + text).slice(-KEPT_CHARACTERS);
      program.onOutput?.(text);
    });
  }
  const kill = () => abandon(child);
  const timer = setTimeout(
    () => {
      output.timedOut = true;
      kill();
    },
    Math.min(timeoutMs, 2 ** 31 - 1),
  );
  signal?.addEventListener("abort", kill);
  try {
    const [code] = await once(child, "close");
    signal?.throwIfAborted();
    return { code, ...output };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", kill);
  }
}
