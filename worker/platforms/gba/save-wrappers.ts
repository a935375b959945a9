/** The two files in which GameShark tools keep a save, as mGBA's `sharkport.c` reads them. */

import { headerText, holds, viewOf } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import type { ImportedSave } from "../contract/platform.ts";
import { TITLE } from "./header.ts";

const SHARKPORT = "\x0d\0\0\0SharkPortSave";
/** A title, a date and a note come before the payload, each after its length. */
const SHARKPORT_TEXTS = 3;
const SHARKPORT_GAME_HEADER = 0x1c;
const Gsv = { MARK: "ADVSAVEG", TITLE: 0x0c, END_MARK: 0x42c, PAYLOAD: 0x430 } as const;
const TITLE_SIZE = 12;
const EEPROM_SIZES = [512, 8192];

interface Wrapped {
  format: string;
  title: string;
  payload: Uint8Array;
}

function openSharkPort(file: Uint8Array): Wrapped {
  // A version follows the mark.
  let at = SHARKPORT.length + 4;
  const nextField = () => {
    const start = at + 4;
    at = start + (start <= file.length ? viewOf(file).getUint32(at, true) : 0);
    if (at > file.length) throw new CallError("This SharkPort save is cut off.");
    return file.subarray(start, at);
  };
  for (let text = 0; text < SHARKPORT_TEXTS; text++) nextField();
  const body = nextField();
  const title = headerText(body, 0, TITLE_SIZE);
  return { format: "SharkPort", title, payload: body.subarray(SHARKPORT_GAME_HEADER) };
}

function open(file: Uint8Array): Wrapped | undefined {
  if (holds(file, 0, SHARKPORT)) return openSharkPort(file);
  if (!holds(file, 0, Gsv.MARK) || !holds(file, Gsv.END_MARK, "xV4\x12")) return undefined;
  const title = headerText(file, Gsv.TITLE, TITLE_SIZE);
  return { format: "GameShark SP", title, payload: file.subarray(Gsv.PAYLOAD) };
}

export function unwrapGameShark(file: Uint8Array, rom: Uint8Array | undefined): ImportedSave | undefined {
  const wrapped = open(file);
  if (!wrapped) return undefined;
  const { format, title, payload } = wrapped;
  const notes = [`Took the save out of its ${format} wrapper.`];
  if (rom && title && title !== headerText(rom, TITLE, TITLE_SIZE))
    notes.push(`The file says that it is for "${title}", which is not this ROM's title.`);
  // These tools keep each 64-bit word of an EEPROM in the opposite order.
  const isEeprom = EEPROM_SIZES.includes(payload.length);
  return { bytes: isEeprom ? payload.map((_, at) => payload[at ^ 7] as number) : payload, notes };
}
