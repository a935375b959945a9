import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Bus } from "../../base/memory/bus.ts";
import type { CodeLocation } from "../../base/protocol/code-location.ts";
import type { Instrumentation, Stopped } from "../../cores/instrumentation/description.ts";
import type { RomImage } from "../../engine/emulator/rom-image.ts";
import { formatSource } from "../../engine/symbols/source-map.ts";
import type { SymbolTable } from "../../engine/symbols/symbol-table.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import { loadDecoder } from "../../formats/instructions/decoders.ts";
import {
  type Decoded,
  type Decoder,
  type Fetched,
  LONGEST_INSTRUCTION,
  type Mode,
} from "../../formats/instructions/instruction.ts";
import type { AddressMap } from "../../platforms/contract/address-map.ts";
import { portOf } from "./identity.ts";
import { rememberMode } from "./known-modes.ts";

/** Spreads the 65816's DB and D over a bank key. */
const BASES_HASH = 0x9e3779b1;

export type CodePlace = Pick<Fetched, "pc" | "romOffset">;

const AFTER_ROM = 2 ** 32;
/** Identifies code by where it is, because the same instruction is decoded afresh when other banks move. */
export const keyOf = ({ pc, romOffset }: CodePlace): number => romOffset ?? AFTER_ROM + pc;

export function romOffsetOf(bus: Bus, address: number): number | undefined {
  const found = bus.find(address);
  return found?.region.name === "rom" ? found.offset : undefined;
}

export function readRegisters(
  { registers }: Instrumentation,
  cpu: Stopped,
  pc = cpu.pc,
): Record<string, number> {
  return Object.fromEntries(
    Object.entries(registers).map(([name, { read }]) => [name, name === "pc" ? pc : read(cpu)]),
  );
}

export function formatRegisters(values: Record<string, number>): Record<string, number | string> {
  const isAddress = (name: string) => name === "pc" || name === "sp";
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, isAddress(name) ? formatAddress(value) : value]),
  );
}

/** Reads and names the game's code. */
export class Code {
  /** Decoded instructions, by bank key and then by address and mode. */
  readonly #inRom = new Map<number, Map<number, Decoded>>();
  readonly #inRam = new Map<number, Decoded>();
  /** The image that `#inRom` was decoded from. An edit or a cheat replaces it. */
  #image: RomImage | undefined;
  readonly addressMap: AddressMap;

  static async open(timeline: Timeline, instrumentation: Instrumentation): Promise<Code> {
    return new Code(timeline, instrumentation, await loadDecoder(instrumentation.instructionSet));
  }

  constructor(
    private readonly timeline: Timeline,
    readonly instrumentation: Instrumentation,
    private readonly decoder: Decoder,
    /** A byte of a bank that is read as if it were mapped. */
    private readonly bank?: { address: number; romOffset: number; rom: Uint8Array },
  ) {
    this.addressMap = timeline.emulator.platform.addressMap(bank?.rom ?? timeline.emulator.rom);
  }

  get symbols(): SymbolTable {
    return this.timeline.symbols;
  }

  romOffsetOf(address: number): number | undefined {
    return this.#offsetInBank(address) ?? romOffsetOf(this.timeline.emulator.bus, address);
  }

  /** Returns a view of the code in which a byte of the ROM is at an address, whichever bank is there now. */
  withBank(address: number, romOffset: number | undefined, file?: Uint8Array): Code {
    if (romOffset === undefined || (!file && romOffset === this.romOffsetOf(address))) return this;
    const rom = file ?? this.timeline.emulator.image.bytes;
    return new Code(this.timeline, this.instrumentation, this.decoder, { address, romOffset, rom });
  }

