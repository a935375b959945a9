/** The first pass over a ROM, which finds the places that need a label and the data that holds addresses. */

import type { Place, Reference } from "../analysis/program.ts";
import type { Dialect, Section } from "./dialects/dialect.ts";
import { type Game, PAUSE_BYTES, startsInstruction } from "./game.ts";
import { Names } from "./names.ts";
import { literalAt, type Pointer, pointerOf } from "./pointers.ts";
import { sectionsOf } from "./sections.ts";
import { splitAddressAt } from "./split-addresses.ts";

export interface Survey {
  game: Game;
  dialect: Dialect;
  sections: Section[];
  names: Names;
  pointers: Map<number, Pointer>;
  /** The instructions that load one byte of an address. */
  halves: Map<number, Pointer>;
}

function pointersOf(
  game: Game,
  dialect: Dialect,
  entries: Reference[],
  literals: Set<number>,
): Survey["pointers"] {
  const pointers = new Map(Array.from(literals, (offset) => [offset, literalAt(game, offset)]));
  for (const { vector, address, offset = game.map.offsetOf(address) } of game.entries)
    if (vector && dialect.numbers[vector.length])
      pointers.set(vector.offset, {
        kind: "address",
        size: vector.length,
        place: { address, romOffset: offset },
      });
  for (const entry of entries) {
    const pointer = dialect.numbers[entry.size] && pointerOf(game, entry);
    if (pointer) pointers.set(entry.from, pointer);
  }
  return pointers;
}

export async function survey(game: Game, dialect: Dialect): Promise<Survey> {
  const { program, map } = game;
  const { length } = program.rom;
  const sections = await sectionsOf(game, dialect.isLinear === true);
  const names = new Names(game, sections, dialect);
  const entries: Reference[] = [];
  const literals = new Set<number>();
  const halves: Survey["halves"] = new Map();
  const wanted = new Set<number>();
  const want = (place: Place) => wanted.add(names.offsetOf(place) ?? -1);

  for (let offset = 0; offset < length; offset++) {
    if (offset % PAUSE_BYTES === 0) await game.pause();
    const kind = program.kindAt(offset);
    if (kind === "unknown" || kind === "operand") continue;
    const references = program.referencesFrom(offset);
    if (kind === "data") {
      if (references[0]) entries.push(references[0]);
      continue;
    }
    if (program.isRoutine(offset)) wanted.add(offset);
    for (const name of program.entryNames(offset)) names.suggest(offset, name);
    // A write to ROM is meant for the mapper.
    for (const { to, kind } of references) if (kind !== "write" || map.runsFromRam) want(to);
    const decoded = program.instructionAt(offset);
    if (!decoded) continue;
    // These are relative to the instruction, wherever it runs.
    const { pc, target, operand, flow, text } = decoded;
    if (target !== undefined && (flow === "branch" || game.set === "arm")) wanted.add(offset + target - pc);
    if (/^ld[axy] #/.test(text))
      for (const [at, half] of splitAddressAt(game, names, offset)) halves.set(at, half);
    if (game.set !== "arm" || operand === undefined) continue;
    const literal = offset + operand - pc;
    wanted.add(literal);
    const isWord = /^ldr(?!s)(\w\w)? /.test(text) && literal % 4 === 0;
    if (isWord && literal >= 0 && literal + 4 <= length) literals.add(literal);
  }

  const pointers = pointersOf(game, dialect, entries, literals);
  for (const pointer of [...pointers.values(), ...halves.values()]) {
    want(pointer.place);
    if (pointer.kind === "distance") wanted.add(pointer.base);
  }
  for (const offset of [...wanted].sort((a, b) => a - b)) {
    if (offset < 0 || offset >= length) continue;
    const isCode = startsInstruction(program, offset) || program.kindAt(offset) === "operand";
    const data = literals.has(offset) ? "lit" : pointers.has(offset) ? "table" : "data";
    names.invent(offset, program.isRoutine(offset) ? "sub" : isCode ? "loc" : data);
  }
  return { game, dialect, sections, names, pointers, halves };
}
