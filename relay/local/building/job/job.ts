/** The programs of one build, which share a time limit, an output limit and a log. */
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Diagnostic, FreeSpace } from "../../../../worker/base/protocol/build.ts";
import { runProgram } from "../../subprocess/program.ts";
import { readDiagnostics } from "../diagnostics/read.ts";

export interface Limits {
  timeMs: number;
  outputCharacters: number;
}

export const LIMITS: Limits = { timeMs: 10 * 60_000, outputCharacters: 8_000_000 };

/** Diagnostics must be in English, and the flags of a make that started the relay must not be inherited. */
const ENVIRONMENT = { LANGUAGE: "en", MAKELEVEL: undefined, MAKEFLAGS: undefined, MFLAGS: undefined };

export interface Product {
  rom: string;
  isRomNew: boolean;
  symbols: string[];
  room: FreeSpace[];
}

/** Ends a build and reports it as failed. The message, if any, becomes one of the report's errors. */
export class BuildFailure extends Error {}

export class Job {
  log = "";
  /** The faults that romtab found itself, which the programs do not report. */
  readonly diagnostics: Diagnostic[] = [];
  readonly notes: string[] = [];
  compileMs = 0;
  scratch?: string;
  /** The folder in which programs run. */
  workingFolder: string;

  constructor(
    readonly folder: string,
    private readonly limits: Limits,
    private readonly signal?: AbortSignal,
  ) {
    this.workingFolder = folder;
  }

  async makeScratch(): Promise<string> {
    this.scratch ??= await realpath(await mkdtemp(join(tmpdir(), "romtab-build-")));
    return this.scratch;
  }

  async removeScratch(): Promise<void> {
    if (this.scratch) await rm(this.scratch, { recursive: true, force: true, maxRetries: 5 });
  }

  hasErrors(): boolean {
    return [...this.diagnostics, ...readDiagnostics(this.log)].some(({ severity }) => severity === "error");
  }

  /** Adds what the program prints to the log, and says whether it succeeded. */
  async run(command: string[], cwd = this.workingFolder): Promise<boolean> {
    const { ok, output } = await this.#execute(command, cwd, (text) => (this.log += text));
    if (output) this.log += "\n";
    return ok;
  }

  async runOrFail(command: string[], cwd = this.workingFolder): Promise<void> {
    if (!(await this.run(command, cwd))) throw new BuildFailure();
  }

  /** Runs a program and returns what it prints, without adding that to the log. */
  async ask(command: string[]): Promise<string> {
    return (await this.#execute(command, this.folder)).output;
  }

  async #execute(command: string[], cwd: string, keep?: (text: string) => void) {
    const { timeMs, outputCharacters } = this.limits;
    const name = basename(command[0] ?? "");
    const stop = new AbortController();
    const cancel = () => stop.abort(this.signal?.reason);
    let output = "";
    const onOutput = (text: string) => {
      output += text;
      if (this.log.length + output.length > outputCharacters)
        stop.abort(new BuildFailure(`${name} was stopped after printing ${outputCharacters} characters.`));
    };
    this.signal?.throwIfAborted();
    this.signal?.addEventListener("abort", cancel);
    const started = performance.now();
    try {
      // Makefiles read $(PWD), which only a shell would have set.
      const program = { command, cwd, env: { ...ENVIRONMENT, PWD: cwd }, onOutput };
      const { code, timedOut } = await runProgram(program, timeMs - this.compileMs, stop.signal);
      if (timedOut) throw new BuildFailure(`${name} was stopped at the time limit of ${timeMs / 1000} s.`);
      return { ok: code === 0, output };
    } finally {
      this.compileMs += performance.now() - started;
      this.signal?.removeEventListener("abort", cancel);
      keep?.(stripVTControlCharacters(output));
    }
  }
}
