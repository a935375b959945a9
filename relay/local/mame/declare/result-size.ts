import { integer } from "../../../../worker/base/calls/fields.ts";

const MOST_CHARACTERS = 16 * 1024 * 1024;

/** For a result whose size the caller cannot tell from its other arguments. */
export function maxCharacters(of: string, byDefault: number) {
  return integer(2, MOST_CHARACTERS).default(byDefault).describe(`Of ${of}. Default ${byDefault}`);
}
