import { CallError } from "../../../worker/base/errors.ts";
import type { RelayClient } from "../relay-client.ts";

/** The fields of `host` `status` that the adapter reads. */
export interface Status {
  machine: string;
  title: string;
  sha1: string;
  frame: number;
  endFrame: number;
  running: boolean;
  position: { branch: number; index: number; instruction: number };
  hit?: Hit | null;
}

export interface Hit {
  breakpoint: number;
  /** Other breakpoints at the same moment. */
  also?: number[];
  conditionError?: string;
}

/** A machine in the tab, which the adapter drives through the same tools as an agent. */
export class RemoteMachine {
  /** Until this is set, calls go to the machine that the session is bound to. */
  name: string | undefined;

  constructor(readonly relay: RelayClient) {}

  /** Returns the tool's result, or throws its error. */
  async call<Result>(tool: string, args: Record<string, unknown>, signal?: AbortSignal): Promise<Result> {
    const request = { name: tool, arguments: { machine: this.name, ...args } };
    const { content, isError } = await this.relay.call(request, { signal });
    const result = JSON.parse(content.find((block) => block.type === "text")?.text ?? "{}");
    if (isError) throw new CallError(result.error, 400, result);
    return result;
  }

  status(): Promise<Status> {
    return this.call("host", { op: "status" });
  }
}
