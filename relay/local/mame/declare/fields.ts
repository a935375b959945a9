/** Arguments that both live and one-shot tools take. */
import { integer } from "../../../../worker/base/calls/fields.ts";

const MAX_CHARACTERS = 16 * 1024 * 1024;

export const busAddress = integer(0, 0xffffffff);

/** Limits a result whose size the caller cannot tell from its other arguments. */
export function maxCharacters(of: string, byDefault: number) {
  return integer(2, MAX_CHARACTERS).default(byDefault).describe(`Of ${of}. Default ${byDefault}`);
}
