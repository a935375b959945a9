import type { Progress } from "../../../worker/base/protocol/wire.ts";
import { detailsOf, printable, type TestResult } from "./results.ts";

const LABELS = { passed: "ok   ", failed: "FAIL ", error: "ERROR" };
const CLEAR_LINE = "\r\x1b[K";
/** A CI log cannot rewrite a line, so a long test adds a new line this often. */
const LOG_MS = 10_000;

/** Prints a line for each test that ends, and a status line for the tests that are running. */
export class ConsoleProgress {
  #done = 0;
  #loggedAt = performance.now();

  constructor(private readonly total: number) {}

  running(name: string, { done, total }: Progress): void {
    const { stdout } = process;
    const line = printable(`[${this.#done}/${this.total}] frame ${done} of at most ${total}: ${name}`);
    if (stdout.isTTY) stdout.write(CLEAR_LINE + line.slice(0, stdout.columns - 1));
    else if (performance.now() - this.#loggedAt >= LOG_MS) this.#log(line);
  }

  ended(result: TestResult): void {
    const { status, name, seconds } = result;
    const frames = status === "error" ? "" : `${result.verdict.framesRun} frames, `;
    this.#log(`[${++this.#done}/${this.total}] ${LABELS[status]} ${name} (${frames}${seconds.toFixed(1)} s)`);
    for (const line of detailsOf(result)) this.#log(`      ${line}`);
  }

  #log(line: string): void {
    console.log((process.stdout.isTTY ? CLEAR_LINE : "") + printable(line));
    this.#loggedAt = performance.now();
  }
}
