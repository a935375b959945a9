/** Reads an attribute's value in each of the forms that it can be written in. */

import { Form } from "./constants.ts";
import type { Cursor } from "./cursor.ts";

/** A block is a cursor over its bytes. A `bigint` is a number that a double cannot hold. */
export type Value = number | bigint | string | Cursor;

const FIXED_FORMS: [size: number, forms: number[]][] = [
  [1, [Form.DATA1, Form.FLAG, Form.REF1, Form.STRX1, Form.ADDRX1]],
  [2, [Form.DATA2, Form.REF2, Form.STRX2, Form.ADDRX2]],
  [3, [Form.STRX3, Form.ADDRX3]],
  [4, [Form.DATA4, Form.REF4, Form.STRX4, Form.ADDRX4]],
  [4, [Form.ADDR, Form.STRP, Form.LINE_STRP, Form.REF_ADDR, Form.SEC_OFFSET]],
];
const SIZES = new Map(FIXED_FORMS.flatMap(([size, forms]) => forms.map((form) => [form, size])));

function narrowed(value: bigint): number | bigint {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

export function readValue(cursor: Cursor, form: number): Value {
  const size = SIZES.get(form);
  if (size) return cursor.unsigned(size);
  switch (form) {
    case Form.FLAG_PRESENT:
      return 1;
    case Form.STRING:
      return cursor.text();
    case Form.SDATA:
    case Form.UDATA:
      return narrowed(cursor.wideLeb(form === Form.SDATA));
    case Form.DATA8:
    case Form.REF8:
    case Form.REF_SIG8:
      return narrowed(cursor.u64());
    case Form.REF_UDATA:
    case Form.STRX:
    case Form.ADDRX:
    case Form.LOCLISTX:
    case Form.RNGLISTX:
      return cursor.uleb();
    case Form.BLOCK:
    case Form.EXPRLOC:
      return cursor.block(cursor.uleb());
    case Form.BLOCK1:
      return cursor.block(cursor.u8());
    case Form.BLOCK2:
      return cursor.block(cursor.unsigned(2));
    case Form.BLOCK4:
      return cursor.block(cursor.u32());
    case Form.DATA16:
      return cursor.block(16);
    default:
      throw cursor.damaged(`has a value of the unknown form 0x${form.toString(16)}`);
  }
}
