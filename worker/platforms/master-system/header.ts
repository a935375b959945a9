/** Sega's header, which ends the first 32 KB, and the SDSC header that homebrew puts before it. */

import { headerText, holds, viewOf } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import { checkOptionValue } from "../../cores/libretro/option-value.ts";
import type { CleanRom, Confidence, LoadOverrides } from "../contract/platform.ts";
import { countOf } from "../shared/byte-search.ts";
import {
  COPIER_HEADER_SIZE,
  COPIER_NOTE,
  padded,
  roundedUp,
  type SizeCheck,
  shortfall,
} from "../shared/rom-size.ts";

export type Model = "sms" | "gg";

const KB = 1024;
const BANK_SIZE = 16 * KB;
const HEADER_PLACES = [0x7ff0, 0x3ff0, 0x1ff0];
export const REGION_AND_SIZE = 15;
const GAME_GEAR_REGIONS = [5, 6, 7];
/** The ROM's size in KB, by the header's size code. */
export const SIZES = [256, 512, 1024, 0, 0, 0, 0, 0, 0, 0, 8, 16, 32, 48, 64, 128];
const Sdsc = { SIGNATURE: 0x7fe0, NAME: 0x7fec, NO_NAME: 0xffff } as const;
const LONGEST_TITLE = 64;
const NMI_VECTOR = 0x66;
/** romtab's own option, which the core never sees. It is an option so that a run records it. */
const PADDING_OPTION = "romtab_load_padding";
const DI = 0xf3;
const IM_1 = [0xed, 0x56];
/** These are IN A,(0) followed by AND $80, BIT 7,A or CPL. Only the Game Gear has that port. */
const READS_OF_START = [[0xe6, 0x80], [0xcb, 0x7f], [0x2f]].map((test) => [0xdb, 0x00, ...test]);

export function headerOffset(rom: Uint8Array): number | undefined {
  return HEADER_PLACES.find((at) => holds(rom, at, "TMR SEGA"));
}

/** The last byte of Sega's header, if there is one. */
function regionAndSize(rom: Uint8Array): number | undefined {
  const place = headerOffset(rom);
  return place === undefined ? undefined : rom[place + REGION_AND_SIZE];
}

function startsLikeAGame(rom: Uint8Array): boolean {
  return rom[0] === DI && countOf(rom.subarray(0, 16), IM_1) > 0;
}

/** Strips any copier header. The content decides if it can, since a freshly assembled ROM can have any size. */
function bodyOf(file: Uint8Array): Uint8Array {
  const stripped = file.subarray(COPIER_HEADER_SIZE);
  const bodies = [file, stripped];
  return (
    bodies.find((body) => regionAndSize(body) !== undefined) ??
    (file.length % KB === COPIER_HEADER_SIZE && !startsLikeAGame(file) ? stripped : file)
  );
}

/** Toolchains write either console's region code, so the code matters only if the extension does not decide. */
export function detectSega8(file: Uint8Array, model: Model, extension = ""): Confidence {
  const rom = bodyOf(file);
  const code = regionAndSize(rom);
  if (code === undefined) return startsLikeAGame(rom) ? "likely" : "possible";
  if (extension === "sms" || extension === "gg") return extension === model ? "certain" : "possible";
  if (GAME_GEAR_REGIONS.includes(code >> 4)) return model === "gg" ? "certain" : "possible";
  return model === "sms" || READS_OF_START.some((read) => countOf(rom, read) > 0) ? "certain" : "possible";
}

/** Some released games declare more than they have, but none ends within a bank. */
function checkSize(rom: Uint8Array, name: string): SizeCheck {
  if (rom.length <= NMI_VECTOR) {
    throw new CallError(`This ${name} ROM is cut off: its ${rom.length} bytes end before the vector at $66.`);
  }
  const code = regionAndSize(rom);
  if (code === undefined) {
    const note =
      'The ROM has no "TMR SEGA" header at $7FF0, which a console with a BIOS needs. It may be cut off.';
    return { notes: [note] };
  }
  const { notes, isShort } = shortfall(rom.length, (SIZES[code & 0xf] ?? 0) * KB);
  return { notes, isShort: isShort && rom.length % BANK_SIZE !== 0 };
}

function titleOf(rom: Uint8Array): string {
  if (rom.length < 2 * BANK_SIZE || !holds(rom, Sdsc.SIGNATURE, "SDSC")) return "";
  const name = viewOf(rom).getUint16(Sdsc.NAME, true);
  return name === Sdsc.NO_NAME || name === 0 ? "" : headerText(rom, name, LONGEST_TITLE);
}

export function cleanSega8(file: Uint8Array, model: Model, name: string): CleanRom {
  const rom = bodyOf(file);
  const { notes, isShort } = checkSize(rom, name);
  if (rom !== file) notes.unshift(COPIER_NOTE);
  // The core would take an odd 512 bytes for a copier's header.
  const bytes = padded(rom, roundedUp(rom.length, KB));
  if (bytes.length > rom.length) notes.push(`Padded the ROM from ${rom.length} to ${bytes.length} bytes.`);
  const title = titleOf(rom);
  const assumed =
    bytes.length > BANK_SIZE && bytes.length % BANK_SIZE !== 0
      ? {
          coreOptions: { [PADDING_OPTION]: "banks" },
          note: "It ends within a bank of 16 KB, whose rest reads as $FF.",
        }
      : undefined;
  return { bytes, extension: model, ...(title && { title }), notes, isShort, assumed };
}

/** The core maps a ROM wrongly if its last bank is incomplete. */
export function loadOverrides(
  rom: Uint8Array,
  { [PADDING_OPTION]: padding = "none", ...options }: Record<string, string>,
): LoadOverrides {
  checkOptionValue(PADDING_OPTION, padding, ["none", "banks"]);
  return { size: padding === "banks" ? roundedUp(rom.length, BANK_SIZE) : undefined, options };
}
