/** Collects a ROM's code, data, routines and references in the shape that Ghidra keeps them. */

import { DOCUMENTED } from "../../formats/instructions/6502-opcodes.ts";
import type { Decoded, Mode } from "../../formats/instructions/instruction.ts";
import type { Extent } from "../../platforms/contract/rom-layout.ts";
import type { Program } from "../analysis/program.ts";
import type { Operands, Section } from "./dialects/dialect.ts";
import { Cutter, type Piece } from "./pieces.ts";
import type { Survey } from "./survey.ts";

/** Instructions that follow each other in one mode, and that have all run or all not. */
interface CodeRun extends Extent {
  mode: Mode;
  hasRun: boolean;
}

export interface Listing {
  code: CodeRun[];
  data: (Extent & { type: string })[];
  routines: number[];
  /** The references between offsets that Ghidra cannot work out from an instruction's bytes alone. */
  references: [from: number, to: number][];
}

const NO_NAMES: Operands = {
  address: () => undefined,
  immediate: () => undefined,
  half: () => undefined,
  relative: () => "",
};
const NUMBER_TYPES: Record<number, string> = { 1: "byte", 2: "word", 3: "uint3", 4: "dword" };

const isSameMode = (a: Mode, b: Mode) =>
  !a.thumb === !b.thumb && !a.shortA === !b.shortA && !a.shortIndex === !b.shortIndex;

function extend<Run extends Extent>(
  runs: Run[],
  run: Run,
  isLike: (last: Run) => boolean = () => true,
): void {
  const last = runs.at(-1);
  if (last && last.offset + last.length === run.offset && isLike(last)) last.length += run.length;
  else runs.push(run);
}

/** Ghidra gives up on a whole run of code at an opcode that it lacks, so those that assemblers lack are left out. */
function isOrdinary({ game: { set }, dialect }: Survey, decoded: Decoded): boolean {
  if (set === "6502" && !DOCUMENTED[decoded.bytes[0] as number]) return false;
  return set === "68000" || dialect.instruction(decoded, NO_NAMES, decoded.pc) !== undefined;
}

/** Only what is known to be data is marked as such, so that Ghidra may still find code in the rest. */
function addData(program: Program, { data }: Listing, piece: Piece): void {
  const { kind, offset, length } = piece;
  if (kind === "text" || (kind === "field" && piece.field.isText))
    data.push({ offset, length, type: "string" });
  else if (kind === "pointer" || kind === "field")
    data.push({ offset, length, type: NUMBER_TYPES[length] ?? "byte[]" });
  else if (kind !== "cut") {
    const runs: Extent[] = [];
    for (let at = offset; at < offset + length; at++)
      if (program.kindAt(at) === "data") extend(runs, { offset: at, length: 1 });
    for (const run of runs) data.push({ ...run, type: "byte[]" });
  }
}

function addInstruction(
  survey: Survey,
  listing: Listing,
  overlays: Set<Section>,
  { offset, length }: Piece,
): void {
  const {
    game: { program },
    names,
  } = survey;
  const decoded = program.instructionAt(offset) as Decoded;
  if (!isOrdinary(survey, decoded)) return;
  if (program.isRoutine(offset)) listing.routines.push(offset);
  const [{ mode }, section, hasRun] = [decoded, names.sectionAt(offset), program.kindAt(offset) === "ran"];
  const isLike = (last: CodeRun) =>
    offset > section.offset && last.hasRun === hasRun && isSameMode(last.mode, mode);
  extend(listing.code, { offset, length, mode, hasRun }, isLike);
  for (const { kind, to } of program.referencesFrom(offset)) {
    const place = kind === "write" ? undefined : names.offsetOf(to);
    if (place === undefined) continue;
    const home = names.sectionAt(place);
    const isPlain = (home === section || !overlays.has(home)) && to.address === names.valueAt(place);
    if (!isPlain) listing.references.push([offset, place]);
  }
}

/** `overlays` are the sections that share their addresses with others. */
export async function listingOf(survey: Survey, overlays: Set<Section>): Promise<Listing> {
  const {
    game: { program },
    sections,
    names,
  } = survey;
  const listing: Listing = { code: [], data: [], routines: [], references: [] };
  const cutter = new Cutter(survey);
  for (const section of sections.filter(({ hasAddress }) => hasAddress)) {
    await cutter.cut(section, (piece) => {
      const target = piece.kind === "pointer" ? names.offsetOf(piece.pointer.place) : undefined;
      if (target !== undefined) listing.references.push([piece.offset, target]);
      if (piece.kind !== "instruction") addData(program, listing, piece);
      else addInstruction(survey, listing, overlays, piece);
    });
  }
  return listing;
}
