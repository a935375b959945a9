import { limits } from "../../../base/limits.ts";
import { compare, type Debugger, type Moment } from "../../debugger/debugger.ts";
import { lastWrite } from "../../debugger/last-write.ts";
import { type Difference, wrongBytes } from "./fields.ts";

/**
 * Finds the write that made a field wrong since `matchedAt`. A wide value is written in parts, so this is the last
 * write to its wrong bytes. If those were not written, as with a lost carry, it is the last write to any of its bytes.
 */
export async function blame(
  debug: Debugger,
  difference: Difference,
  matchedAt: Moment | undefined,
): ReturnType<typeof lastWrite> {
  const search = (address: number, length: number, maxFrames: number) =>
    lastWrite(debug, { address }, length, { maxFrames, changesOnly: false });
  const { port, size } = difference.field;
  const { address, length } = wrongBytes(difference);
  if (matchedAt && length < size) {
    const found = await search(address, length, debug.here.frame - matchedAt.frame);
    if (found.moment && compare(found.moment, matchedAt) > 0) return found;
  }
  return search(port, size, limits.framesPerCall);
}
