/** How another emulator's log of a ROM is laid out. */

import { CallError } from "../../base/errors.ts";
import type { CdlFormat, CdlLayout } from "../../formats/code-log/cdl-file.ts";
import { crc32 } from "../../formats/patches/checked.ts";
import type { Platform } from "../../platforms/contract/platform.ts";

export const FORMAT_NAMES = { fceux: "FCEUX", mesen: "Mesen" } as const;

const powerOfTwo = (size: number) => (size === 0 ? 0 : 2 ** Math.ceil(Math.log2(size)));

/** The first is the default. */
export function formatsOf({ otherEmulators, name }: Platform): [CdlFormat, ...CdlFormat[]] {
  if (!otherEmulators?.mesen)
    throw new CallError(
      `Neither FCEUX nor Mesen runs the ${name}, so it has no .cdl files. Leave out "path" for the totals.`,
    );
  return otherEmulators.fceux ? ["fceux", "mesen"] : ["mesen"];
}

export async function layoutOf(platform: Platform, rom: Uint8Array, format: CdlFormat): Promise<CdlLayout> {
  const { romLayout } = await platform.romLayout();
  const { prg = { offset: 0, length: rom.length }, chr = { offset: 0, length: 0 } } =
    romLayout.parts?.(rom) ?? {};
  const padding = format === "fceux" ? "powerOfTwo" : (platform.otherEmulators?.mesen?.padsTo ?? 1);
  const padded = (size: number) =>
    padding === "powerOfTwo" ? powerOfTwo(size) : Math.ceil(size / padding) * padding;
  const part = ({ offset, length }: typeof prg) => ({
    offset: Math.min(offset, rom.length),
    length: Math.max(0, Math.min(length, rom.length - offset)),
    size: padded(length),
  });
  return { program: part(prg), tiles: part(chr) };
}

/** `ofFile` is the CRC-32 of the file that the ROM came from, if that had other bytes, such as a copier header. */
export function mesenCrcs(
  platform: Platform,
  rom: Uint8Array,
  { program }: CdlLayout,
  ofFile?: string,
): number[] {
  if (!platform.otherEmulators?.mesen?.checksProgram)
    return [...(ofFile === undefined ? [] : [Number.parseInt(ofFile, 16)]), crc32(rom)];
  const padded = new Uint8Array(program.size);
  padded.set(rom.subarray(program.offset, program.offset + program.length));
  return [crc32(padded)];
}
