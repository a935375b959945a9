/** Assembles what goes in a hook's space. */

import { concatBytes } from "@noble/hashes/utils.js";
import { CallError } from "../../base/errors.ts";
import type { HookSite } from "../../engine/storage/records.ts";
import type { Assembly } from "../../formats/assembler/assemble.ts";
import type { Decoded } from "../../formats/instructions/instruction.ts";
import { hex } from "../../formats/instructions/reader.ts";
import type { Program } from "../analysis/program.ts";
import { fallsThrough, type Game, isCall, type Site } from "./site.ts";
import type { Jump } from "./trampoline.ts";

/** The trampoline's own labels start with this. */
const OWN = "__hook_";

export interface NewCode {
  source: string;
  /** Whether to save and restore every register around it. */
  save: boolean;
}

export interface Body {
  bytes: Uint8Array;
  /** All of its lines, and those that came from the caller's source. */
  lines: Decoded[];
  newLines: Decoded[];
  labels: Assembly["labels"];
  moves: HookSite["moves"];
  notes: string[];
}

/** Instructions with which a routine could get at its return address. */
const READS_STACK = /^(pl[axy]|ts[xc]|pop)|\bsp\b|,s\b/;
/** How many of a routine's first instructions are searched for those. */
const OPENING = 8;

function returnsPlainly(program: Program, { romOffset = 0, length, target }: Decoded): boolean {
  if (program.kindAt(romOffset + length) !== "ran") return false;
  let offset = program.referencesFrom(romOffset).find(({ kind }) => kind === "call")?.to.romOffset;
  if (target === undefined) return true;
  if (offset === undefined) return false;
  for (let count = 0; count < OPENING; count++) {
    const line = program.instructionAt(offset);
    if (!line || READS_STACK.test(line.text)) return false;
    if (line.flow === "return") break;
    offset += line.length;
  }
  return true;
}

function movedSource(
  { assembler: { program } }: Game,
  { trampoline }: Site,
  displaced: Decoded[],
  space: number,
) {
  const last = displaced.at(-1) as Decoded;
  const end = last.pc + last.length;
  const moved = displaced.flatMap((line, index) => {
    // A branch to the site's first instruction runs the new code again, as any other arrival there does.
    const inner = displaced.findIndex(({ pc }) => pc === line.target);
    const lines = trampoline.move(line, {
      space,
      target: inner > 0 ? OWN + inner : hex(line.target ?? 0, 4),
      next: OWN + (index + 1),
      end: line === last ? end : undefined,
      returnsPlainly: isCall(line) && returnsPlainly(program, line),
    });
    return [`${OWN}${index}:`, ...(lines ?? [`.byte ${line.bytes.subarray(0, line.length).join(", ")}`])];
  });
  const back = fallsThrough(trampoline, last) ? trampoline.jumpBack(end, space) : [];
  return [...moved, `${OWN}${displaced.length}:`, ...back];
}

function checkEnd(
  { assembler }: Game,
  { mode, trampoline }: Site,
  code: Assembly,
  newLines: Decoded[],
  end: number,
  save: boolean,
) {
  const lastCode = newLines.findLast(({ flow }) => flow !== "invalid");
  const isData = newLines.at(-1)?.flow === "invalid";
  if (isData && (!lastCode || (lastCode.flow !== "branch" && fallsThrough(trampoline, lastCode))))
    throw new CallError(
      "The new code runs on into its own data. Jump over that, to a label on the last line.",
    );
  const after = code.lines.find(({ address }) => address >= end)?.mode ?? code.mode;
  const changed = assembler.modeFlags.find((flag) => (after[flag] ?? mode[flag]) !== mode[flag]);
  if (changed === "thumb")
    throw new CallError("The new code must end in the mode that it starts in, ARM or Thumb.");
  if (changed && !save)
    throw new CallError(
      `The new code changes the width of ${changed === "shortA" ? "A" : "X and Y"}, which the game's code would then misread. Put it between php and plp, or give "save": true.`,
    );
}

export function assembleBody(
  game: Game,
  site: Site,
  jump: Jump,
  displaced: Decoded[],
  { source, save }: NewCode,
  space: number,
): Body {
  const { assembler } = game;
  const { trampoline, mode } = site;
  const entry = [...(jump.arrival ?? []), ...(save ? trampoline.save(mode) : [])];
  // The caller's source is assembled from its own first line, so that errors give its line numbers.
  const head = assembler.assemble(entry.join("\n"), space, mode);
  const tail = [
    `${OWN}end:`,
    ...(save ? trampoline.restore(mode) : []),
    ...movedSource(game, site, displaced, space),
  ];
  const code = assembler.assemble([source, ...tail].join("\n"), space + head.bytes.length, mode);
  const end = code.labels[`${OWN}end`];
  if (end === undefined) throw new CallError("The source ends inside a comment.");
  const copies = displaced.map((_, index) => code.labels[OWN + index] as number);
  const lines = assembler.linesOf(code).map((line) => {
    const original = line.flow === "invalid" ? displaced[copies.indexOf(line.pc)] : undefined;
    return original ? assembler.decode(line.bytes, line.pc, original.mode) : line;
  });
  const newLines = lines.filter(({ pc }) => pc < end);
  checkEnd(game, site, code, newLines, end, save);
  return {
    bytes: concatBytes(head.bytes, code.bytes),
    lines: [...assembler.linesOf(head), ...lines],
    newLines,
    labels: Object.fromEntries(Object.entries(code.labels).filter(([name]) => !name.startsWith(OWN))),
    moves: displaced.slice(1).map(({ pc }, index) => ({
      from: pc,
      to: copies[index + 1] as number,
      isReturn: isCall(displaced[index] as Decoded),
    })),
    notes: code.notes,
  };
}
