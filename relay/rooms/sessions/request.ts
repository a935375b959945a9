import type { Caller } from "../call.ts";
import type { Sender } from "./sessionless.ts";

export interface CallRequest {
  tool: string;
  args: Record<string, unknown>;
  caller: Caller;
  /** This is set for a client that has no session. The call is assigned one before it runs. */
  sender?: Sender | undefined;
  /** The caller's own id for the call, if it may send it again. */
  key?: string | undefined;
  /** The watch that makes the call. */
  watch?: string | undefined;
}
