/** Commodore's other computers share the C64's PRG, D64 and TAP formats, but start BASIC elsewhere. */
import { holds } from "../../base/bytes.ts";
import { isWholeD64 } from "./d64.ts";
import { contentOf, filesOf, isProgram } from "./disk-files.ts";
import { isTap, TAP_MACHINE } from "./tap.ts";

const C64_BASIC_START = 0x0801;
const BASIC_STARTS: [address: number, model: string][] = [
  [0x1001, "Commodore 16, Plus/4 or VIC-20"],
  [0x1201, "VIC-20"],
  [0x1c01, "Commodore 128"],
];

/** A disk counts only if none of its programs is for the C64, as some have a version for each computer. */
function modelOf(file: Uint8Array): string | undefined {
  if (isTap(file)) return [undefined, "VIC-20", "Commodore 16 or Plus/4"][file[TAP_MACHINE] ?? 0];
  const programs = isWholeD64(file)
    ? filesOf(file)
        .filter(isProgram)
        .map((program) => contentOf(file, program))
    : [file];
  const hasProgramAt = (address: number) =>
    programs.some((program) => holds(program, 0, [address & 0xff, address >> 8]));
  return hasProgramAt(C64_BASIC_START)
    ? undefined
    : BASIC_STARTS.find(([address]) => hasProgramAt(address))?.[1];
}

export function relativeOf(file: Uint8Array): string | undefined {
  const model = modelOf(file);
  return model && `a program for the ${model}`;
}
