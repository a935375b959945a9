import { type ParsedCall, parseCall } from "../base/calls/declare.ts";
import type { Call } from "../base/protocol/wire.ts";
import { toolByName } from "./index.ts";
import type { ConsoleOp } from "./ops.ts";

export { fingerprintOf, requireSameCall, storedOutcome } from "../base/calls/repeats.ts";

/** The page fetches this, and with it the tools, at its first call. */
export function checkCall({ tool, args }: Pick<Call, "tool" | "args">): ParsedCall<ConsoleOp> {
  return parseCall(toolByName(tool), args);
}
