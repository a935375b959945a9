/** MAME's `.sta` files: a header of 32 bytes, then the state as one zlib stream. */
import { promisify } from "node:util";
import { inflate } from "node:zlib";

const MAGIC = "MAMESAVE";
const VERSION_AT = 8;
const SYSTEM_AT = 10;
/** A checksum of the names and sizes of all that the driver saves. */
const SIGNATURE_AT = 28;
const HEADER_BYTES = 32;

const unpack = promisify(inflate);

function systemOf(state: Buffer): string {
  return state.toString("latin1", SYSTEM_AT, SIGNATURE_AT).replace(/\0.*/s, "");
}

/**
 * Says why the machine that saved `own` cannot load `state`, or returns undefined if it can. MAME itself reports no
 * failure, and a file that is cut short leaves the machine half loaded.
 */
export async function problemWith(state: Buffer, own: Buffer): Promise<string | undefined> {
  if (state.length < HEADER_BYTES || state.toString("latin1", 0, MAGIC.length) !== MAGIC)
    return "it is not a MAME save state";
  if (systemOf(state) !== systemOf(own)) return `it is a state of ${systemOf(state)}, not ${systemOf(own)}`;
  if (
    state[VERSION_AT] !== own[VERSION_AT] ||
    state.readUInt32LE(SIGNATURE_AT) !== own.readUInt32LE(SIGNATURE_AT)
  )
    return "it was saved by another version of MAME, or with other media or another debug setting";
  const { length } = await unpack(own.subarray(HEADER_BYTES));
  const body = await unpack(state.subarray(HEADER_BYTES), { maxOutputLength: length }).catch(() => undefined);
  return body?.length === length ? undefined : "it is corrupt or cut short";
}
