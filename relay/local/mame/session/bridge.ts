/** The relay's end of `lua/bridge.lua`: one request at a time, answered by one marked line that has its id. */
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { createInterface } from "node:readline";
import { CallError, unknownName } from "../../../../worker/base/errors.ts";
import { Queue } from "../../../../worker/base/queue.ts";
import { type Finished, killProgram, type Program, startProgram } from "../../subprocess/program.ts";
import { EXIT_MS } from "../setup/command.ts";

const MARKER = "\x01romtab";
const KEPT_CHARACTERS = 8000;
const REQUEST_SECONDS = 30;

interface Reply {
  frame: number;
  atStop: boolean;
  tapError?: string;
  value?: unknown;
  error?: { message: string } | { kind: string; name: string; known: string[] };
}

export class Bridge {
  /** Where the machine stood at the last reply. */
  frame = 0;
  atStop = false;
  /** An error that a caller's own tap has raised. It is kept until a result reports it. */
  tapError: string | undefined;
  /** Resolves when MAME has exited, with the error that callers should get. */
  readonly ended: Promise<CallError>;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #queue = new Queue();
  readonly #output = { stdout: "", stderr: "" };
  /** The id of the current request. The greeting has id 0. */
  #id = 0;
  #waiting: ((reply: Reply | CallError) => void) | undefined;
  #cause: CallError | undefined;

  constructor(program: Program, explainExit: (finished: Finished) => CallError) {
    this.#child = startProgram({ ...program, command: ignoringSigpipe(program.command) });
    this.#child.stderr.setEncoding("utf8").on("data", (text) => this.#keep("stderr", text));
    createInterface({ input: this.#child.stdout }).on("line", (line) => this.#onLine(line));
    this.#child.on("error", (error) => {
      this.#cause ??= new CallError(`Cannot start ${program.command[0]}: ${error.message}. Check "mameExe".`);
    });
    this.ended = new Promise((resolve) => {
      this.#child.on("close", (code) => {
        this.#cause ??= explainExit({ code, ...this.#output, timedOut: false });
        this.#waiting?.(this.#cause);
        resolve(this.#cause);
      });
    });
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  /** Waits for the reply that the Lua script sends by itself once MAME has started. */
  greeting<Value>(seconds: number): Promise<Value> {
    const late = `MAME did not start within ${seconds} s. Raise "bootWait", or check that "mameExe" is MAME.`;
    return this.#queue.run(() => this.#reply<Value>(seconds, late));
  }

  request<Value>(command: string, params: object, seconds = REQUEST_SECONDS): Promise<Value> {
    return this.#queue.run(() => {
      this.#child.stdin.write(`${JSON.stringify({ id: ++this.#id, command, params })}\n`);
      const late = `MAME did not answer within ${seconds} s and was ended. Look for an endless loop in Lua, and call mame_launch again.`;
      return this.#reply<Value>(seconds, late);
    });
  }

  /** Kills MAME. Current and later requests fail with `cause`. */
  async end(cause: CallError): Promise<void> {
    this.#cause ??= cause;
    killProgram(this.#child);
    await this.ended;
  }

  /** Like `end`, but closes MAME's pipes as a dead relay would, so that it exits by itself and writes its NVRAM. */
  async close(cause: CallError): Promise<void> {
    this.#cause ??= cause;
    this.#child.stdin.end();
    this.#child.stdout.destroy();
    const timer = setTimeout(() => killProgram(this.#child), EXIT_MS);
    await this.ended;
    clearTimeout(timer);
  }

  async #reply<Value>(seconds: number, late: string): Promise<Value> {
    if (this.#cause) throw this.#cause;
    const timer = setTimeout(() => this.end(new CallError(late, 504)), seconds * 1000);
    const reply = await new Promise<Reply | CallError>((resolve) => {
      this.#waiting = resolve;
    });
    clearTimeout(timer);
    if (reply instanceof CallError) throw reply;
    this.frame = reply.frame;
    this.atStop = reply.atStop;
    this.tapError ??= reply.tapError;
    const { error } = reply;
    if (!error) return reply.value as Value;
    throw "kind" in error ? unknownName(error.kind, error.name, error.known) : new CallError(error.message);
  }

  #onLine(line: string): void {
    const start = `${MARKER}${this.#id} `;
    const at = line.indexOf(start);
    if (at < 0) this.#keep("stdout", `${line}\n`);
    else this.#waiting?.(parseReply(line.slice(at + start.length)));
  }

  #keep(stream: "stdout" | "stderr", text: string): void {
    this.#output[stream] = (this.#output[stream] + text).slice(-KEPT_CHARACTERS);
  }
}

/**
 * Once the relay has gone, any write to a pipe would kill MAME before it has saved its NVRAM. Neither Node nor Lua can
 * have a child ignore that signal, but a shell can. The command's words are arguments, which the shell does not parse.
 */
function ignoringSigpipe(command: string[]): string[] {
  return process.platform === "win32"
    ? command
    : ["/bin/sh", "-c", 'trap "" PIPE; exec "$@"', "sh", ...command];
}

function parseReply(text: string): Reply | CallError {
  try {
    return JSON.parse(text);
  } catch {
    return new CallError("MAME's answer was garbled by other output. Try the call again.", 500);
  }
}
