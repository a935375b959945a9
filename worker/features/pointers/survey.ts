/** What the searches for pointers know of a ROM. */

import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { withEdits } from "../../engine/journal/differences.ts";
import { type CodeLog, Logged } from "../../formats/code-log/code-log.ts";
import type { Decoded, InstructionSet } from "../../formats/instructions/instruction.ts";
import type { AddressMap } from "../../platforms/contract/address-map.ts";
import type { Program } from "../analysis/program.ts";
import { RomPlaces } from "../patching/places.ts";
import type { WorkingCopy } from "../patching/working-copy.ts";

interface PointerStyle {
  /** The sizes of a whole pointer, the widest first. */
  widths: number[];
  /** What the address of a pointer, and of data that is read in words, is a multiple of. */
  alignment: number;
  /** Matches the text of a two-byte instruction whose second byte can be half of an address. */
  halfImmediate?: RegExp;
  /** Set where a return goes to the address after the one that was pushed. */
  returnsPast?: true;
}

const MOS: PointerStyle = { widths: [2], alignment: 1, halfImmediate: /^(ld[axy]|adc) #/, returnsPast: true };
const ZILOG: PointerStyle = { widths: [2], alignment: 1, halfImmediate: /^(ld|add|adc) .*\$\w\w$/ };

const STYLES: Record<InstructionSet, PointerStyle> = {
  "6502": MOS,
  "65c02": MOS,
  huc6280: MOS,
  "65816": { ...MOS, widths: [3, 2] },
  sm83: ZILOG,
  z80: ZILOG,
  "68000": { widths: [4, 2], alignment: 2 },
  arm: { widths: [4], alignment: 4 },
};

/** No ROM has mirrors that are closer together. */
export const MIRROR_PERIOD = 0x800;

export class Survey {
  readonly rom: Uint8Array;
  readonly map: AddressMap;
  readonly places: RomPlaces;
  readonly isBigEndian: boolean;
  readonly #windowSize: number | undefined;

  static async open(
    { timeline }: MachineContext,
    copy: WorkingCopy,
    known: { program: Program; log: CodeLog },
  ) {
    const { platform } = timeline.emulator;
    const set = (await platform.cpus[0].instrumentation?.())?.instrumentation.instructionSet;
    if (!set) throw new CallError(`romtab cannot read the code of the ${platform.name}.`);
    return new Survey(copy, known.program, known.log, STYLES[set]);
  }

  private constructor(
    readonly copy: WorkingCopy,
    readonly program: Program,
    readonly log: CodeLog,
    readonly style: PointerStyle,
    rom = copy.bytes,
  ) {
    const { platform } = copy.timeline.emulator;
    this.rom = rom;
    this.map = platform.addressMap(this.rom);
    this.places = new RomPlaces(copy);
    this.isBigEndian = platform.cpus[0].endian === "big";
    this.#windowSize = copy.layout.code(this.rom).windowSize;
  }

  /** The same code, with the bytes that the ROM had before any edit. */
  unedited(): Survey {
    const { copy, program, log, style } = this;
    return new Survey(copy, program, log, style, withEdits(copy.base.bytes, [], this.rom.length));
  }

  requireAddress(offset: number): void {
    if ((this.program.addressOf(offset) ?? this.map.addressOf(offset)) !== undefined) return;
    const { name } = this.copy.timeline.emulator.platform;
    throw new CallError(
      `Offset ${formatAddress(offset)} has no address on the ${name}'s bus, so nothing can point at it.`,
    );
  }

  numberAt(offset: number, width: number, rom = this.rom): number {
    let number = 0;
    for (let at = 0; at < width; at++)
      number = number * 256 + (rom[offset + (this.isBigEndian ? at : width - 1 - at)] ?? Number.NaN);
    return number;
  }

  lineAround(offset: number): (Decoded & { start: number }) | undefined {
    let start = offset;
    while (this.program.kindAt(start) === "operand") start--;
    const line = this.program.instructionAt(start);
    return line && { ...line, start };
  }

  wasRead(offset: number): boolean {
    return ((this.log.flags[offset] ?? 0) & Logged.DATA) !== 0;
  }

  /** The addresses in 16 bits at which a byte can be. The rest of a long address is that of its usual one. */
  shortAddressesOf(offset: number): number[] {
    const { map, program } = this;
    const usual = program.addressOf(offset) ?? map.addressOf(offset);
    if (usual === undefined) return [];
    if (map.hasLongAddresses || usual > 0xffff) return [usual];
    const mirrors = Array.from(
      { length: 0x10000 / MIRROR_PERIOD },
      (_, at) => at * MIRROR_PERIOD + (usual % MIRROR_PERIOD),
    );
    const window = this.#windowSize;
    const canShow = (address: number) =>
      map.offsetOf(address, map.bankOf(offset)) === offset ||
      (window !== undefined &&
        map.isRom(address) &&
        address % window === usual % window &&
        program.offsetOf(address) === undefined);
    return mirrors.filter((address) => address === usual || canShow(address));
  }

  /** Says whether code that uses a 16-bit address from some place would find the target there. */
  reach(from: number, address: number, target: number): "yes" | "perhaps" | "no" {
    const { map, program } = this;
    const own = program.addressOf(from);
    if (map.hasLongAddresses)
      return own !== undefined && (own >> 16) % 0x80 === (address >> 16) % 0x80 ? "yes" : "perhaps";
    const always = program.offsetOf(address);
    const isUsual = address === program.addressOf(target) || address === this.places.addressOf(target);
    if (always !== undefined) return always !== target ? "no" : isUsual ? "yes" : "perhaps";
    if (own === undefined) return "perhaps";
    if (address - own === target - from && map.bankOf(from) === map.bankOf(target)) return "yes";
    // A bank that has run code in this window can only mean itself by an address in it.
    const window = this.#windowSize ?? Number.POSITIVE_INFINITY;
    const isRivalBank = Math.floor(own / window) === Math.floor(address / window);
    return isRivalBank && this.lineAround(from) ? "no" : "perhaps";
  }
}
