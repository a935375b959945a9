/** A listing of the analysed program, in which data is data and each instruction says whether it has run. */

import { hex } from "@scure/base";
import { notesIfAny } from "../../base/calls/notes.ts";
import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import { hex as hexNumber } from "../../formats/instructions/reader.ts";
import type { DebugContext } from "../debugger/debugging.ts";
import type { RomPlaceRequest } from "../patching/places.ts";
import { compactText, NOT_RUN, NOT_RUN_NOTE } from "./compact.ts";
import { NamedProgram } from "./named-program.ts";

const BYTES_IN_ROW = 8;
const MOST_LINKS = 8;

interface Request extends RomPlaceRequest {
  count: number;
  before: number | undefined;
  compact: boolean | undefined;
}

/** Divides the file into lines: an instruction, an entry of a table, or a row of bytes of one kind. */
class Lines {
  constructor(
    private readonly named: NamedProgram,
    /** A line of data starts here, wherever the row would otherwise begin. */
    private readonly asked: number,
  ) {}

  /** Whether the CPU sees a byte straight after the one before it. */
  follows(offset: number): boolean {
    const { program, code } = this.named;
    const [before, own] = [program.addressOf(offset - 1), program.addressOf(offset)];
    const isInBank = code.bankOf(offset - 1) === code.bankOf(offset);
    return offset < program.rom.length && before !== undefined && own === before + 1 && isInBank;
  }

  startOf(offset: number): number {
    const instruction = this.named.routines.instructionAround(offset);
    if (instruction !== undefined) return instruction;
    let start = offset;
    while (!this.#startsRow(start)) start--;
    return start;
  }

  lengthAt(offset: number): number {
    const { program } = this.named;
    const instruction = program.instructionAt(offset);
    if (instruction) return instruction.length;
    let end = offset + 1;
    while (!this.#startsRow(end)) end++;
    return end - offset;
  }

  #startsRow(offset: number): boolean {
    const { program, code } = this.named;
    if (offset === this.asked || !this.follows(offset)) return true;
    if (program.kindAt(offset) !== program.kindAt(offset - 1) || this.#entrySize(offset) > 0) return true;
    for (let back = 1; back <= 4; back++) {
      const size = this.#entrySize(offset - back);
      if (size >= back) return size === back;
    }
    const { address } = this.named.placeOf(offset);
    const isNoted = code.symbols.nameAt(address, offset) ?? code.symbols.commentAt(address, offset);
    return address % BYTES_IN_ROW === 0 || isNoted !== undefined;
  }

  #entrySize(offset: number): number {
    const { program } = this.named;
    return program.kindAt(offset) === "data" ? (program.referencesFrom(offset)[0]?.size ?? 0) : 0;
  }
}

function describeLine(named: NamedProgram, offset: number, length: number) {
  const { program, code } = named;
  const place = named.placeOf(offset);
  const { pc, symbol: _, ...location } = named.describe(place);
  const bytes = program.rom.subarray(offset, offset + length);
  const prefix = code.instrumentation.instructionSet === "arm" ? "0x" : "$";
  const isCode = named.routines.isInstruction(offset);
  const links = program.referencesFrom(offset).filter(({ isBankUnknown }) => !isBankUnknown);
  return {
    address: pc,
    bytes: hex.encode(bytes),
    text: isCode
      ? named.decode(offset).text
      : `.byte ${Array.from(bytes, (byte) => hexNumber(byte, 2, prefix)).join(", ")}`,
    kind: program.kindAt(offset),
    label: named.nameOf(place),
    isRoutine: program.isRoutine(offset) || undefined,
    ...location,
    comment: code.symbols.commentAt(place.address, offset),
    to:
      links.length === 0
        ? undefined
        : links.slice(0, MOST_LINKS).map(({ to, kind }) => ({
            kind,
            address: formatAddress(to.address),
            romOffset: to.romOffset === undefined ? undefined : formatAddress(to.romOffset),
            name: named.nameOf(to),
          })),
  };
}

export type AnalysedLine = ReturnType<typeof describeLine>;

function asText(lines: AnalysedLine[]): string {
  return compactText(
    lines.map(({ address, text, label, kind, comment, to = [] }) => ({
      pc: Number(address),
      text,
      label,
      mark: kind === "found" ? NOT_RUN : undefined,
      remarks: [
        kind === "unknown" && "unknown",
        kind === "data" && to[0] && `to ${to[0].name ?? to[0].address}`,
        comment,
      ],
    })),
  );
}

export async function analysedListing(context: DebugContext, request: Request) {
  const asked = await NamedProgram.ask(context, request);
  const named = await NamedProgram.open(context);
  const { address, romOffset } = named.locate(asked);
  if (romOffset === undefined || named.program.addressOf(romOffset) === undefined)
    throw new CallError(
      `${formatAddress(address)} is not in the ROM, nor in a copy of it that has run. Leave out "analyse" to list what is there now.`,
      404,
    );
  const divided = new Lines(named, romOffset);
  let [offset, left] = [divided.startOf(romOffset), request.count];
  for (let back = 0; back < (request.before ?? 0) && divided.follows(offset); back++, left++)
    offset = divided.startOf(offset - 1);
  const lines: AnalysedLine[] = [];
  do {
    const length = divided.lengthAt(offset);
    lines.push(describeLine(named, offset, length));
    offset += length;
  } while (lines.length < left && divided.follows(offset));
  const [first] = lines as [AnalysedLine];
  const isAtEnd = !divided.follows(offset);
  return {
    ...(request.compact ? { bank: first.bank, romOffset: first.romOffset, text: asText(lines) } : { lines }),
    next: isAtEnd ? undefined : formatAddress(named.placeOf(offset).address),
    nextOffset: offset < named.program.rom.length ? formatAddress(offset) : undefined,
    notes: notesIfAny([
      request.compact && lines.some(({ kind }) => kind === "found") && NOT_RUN_NOTE,
      isAtEnd && lines.length < left && "It stops at the end of the bank.",
      ...named.notes,
    ]),
  };
}
