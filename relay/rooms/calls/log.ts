import type { Outcome } from "../../../worker/base/protocol/wire.ts";
import type { CallRequest } from "../sessions/request.ts";

const CAPACITY = 1000;
const SESSION_LETTERS = 8;
const NAME = /^\w{1,40}$/;

/** A record holds sizes, and never what was sent or answered. */
export interface CallSummary {
  at: string;
  session: string;
  tool: string;
  op?: string;
  status: number;
  ms: number;
  argumentBytes: number;
  resultBytes: number;
  imageBytes: number;
}

export class CallLog {
  readonly #records: CallSummary[] = [];

  constructor(readonly verbose: boolean) {}

  add({ tool, args, caller }: CallRequest, outcome: Outcome, ms: number): void {
    const record: CallSummary = {
      at: new Date().toISOString(),
      session: caller.session.slice(0, SESSION_LETTERS),
      tool: NAME.test(tool) ? tool : "?",
      op: typeof args.op === "string" && NAME.test(args.op) ? args.op : undefined,
      status: outcome.ok ? 200 : outcome.status,
      ms: Math.round(ms * 10) / 10,
      argumentBytes: JSON.stringify(args).length,
      resultBytes: (outcome.ok ? JSON.stringify(outcome.value) : outcome.error).length,
      imageBytes: outcome.ok ? outcome.images.reduce((sum, { bytes }) => sum + bytes.length, 0) : 0,
    };
    if (this.#records.push(record) > CAPACITY) this.#records.shift();
    if (this.verbose)
      console.error(
        [record.at, record.session, record.tool, record.op, record.status, `${record.ms} ms`]
          .filter(Boolean)
          .join(" "),
      );
  }

  /** Gives the latest records, oldest first. */
  latest(limit: number): CallSummary[] {
    return this.#records.slice(Math.max(0, this.#records.length - limit));
  }
}
