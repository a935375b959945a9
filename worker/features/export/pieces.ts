/** Cuts a section into what its lines will stand for. Every byte is in exactly one piece. */

import type { Extent, HeaderField } from "../../platforms/contract/rom-layout.ts";
import { type Run, runsOf } from "./data-runs.ts";
import type { Section } from "./dialects/dialect.ts";
import { PAUSE_BYTES, startsInstruction } from "./game.ts";
import type { Pointer } from "./pointers.ts";
import type { Survey } from "./survey.ts";

export type Piece = Extent &
  (
    | { kind: "instruction" }
    /** The part of an instruction that is before the end of its bank. */
    | { kind: "cut" }
    | { kind: "pointer"; pointer: Pointer }
    | { kind: "field"; field: HeaderField }
    | Run
  );

export class Cutter {
  readonly #fields: Map<number, HeaderField>;
  /** Marks the offsets at which data must start a new line. */
  readonly #breaks: Uint8Array;

  constructor(private readonly survey: Survey) {
    const { game, names, pointers } = survey;
    this.#fields = new Map(game.fields.map((field) => [field.offset, field]));
    this.#breaks = new Uint8Array(game.program.rom.length);
    const comments = game.comments.map(({ romOffset }) => romOffset);
    for (const offsets of [names.labels.keys(), pointers.keys(), this.#fields.keys(), comments])
      for (const offset of offsets) this.#breaks[offset] = 1;
  }

  async cut(section: Section, take: (piece: Piece) => void): Promise<void> {
    const { program, pause } = this.survey.game;
    const end = section.offset + section.length;
    let pausedAt = -PAUSE_BYTES;
    for (let offset = section.offset; offset < end; ) {
      if (offset - pausedAt >= PAUSE_BYTES) {
        await pause();
        pausedAt = offset;
      }
      const piece = this.#pieceAt(offset, end);
      let next = offset + (piece?.length ?? 1);
      if (piece) take(piece);
      else {
        while (next < end && !this.#breaks[next] && !startsInstruction(program, next)) next++;
        for (const run of runsOf(program.rom, offset, next)) take(run);
      }
      offset = next;
    }
  }

  #pieceAt(offset: number, end: number): Piece | undefined {
    const { game, pointers } = this.survey;
    const { program } = game;
    const decoded = startsInstruction(program, offset) ? program.instructionAt(offset) : undefined;
    if (decoded)
      return offset + decoded.length <= end
        ? { kind: "instruction", offset, length: decoded.length }
        : { kind: "cut", offset, length: end - offset };
    const fits = (length: number) => {
      for (let at = offset + 1; at < offset + length; at++)
        if (at >= end || startsInstruction(program, at) || pointers.has(at)) return false;
      return true;
    };
    const [pointer, field] = [pointers.get(offset), this.#fields.get(offset)];
    if (pointer && fits(pointer.size)) return { kind: "pointer", offset, length: pointer.size, pointer };
    return field && fits(field.length) ? { kind: "field", offset, length: field.length, field } : undefined;
  }
}
