/** Decides which instructions a hook's jump displaces, and whether anything stands in the way of that. */

import { formatAddress } from "../../base/hex.ts";
import type { Claim } from "../../engine/storage/records.ts";
import { type CodeLog, Logged } from "../../formats/code-log/code-log.ts";
import type { Decoded, Mode } from "../../formats/instructions/instruction.ts";
import type { Reference } from "../analysis/program.ts";
import type { CodePlace, GameAssembler } from "../patching/assembling.ts";
import { overlaps } from "../patching/claims.ts";
import type { Banks } from "./banks.ts";
import { Obstacle, type Trampoline } from "./trampoline.ts";

export interface Game {
  assembler: GameAssembler;
  log: CodeLog;
  claims: Claim[];
  banks: Banks;
  /** Set for a game that has read nearly all of its ROM, as it does to check its sum. Such reads say nothing. */
  readsItself: boolean;
}

export interface Site extends CodePlace {
  mode: Mode;
  trampoline: Trampoline;
}

const DOINGS: Record<Reference["kind"], string> = {
  call: "calls",
  jump: "jumps to",
  branch: "branches to",
  read: "reads",
  write: "writes to",
  address: "takes the address",
  table: "leads to",
  vector: "leads to",
};

const at = ({ text, pc }: Decoded) => `"${text}" at ${formatAddress(pc)}`;

export function fallsThrough({ isConditional }: Trampoline, line: Decoded): boolean {
  return line.flow === "return" ? (isConditional?.(line) ?? false) : !["jump", "halt"].includes(line.flow);
}

/** A Thumb `bl` has a target, though only its second half counts as the call. */
export const isCall = ({ flow, target }: Decoded) =>
  flow === "call" || (flow === "next" && target !== undefined);

/** The known instruction that has the byte before an offset. */
function lineBefore({ assembler: { program } }: Game, offset: number): Decoded | undefined {
  let start = offset - 1;
  while (program.kindAt(start) === "operand") start--;
  return program.instructionAt(start);
}

export function firstLine(game: Game, { offset, address, mode, trampoline }: Site): Decoded {
  const { assembler, claims } = game;
  const { program } = assembler;
  const name = formatAddress(address);
  const hook = claims.find(({ hook }) => hook && overlaps(hook, { offset, length: 1 }))?.hook;
  const moved = hook?.moves.find(({ from }) => from === address)?.to;
  if (hook)
    throw new Obstacle(
      `the hook at ${formatAddress(hook.address)} has its jump there${moved === undefined ? "" : `, and has moved that instruction to ${formatAddress(moved)}`}`,
    );
  const before = lineBefore(game, offset);
  if (before && (before.romOffset ?? offset) + before.length > offset)
    throw new Obstacle(`it is inside ${at(before)}`);
  if (program.kindAt(offset) === "data") throw new Obstacle("it is data");
  if (!program.instructionAt(offset))
    throw new Obstacle(`no code is known to reach ${name}. If it is an instruction, play until it has run`);
  if (before && trampoline.bindsNext?.(before))
    throw new Obstacle(`${at(before)} must be followed by it at once`);
  return assembler.decode(program.rom.subarray(offset), address, mode, offset);
}

function nextLine({ assembler }: Game, { trampoline }: Site, last: Decoded, length: number): Decoded {
  const { program } = assembler;
  const [offset, pc] = [(last.romOffset as number) + last.length, last.pc + last.length];
  const needs = `the jump needs ${length} bytes`;
  if (!fallsThrough(trampoline, last)) throw new Obstacle(`${needs}, and the code ends with ${at(last)}`);
  if (isCall(last) && program.kindAt(offset) !== "ran")
    throw new Obstacle(`${needs}, and ${at(last)} has not been seen to return, so data may follow it`);
  if (isCall(last) && last.target === pc)
    throw new Obstacle(`${needs}, and ${at(last)} reads its own address`);
  const mode = program.instructionAt(offset)?.mode;
  if (!mode) throw new Obstacle(`${needs}, and ${formatAddress(pc)} is not known to be code`);
  const flags = Object.fromEntries(assembler.modeFlags.map((flag) => [flag, Boolean(mode[flag])]));
  return assembler.decode(program.rom.subarray(offset), pc, flags, offset);
}

function checkUnentered(
  { assembler: { program }, log, readsItself }: Game,
  site: Site,
  lines: Decoded[],
  length: number,
) {
  const { offset } = site;
  const addressAt = (byte: number) => formatAddress(site.address + byte - offset);
  const isDisplaced = (from: number) => from >= offset && from < offset + length;
  const ownTargets = new Set(lines.map(({ target }) => target));
  const starts = new Set(lines.map(({ pc }) => pc));
  const isAccess = ({ kind }: Reference) => kind === "read" || kind === "write";
  const entering = [
    ...program.referencesInto(offset, 1).filter(isAccess),
    ...program.referencesInto(offset + 1, length - 1),
  ].find(({ from, to, kind }) => {
    if (site.mode.thumb && kind !== "read" && to.address === site.address + 1) return false;
    if (kind === "write" || kind === "address") return to.romOffset !== undefined;
    return kind === "read" || !isDisplaced(from) || !starts.has(to.address);
  });
  if (entering) {
    const { from, to, kind } = entering;
    const line = program.instructionAt(from);
    const who = line ? at(line) : `the pointer at offset ${formatAddress(from)}`;
    const doing = to.romOffset === undefined ? `${DOINGS[kind]} (perhaps in another bank)` : DOINGS[kind];
    throw new Obstacle(`${who} ${doing} ${formatAddress(to.address)}, which the jump would replace`);
  }
  for (let byte = offset; byte < offset + length; byte++) {
    const flags = log.flags[byte] ?? 0;
    const isEntered = byte > offset && !ownTargets.has(site.address + byte - offset);
    if (isEntered && flags & (Logged.JUMPED_TO | Logged.ROUTINE))
      throw new Obstacle(`play has jumped to ${addressAt(byte)}, which the jump would replace`);
    if (flags & Logged.DATA && !readsItself)
      throw new Obstacle(`play has read ${addressAt(byte)} as data, and the jump would replace it`);
  }
}

/** Returns the instructions that a jump of `length` bytes takes the place of. */
export function displacedBy(game: Game, site: Site, first: Decoded, length: number): Decoded[] {
  const lines = [first];
  let last = first;
  while (last.pc + last.length < site.address + length || site.trampoline.bindsNext?.(last)) {
    const hook = game.claims.find(
      ({ hook }) => hook?.offset === (last.romOffset as number) + last.length,
    )?.hook;
    if (hook)
      throw new Obstacle(
        `the jump needs ${length} bytes, and there is a hook at ${formatAddress(hook.address)}`,
      );
    last = nextLine(game, site, last, length);
    lines.push(last);
  }
  const total = last.pc + last.length - site.address;
  if (game.banks.addressBeside(site, site.offset + total - 1) !== site.address + total - 1)
    throw new Obstacle(`the jump needs ${length} bytes, and the bank ends`);
  const switching = lines.find((line) => game.banks.maySwitchAway(site, line));
  if (switching) throw new Obstacle(`${at(switching)} may switch this bank away`);
  checkUnentered(game, site, lines, total);
  return lines;
}
