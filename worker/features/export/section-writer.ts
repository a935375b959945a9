/** Writes the source of one section. */

import { hexDigits } from "../../base/hex.ts";
import type { Decoded } from "../../formats/instructions/instruction.ts";
import { hex } from "../../formats/instructions/reader.ts";
import type { Extent, HeaderField } from "../../platforms/contract/rom-layout.ts";
import { isPlainCharacter } from "./data-runs.ts";
import type { Section, Term } from "./dialects/dialect.ts";
import { numberAt, startsInstruction } from "./game.ts";
import { commentLines, statement } from "./lines.ts";
import { operandsOf, pointerText } from "./operands.ts";
import type { Piece } from "./pieces.ts";
import type { Pointer } from "./pointers.ts";
import type { Survey } from "./survey.ts";

const [ROW_BYTES, ROW_CHARACTERS] = [16, 64];
/** A block of data that is at least this long goes in a binary file. */
const SMALLEST_BINARY = 1024;
const PADDING = [0x00, 0xff];

/** How many bytes of the ROM were written in each way. `code` includes `notRun` and `codeAsBytes`. */
export type Tally = Record<"code" | "notRun" | "codeAsBytes" | "pointers" | "text" | "fill" | "data", number>;

const COUNTED_AS: Record<Piece["kind"], keyof Tally> = {
  instruction: "code",
  cut: "code",
  pointer: "pointers",
  field: "data",
  text: "text",
  fill: "fill",
  bytes: "data",
};

/** What the writers of all the sections share. */
export interface Shared {
  survey: Survey;
  tally: Tally;
  /** The lines of comment for each offset. */
  comments: Map<number, string[]>;
  /** The name of the vector or the header's field that starts at an offset. */
  remarks: Map<number, string>;
  /** The offsets at which the console looks for something, so that no edit may move them. */
  fixed: Set<number>;
  /** Collects the labels that are used outside their own section, by their offset. */
  exported: Map<string, number>;
  /** A section with more binary blocks than this keeps them all in one file. */
  mostBinaries: number;
}

export class SectionWriter {
  readonly lines: string[] = [];
  readonly binaries = new Map<string, Uint8Array>();
  readonly #survey: Survey;
  readonly #rom: Uint8Array;
  readonly #blocks: (Extent & { line: number })[] = [];
  #directives: string[] = [];
  #wasCode = false;
  /** Whether the next byte is sure to be at its own offset, whatever is changed in the code before. */
  #isInPlace = true;

  constructor(
    private readonly shared: Shared,
    readonly section: Section,
  ) {
    this.#survey = shared.survey;
    this.#rom = shared.survey.game.program.rom;
  }

