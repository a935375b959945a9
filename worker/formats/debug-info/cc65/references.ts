/**
 * The debug file gives no value for a name from cc65's library, if that was built without debug information. It does
 * list the lines that use the name, so the value is read from their instructions.
 */
import { type Link, placeOfSpan } from "./link.ts";
import { compiledModules, type Fields, groupedBy, LineType, listed, offsetOf, startOf } from "./records.ts";
import type { Cc65Program, Placed } from "./routine.ts";

export const Opcode = {
  JSR: 0x20,
  JMP: 0x4c,
  RTS: 0x60,
  STA_ZP: 0x85,
  LDY: 0xa0,
  LDY_ZP: 0xa4,
  LDA_ZP: 0xa5,
  LDX_ZP: 0xa6,
  LDA_ZP_X: 0xb5,
} as const;
/** `lda (zp),y` and `sta (zp),y`, and the 65C02's forms without the index. */
const INDIRECT = [0xb1, 0x91, 0xb2, 0x92];
/** cc65 renamed it in 2025. */
const STACK_POINTER = /^(c_)?sp$/;
/** The runtime's zeropage.s puts this many bytes before the register bank, starting with the stack pointer. */
const BEFORE_REGISTER_BANK = 20;
/** Each of these loads the pointer's low byte with its first or second instruction. */
const PUSHER = /^(pusha|pushax|decsp\d)$/;
const LOADS: number[] = [Opcode.LDY_ZP, Opcode.LDA_ZP];

/** An instruction whose operand has a name. */
export interface NamedOperand {
  name: string;
  offset: number;
  bytes: Uint8Array;
}

interface Use {
  symbol: Fields;
  span: Fields;
  bytes: Uint8Array;
}

type Segment = Cc65Program["segments"][number] & { id: string | undefined };

const covers = ({ address, size }: Segment, target: number) => target >= address && target < address + size;

export class References {
  /** The routines of the library that C code calls, by name. */
  readonly library = new Map<string, Placed & { segment: string | undefined; offset: number }>();
  readonly program: Cc65Program;
  /** The uses of names that C code imports, by segment and in order. */
  readonly #imports: Map<string | undefined, Use[]>;
  readonly #segments: Segment[];

  constructor(private readonly link: Link) {
    const { records } = link;
    this.#segments = [...records.seg.values()].flatMap(({ id, size, ooffs, type }) => {
      const place = ooffs === undefined ? undefined : link.place(id, 0);
      return place && Number(size) > 0
        ? { id, ...place, size: Number(size), ...(type === "rw" && { isWritable: true }) }
        : [];
    });
    this.program = { segments: this.#segments.map(({ id, ...segment }) => segment), bankedCalls: [] };
    const compiled = compiledModules(records);
    const isInC = ({ symbol }: Use) => compiled.has(records.scope.get(symbol.scope)?.mod);
    const uses = [...records.sym.values()].flatMap((symbol) => this.#usesOf(symbol));
    for (const use of uses) this.#addCall(use, isInC(use));
    const imported = uses.filter((use) => use.symbol.type === "imp" && isInC(use));
    this.#imports = groupedBy(
      imported.sort((a, b) => startOf(a.span) - startOf(b.span)),
      ({ span }) => span.seg,
    );
    if (compiled.size > 0) this.#findZeroPage(uses, compiled);
  }

  /** Lists the instructions of some C code that name an import. Their offsets count from `start`. */
  operandsIn(segment: string | undefined, start: number, size: number): NamedOperand[] {
    return (this.#imports.get(segment) ?? [])
      .filter(({ span }) => startOf(span) >= start && startOf(span) < start + size)
      .map(({ symbol, span, bytes }) => ({ name: symbol.name ?? "", offset: startOf(span) - start, bytes }));
  }

  #usesOf(symbol: Fields): Use[] {
    const { line, span } = this.link.records;
    return listed(line, symbol.ref)
      .flatMap((each) => (each.type === LineType.C ? [] : listed(span, each.span)))
      .filter(({ size, type }) => type === undefined && Number(size) <= 3)
      .map((each) => ({
        symbol,
        span: each,
        bytes: this.link.bytes(each.seg, startOf(each), Number(each.size)),
      }));
  }

  #addCall({ symbol, span, bytes }: Use, isInC: boolean): void {
    const [opcode, low = 0, high] = bytes;
    const from = placeOfSpan(this.link, span);
    if (!from || high === undefined || (opcode !== Opcode.JSR && opcode !== Opcode.JMP)) return;
    const target = (from.address & ~0xffff) | (high << 8) | low;
    const covering = this.#segments.filter((segment) => covers(segment, target));
    const defined = symbol.type === "imp" ? this.link.records.sym.get(symbol.exp) : symbol;
    if (defined) {
      const to = covering.length > 1 && this.link.place(defined.seg, offsetOf(this.link.records, defined));
      if (to && to.address === target && to.romOffset !== undefined && from.romOffset !== undefined)
        this.program.bankedCalls.push([from.romOffset, to.romOffset]);
      return;
    }
    const [segment] = covering;
    // Assembly may jump into the middle of what it names, but the compiler does not.
    if (!isInC || !segment || covering.length > 1 || !symbol.name) return;
    const offset = target - segment.address;
    const place = this.link.place(segment.id, offset);
    if (place) this.library.set(symbol.name, { ...place, segment: segment.id, offset });
  }

  #findZeroPage(uses: Use[], compiled: Set<string | undefined>): void {
    const { sym, scope } = this.link.records;
    const imports = [...sym.values()].filter((symbol) => compiled.has(scope.get(symbol.scope)?.mod));
    const exported = (name: RegExp) => {
      const value = Number(sym.get(imports.find((symbol) => name.test(symbol.name ?? ""))?.exp)?.val);
      return Number.isSafeInteger(value) ? value & 0xff : undefined;
    };
    const pointerUses = uses.filter(
      ({ symbol, bytes }) =>
        symbol.type === "imp" && STACK_POINTER.test(symbol.name ?? "") && bytes.length === 2,
    );
    const through = pointerUses.find(({ bytes }) => INDIRECT.includes(bytes[0] ?? 0))?.bytes[1];
    // The start-up code sets both halves.
    const halves = new Set(pointerUses.map(({ bytes }) => bytes[1] ?? 0));
    const lower = halves.size === 2 ? Math.min(...halves) : undefined;
    const stackPointer = exported(STACK_POINTER) ?? through ?? lower ?? this.#pointerInLibrary();
    if (stackPointer === undefined) return;
    this.program.stackPointer = stackPointer;
    this.program.registerBank = exported(/^regbank$/) ?? (stackPointer + BEFORE_REGISTER_BANK) & 0xff;
  }

  #pointerInLibrary(): number | undefined {
    const found = [...this.library].find(([name]) => PUSHER.test(name))?.[1];
    const code = found && this.link.bytes(found.segment, found.offset, 3);
    return code?.find((_, at) => LOADS.includes(code[at - 1] ?? 0));
  }
}