  /** Whether code at `earlier` could run on to `address`. What the bus has before a bank that is not mapped could not. */
  leadsOn(earlier: number, address: number): boolean {
    if (this.#offsetInBank(earlier) !== undefined) return true;
    const { bus } = this.timeline.emulator;
    return this.romOffsetOf(address) === romOffsetOf(bus, address) && bus.find(earlier) !== undefined;
  }

  fetch(pc: number): Fetched {
    const { bus } = this.timeline.emulator;
    const romOffset = this.#offsetInBank(pc);
    if (this.bank && romOffset !== undefined)
      return { pc, bytes: this.bank.rom.slice(romOffset, romOffset + LONGEST_INSTRUCTION), romOffset };
    const bytes: number[] = [];
    while (bytes.length < LONGEST_INSTRUCTION && bus.find(pc + bytes.length))
      bytes.push(bus.readByte(pc + bytes.length));
    return { pc, bytes: Uint8Array.from(bytes), romOffset: this.romOffsetOf(pc) };
  }

  decode(fetched: Fetched, mode: Mode): Decoded {
    if (fetched.bytes.length === 0)
      return { ...fetched, mode, length: 1, text: "(not readable)", flow: "invalid" };
    return {
      ...fetched,
      mode,
      ...this.decoder(fetched.bytes, fetched.pc, mode, (address, isRead) => this.nameAt(address, isRead)),
    };
  }

  /**
   * Decodes an instruction from its place in the ROM, whichever bank is mapped, or from memory if it has no such place.
   * Its text has numbers and no names, so that it can be analysed.
   */
  decodeStored(pc: number, romOffset: number | undefined, mode: Mode = {}): Decoded {
    const { bytes } =
      romOffset === undefined
        ? this.fetch(pc)
        : { bytes: this.timeline.emulator.image.bytes.subarray(romOffset, romOffset + LONGEST_INSTRUCTION) };
    return this.decodeWithoutNames({ pc, romOffset, bytes }, mode);
  }

  decodeWithoutNames({ pc, romOffset, bytes }: Fetched, mode: Mode): Decoded {
    const { length, text, flow, target, operand, nextMode } = this.decoder(bytes, pc, mode);
    // Objects that all have the same fields are much quicker to read.
    return { pc, romOffset, bytes, mode, length, text, flow, target, operand, nextMode } as Decoded;
  }

  modeOf(cpu: Stopped): Mode {
    return this.instrumentation.mode?.(cpu) ?? {};
  }

  /** Decodes an instruction for a watcher. It is cached, so the same instruction always gives the same object. */
  running(cpu: Stopped, pc = cpu.pc): Decoded {
    const { emulator } = this.timeline;
    const mode = this.modeOf(cpu);
    const key =
      pc * 2 + Number(mode.thumb ?? false) + (mode.shortA ? 2 ** 26 : 0) + (mode.shortIndex ? 2 ** 27 : 0);
    const bases = ((mode.dataBank ?? 0) << 16) | (mode.directPage ?? 0);
    const banks = (this.instrumentation.bankKey?.(cpu) ?? 0) ^ Math.imul(bases, BASES_HASH);
    if (emulator.image !== this.#image) this.#inRom.clear();
    this.#image = emulator.image;
    const inBanks = this.#inRom.get(banks) ?? this.#inRom.set(banks, new Map()).get(banks);
    const known = inBanks?.get(key);
    if (known) return known;
    const before = this.#inRam.get(key);
    const hasSameBases =
      before?.mode.dataBank === mode.dataBank && before?.mode.directPage === mode.directPage;
    if (before && hasSameBases && this.#isUnchanged(before)) return before;
    const decoded = this.decode(this.fetch(pc), mode);
    if (this.instrumentation.mode) rememberMode(emulator, decoded);
    (decoded.romOffset === undefined ? this.#inRam : inBanks)?.set(key, decoded);
    return decoded;
  }

  /** A hardware register has its name at each of its mirrors. */
  nameAt(address: number, isRead = false, romOffset = this.romOffsetOf(address)): string | undefined {
    const { symbols, emulator } = this.timeline;
    const { portNames, readPortNames } = this.instrumentation;
    const own = symbols.nameAt(address, romOffset);
    const port = own ? undefined : portOf(this.instrumentation, emulator, address, isRead ? "read" : "write");
    if (port === undefined) return own ?? portNames?.[address];
    return (
      symbols.nameAt(port) ??
      (isRead ? readPortNames?.[port] : undefined) ??
      portNames?.[port] ??
      portNames?.[address]
    );
  }

  bankOf(romOffset: number, address?: number): number {
    return this.addressMap.bankOf(romOffset, address) ?? 0;
  }

  place({ pc, romOffset }: CodePlace): CodeLocation {
    const { symbols } = this.timeline;
    return {
      pc: formatAddress(pc),
      bank: romOffset === undefined ? undefined : this.bankOf(romOffset, pc),
      romOffset: romOffset === undefined ? undefined : formatAddress(romOffset),
      symbol: symbols.nearest(pc, romOffset),
      source: formatSource(symbols.source.lineAt(pc, romOffset)),
    };
  }

  registers(cpu: Stopped): Record<string, number | string> {
    return formatRegisters(readRegisters(this.instrumentation, cpu));
  }

  listing(address: number, count: number, start: Mode): Decoded[] {
    this.timeline.emulator.bus.readByte(address);
    const lines: Decoded[] = [];
    for (let [pc, mode] = [address, start]; lines.length < count; ) {
      const line = this.decode(this.fetch(pc), mode);
      if (line.bytes.length === 0) break;
      lines.push(line);
      [pc, mode] = [pc + line.length, { ...mode, ...line.nextMode }];
    }
    return lines;
  }

  #offsetInBank(address: number): number | undefined {
    if (!this.bank) return undefined;
    const { start, end } = this.addressMap;
    const offset = this.bank.romOffset + address - this.bank.address;
    return offset >= start && offset < end && this.bankOf(offset) === this.bankOf(this.bank.romOffset)
      ? offset
      : undefined;
  }

  #isUnchanged({ pc, bytes, length }: Decoded): boolean {
    const bus = this.timeline.emulator.debug.quickBus;
    for (let at = 0; at < Math.min(length, bytes.length); at++)
      if (!bus.find(pc + at) || bus.readByte(pc + at) !== bytes[at]) return false;
    return true;
  }
}

export function noInstruction(frames: number): CallError {
  return new CallError(
    `The CPU runs no instruction in the next ${frames === 1 ? "frame" : `${frames} frames`}: it is halted or jammed. cpu op "stepBack" goes to its last one.`,
    409,
  );
}