  write(piece: Piece): void {
    const { offset, length } = piece;
    const isCode = piece.kind === "instruction" || piece.kind === "cut";
    const isFixed = this.shared.fixed.has(offset);
    if (isFixed && !this.#isInPlace) this.#fillTo(offset, offset, "keeps the next line in place");
    this.#isInPlace = isFixed && !isCode;
    const startsBlock = this.#survey.game.program.isRoutine(offset) || isCode !== this.#wasCode;
    if (startsBlock && this.lines.length > 0) this.lines.push("");
    this.#wasCode = isCode;
    // The labels and comments inside a run of data have divided it, so only its first byte can have any.
    const marked = ["text", "fill", "bytes"].includes(piece.kind) ? 1 : length;
    for (let at = offset; at < offset + marked; at++) this.#mark(at, at - offset, piece);
    this.shared.tally[COUNTED_AS[piece.kind]] += length;

    if (isCode) this.#instruction(piece);
    else if (piece.kind === "pointer") this.#pointer(offset, piece.pointer);
    else if (piece.kind === "field") this.#field(piece.field);
    else if (piece.kind === "text") this.#text(piece);
    else if (piece.kind === "fill") this.#fill(piece);
    else if (length < SMALLEST_BINARY) this.#bytes(piece);
    else this.#blocks.push({ offset, length, line: this.lines.push("") - 1 });
  }

  /** Writes the lines of the binary blocks, now that their number is known. */
  finish(): void {
    const { dialect, names } = this.#survey;
    const bytesOf = ({ offset, length }: Extent) => this.#rom.subarray(offset, offset + length);
    const isShared = this.#blocks.length > this.shared.mostBinaries;
    const sharedPath = `data/${this.section.name}.bin`;
    const joined = new Uint8Array(isShared ? this.#blocks.reduce((sum, { length }) => sum + length, 0) : 0);
    if (isShared) this.binaries.set(sharedPath, joined);
    let start = 0;
    for (const block of this.#blocks) {
      const own = `data/${this.section.name}_${hexDigits(names.valueAt(block.offset), 4)}.bin`;
      if (isShared) joined.set(bytesOf(block), start);
      else this.binaries.set(own, bytesOf(block));
      const file = isShared ? `"${sharedPath}", ${start}, ${block.length}` : `"${own}"`;
      this.lines[block.line] = statement(
        dialect,
        `.incbin ${file}`,
        this.#remark(block.offset, `${block.length} bytes`),
      );
      start += block.length;
    }
  }

  #mark(offset: number, distance: number, { kind }: Piece): void {
    const { dialect, names, game } = this.#survey;
    for (const line of this.shared.comments.get(offset) ?? []) this.lines.push(line);
    for (const { text, original = text } of names.labels.get(offset) ?? []) {
      if (original !== text) this.lines.push(...commentLines(dialect, original));
      this.lines.push(dialect.label(text, distance));
    }
    const hidden = distance > 0 && kind === "instruction" && startsInstruction(game.program, offset);
    const text = hidden && game.program.instructionAt(offset)?.text;
    if (text)
      this.lines.push(`\t${dialect.comment} Byte ${distance} of the next line also runs, as: ${text}`);
  }

  #remark(offset: number, ...notes: (string | false | undefined)[]): string {
    const place = hexDigits(this.#survey.names.valueAt(offset), 4);
    return [place, this.shared.remarks.get(offset), ...notes].filter(Boolean).join("  ");
  }

  #add(text: string, offset: number, ...notes: (string | false | undefined)[]): void {
    this.lines.push(statement(this.#survey.dialect, text, this.#remark(offset, ...notes)));
  }

  readonly #use = (term: Term | undefined): Term | undefined => {
    const { offset: start, length } = this.section;
    if (term?.offset !== undefined && (term.offset < start || term.offset >= start + length))
      this.shared.exported.set(term.text, term.offset);
    return term;
  };

  #number(offset: number, size: number): string {
    const { game, dialect } = this.#survey;
    return hex(
      size === 1 ? (this.#rom[offset] as number) : numberAt(game, offset, size),
      2 * size,
      dialect.hexPrefix,
    );
  }

  #row(offset: number, length: number): string {
    const numbers = Array.from({ length }, (_, at) => this.#number(offset + at, 1));
    return `${this.#survey.dialect.numbers[1]} ${numbers.join(",")}`;
  }

  #instruction({ kind, offset, length }: Piece): void {
    const { game, dialect, names } = this.#survey;
    const decoded = game.program.instructionAt(offset) as Decoded;
    const address = names.valueAt(offset);
    const operands = operandsOf(this.#survey, this.section, offset, decoded, this.#use);
    const isWhole = kind === "instruction" && decoded.flow !== "invalid";
    const text = isWhole ? dialect.instruction(decoded, operands, address) : undefined;
    const hasRun = game.program.kindAt(offset) === "ran";
    if (!hasRun) this.shared.tally.notRun += length;
    const notes = [decoded.pc !== address && `runs at ${hexDigits(decoded.pc, 4)}`, !hasRun && "not run"];
    if (text === undefined) {
      this.shared.tally.codeAsBytes += length;
      this.#add(
        this.#row(offset, length),
        offset,
        decoded.text,
        kind === "cut" && "goes on in the next bank",
        ...notes,
      );
      return;
    }
    const directives = dialect.modeDirectives?.(decoded.mode) ?? [];
    for (const directive of directives)
      if (!this.#directives.includes(directive)) this.lines.push(`\t${directive}`);
    this.#directives = directives;
    this.#add(text, offset, ...notes);
  }

  #pointer(offset: number, pointer: Pointer): void {
    const { dialect } = this.#survey;
    const text = pointerText(this.#survey, offset, pointer, this.#use) ?? this.#number(offset, pointer.size);
    this.#add(`${dialect.numbers[pointer.size]} ${text}`, offset);
  }

  #field(field: HeaderField): void {
    const { offset, length, isText } = field;
    const directive = this.#survey.dialect.numbers[length];
    if (isText) this.#text(field);
    else if (directive && !field.isBytes) this.#add(`${directive} ${this.#number(offset, length)}`, offset);
    else this.#bytes(field);
  }

  #bytes({ offset, length }: Extent): void {
    for (let at = offset; at < offset + length; at += ROW_BYTES)
      this.#add(this.#row(at, Math.min(ROW_BYTES, offset + length - at)), at);
  }

  #text({ offset, length }: Extent): void {
    const isPlain = (at: number) => isPlainCharacter(this.#rom[at] as number);
    for (let at = offset; at < offset + length; ) {
      const limit = Math.min(offset + length, at + (isPlain(at) ? ROW_CHARACTERS : ROW_BYTES));
      let next = at + 1;
      while (next < limit && isPlain(next) === isPlain(at)) next++;
      const quoted = `${this.#survey.dialect.text} "${String.fromCharCode(...this.#rom.subarray(at, next))}"`;
      this.#add(isPlain(at) ? quoted : this.#row(at, next - at), at);
      at = next;
    }
  }

  /** Padding that nothing uses gives way to what is added before it, so that all after it stays in place. */
  #fill({ offset, length }: Extent): void {
    const { game, dialect, names } = this.#survey;
    if (length > (dialect.longestFill ?? length)) {
      this.#fill({ offset, length: length >> 1 });
      this.#fill({ offset: offset + (length >> 1), length: length - (length >> 1) });
      return;
    }
    const value = this.#number(offset, 1);
    let isFree = PADDING.includes(this.#rom[offset] as number) && !names.labels.has(offset);
    for (let at = offset; at < offset + length && isFree; at++)
      isFree = game.program.kindAt(at) === "unknown";
    if (!isFree) this.#add(dialect.fill(length, value), offset);
    else this.#fillTo(offset, offset + length, `${length} bytes of padding`, value);
  }

  #fillTo(
    offset: number,
    end: number,
    note: string,
    value = hex(0xff, 2, this.#survey.dialect.hexPrefix),
  ): void {
    const { dialect, names } = this.#survey;
    const text = dialect.fillTo(this.section, end - this.section.offset, value);
    this.lines.push(statement(dialect, text, `${hexDigits(names.valueAt(offset), 4)}  ${note}`));
    this.#isInPlace = true;
  }
}
