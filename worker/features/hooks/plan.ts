/** Chooses a hook's jump and its space. */

import { CallError, unlessRefused } from "../../base/errors.ts";
import type { Decoded, InstructionSet, Mode } from "../../formats/instructions/instruction.ts";
import type { Extent } from "../../platforms/contract/rom-layout.ts";
import type { CodePlace } from "../patching/assembling.ts";
import { huc6280, nmos6502, wdc65c02 } from "./6502.ts";
import { wdc65816 } from "./65816.ts";
import { m68000 } from "./68000.ts";
import { arm } from "./arm.ts";
import { assembleBody, type Body, type NewCode } from "./body.ts";
import { displacedBy, firstLine, type Game, type Site } from "./site.ts";
import { thumb } from "./thumb.ts";
import { type Jump, Obstacle, type Trampoline } from "./trampoline.ts";
import { sm83, z80 } from "./z80.ts";

const TRAMPOLINES: Record<InstructionSet, Trampoline> = {
  "6502": nmos6502,
  "65c02": wdc65c02,
  huc6280,
  "65816": wdc65816,
  sm83,
  z80,
  "68000": m68000,
  arm,
};

/** Code can come out longer at another address, so fitting it takes a few tries. */
const MOST_TRIES = 4;
/** Code is first measured this far from the end of its space. */
const USUAL_MOST = 0x400;
const BUS_SIZE = 0x10000;
/** An error in the source that comes up in this many places does not depend on the place. */
const MOST_FAILURES = 4;
/** How many bytes from a refused address to look for one that would work. */
const NEARBY = 96;

export interface Space extends Extent {
  /** Code goes at the end of padding, which is furthest from whatever precedes it. This puts it at the start. */
  fromStart?: boolean;
}

export interface Plan {
  site: Site;
  jump: Jump;
  displaced: Decoded[];
  body: Body;
  space: Space;
  offset: number;
  address: number;
}

/** `needed` is how many bytes the hook takes, if there was anywhere to try it. */
export class NoSpace extends CallError {
  constructor(readonly needed: number) {
    super("No space is safe.", 409);
  }
}

export function siteAt({ assembler }: Game, place: CodePlace, given?: Mode): Site {
  const { mode } = assembler.modeAt(place, given);
  return { ...place, mode, trampoline: mode.thumb ? thumb : TRAMPOLINES[assembler.set] };
}

function placeIn(game: Game, site: Site, jump: Jump, space: Space, assemble: (address: number) => Body) {
  const { alignment } = site.trampoline;
  const end = space.offset + space.length;
  const addressOf = (offset: number) => game.banks.addressWith(site, offset);
  const aligned = (offset: number) => offset - (offset % alignment);
  // Long code can run off the end of the bus, where it would not assemble, but it still has a length.
  const measure = (address: number) =>
    unlessRefused(() => assemble(address)) ??
    unlessRefused(() => assemble(address - (address % BUS_SIZE))) ??
    assemble(address);
  let offset = aligned(space.fromStart ? space.offset + alignment - 1 : end - 1);
  for (let tries = 0; tries < MOST_TRIES && offset >= space.offset; tries++) {
    const address = addressOf(offset);
    if (address === undefined || !jump.reaches(address)) return undefined;
    const isMeasuring = tries === 0 && !space.fromStart;
    const start = address - offset + aligned(Math.max(space.offset, end - USUAL_MOST));
    const body = isMeasuring ? measure(start) : assemble(address);
    const { length } = body.bytes;
    const isWhole = offset + length <= end && addressOf(offset + length - 1) === address + length - 1;
    if (!isMeasuring && isWhole) return { body, offset, address };
    if (space.fromStart) return undefined;
    offset = aligned(end - length);
  }
  return undefined;
}

/** `choices` are lists of spaces. Any space of an earlier list is better than a shorter jump to one of a later list. */
export function planHook(game: Game, site: Site, code: NewCode, choices: Space[][]): Plan {
  const first = firstLine(game, site);
  const failures: CallError[] = [];
  const usable = site.trampoline.jumps(first).flatMap((jump) => {
    try {
      return { jump, displaced: displacedBy(game, site, first, jump.length) };
    } catch (error) {
      if (!(error instanceof Obstacle)) throw error;
      failures.push(error);
      return [];
    }
  });
  const faults: CallError[] = [];
  let needed = 0;
  for (const spaces of choices)
    for (const { jump, displaced } of usable)
      for (const space of spaces) {
        if (space.length < needed || faults.length >= MOST_FAILURES) continue;
        try {
          const found = placeIn(game, site, jump, space, (address) => {
            const body = assembleBody(game, site, jump, displaced, code, address);
            needed = Math.min(needed || body.bytes.length, body.bytes.length);
            return body;
          });
          if (found) return { site, jump, displaced, space, ...found };
        } catch (error) {
          if (!(error instanceof CallError)) throw error;
          if (!(error instanceof Obstacle)) faults.push(error);
          else if (failures.unshift(error) > MOST_FAILURES) break;
        }
      }
  const failure = faults[0] ?? failures[0];
  if (failure) throw failure;
  const [{ jump, displaced }] = usable as [(typeof usable)[number]];
  throw new NoSpace(
    needed || assembleBody(game, site, jump, displaced, code, site.address & ~3).bytes.length,
  );
}

export function nearestSite(game: Game, site: Site, code: NewCode, choices: Space[][]): Site | undefined {
  for (let distance = 1; distance <= NEARBY; distance++)
    for (const offset of [site.offset - distance, site.offset + distance]) {
      const address = game.banks.addressBeside(site, offset);
      if (address === undefined || !game.assembler.program.instructionAt(offset)) continue;
      const plan = unlessRefused(() => planHook(game, siteAt(game, { offset, address }), code, choices));
      if (plan) return plan.site;
    }
  return undefined;
}
