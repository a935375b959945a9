/** `romPatch` op "hook", which runs new code at an address of the game's. */

import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { instrumentationOf } from "../../engine/emulator/instrumented-core.ts";
import { withEdits } from "../../engine/journal/differences.ts";
import { describeMaker, requireOwn } from "../../engine/storage/actor.ts";
import type { Claim } from "../../engine/storage/records.ts";
import { Logged } from "../../formats/code-log/code-log.ts";
import type { Decoded } from "../../formats/instructions/instruction.ts";
import { describeLabels, GameAssembler, type SourceRequest, sourceOf } from "../patching/assembling.ts";
import { bytesIn, overlaps, withoutHooks } from "../patching/claims.ts";
import type { CopyState } from "../patching/edit-history.ts";
import { type FreeSpace, freeRuns } from "../patching/free-space.ts";
import { type RomPlaceRequest, RomPlaces } from "../patching/places.ts";
import { WorkingCopy } from "../patching/working-copy.ts";
import { Banks } from "./banks.ts";
import type { NewCode } from "./body.ts";
import { changedRegisters } from "./changed-registers.ts";
import { NoSpace, nearestSite, type Plan, planHook, type Space, siteAt } from "./plan.ts";
import { fallsThrough, type Game, isCall, type Site } from "./site.ts";
import { Obstacle } from "./trampoline.ts";

interface HookRequest extends RomPlaceRequest, SourceRequest {
  save?: boolean;
  force?: boolean;
  space?: number;
  timeBudget?: number;
}

/** A ROM grows by this much at least, so that the next hooks need no restart. */
const GROWTH = 0x10000;
/** A game that has read this share of its ROM has been adding it up. */
const CHECKSUM_SHARE = 0.9;
const MOST_CHOSEN = 0x10000;

/** The end of megabytes of padding may be out of a short jump's reach, while its start is not. */
const withNearPart = (run: Space): Space[] =>
  run.length > GROWTH ? [{ offset: run.offset, length: GROWTH }, run] : [run];

/** The space that the caller names reaches up to the first byte that is known to be used. */
function chosenSpace({ isUsed }: FreeSpace, { bytes, claims }: CopyState, offset: number): Space {
  const isTaken = (at: number) =>
    isUsed(at) || claims.some((claim) => overlaps(claim, { offset: at, length: 1 }));
  if (offset > bytes.length)
    throw new CallError(
      `"space" is past the end of the ROM, which has ${formatAddress(bytes.length)} bytes.`,
    );
  let length = 0;
  while (length < MOST_CHOSEN && !isTaken(offset + length)) length++;
  return { offset, length, fromStart: true };
}

function noSpace(
  game: Game,
  site: Site,
  free: FreeSpace,
  needed: number,
  chosen: Space | undefined,
): CallError {
  if (chosen) {
    const why =
      chosen.length < needed
        ? `the game uses the byte at ${formatAddress(chosen.offset + chosen.length)}`
        : "they are not all sure to be mapped and in reach when that address runs";
    return new CallError(
      `The hook needs ${needed} bytes from "space" ${formatAddress(chosen.offset)}, but ${why}.`,
      409,
    );
  }
  const doubtful = free.runs.find(
    ({ offset, length }) => length >= needed && game.banks.addressWith(site, offset) !== undefined,
  );
  const advice = doubtful
    ? `The ${doubtful.length} bytes at offset ${formatAddress(doubtful.offset)} may be unused. If you know that some are, give their offset as "space".`
    : 'Shorten the code, or give the offset of bytes that you know to be unused as "space".';
  const reason = `The hook needs ${needed} bytes that are mapped whenever ${formatAddress(site.address)} runs, and none are known to be safe.`;
  return new CallError([reason, ...free.notes, advice].join(" "), 409);
}

function planOrExplain(
  game: Game,
  site: Site,
  code: NewCode,
  free: FreeSpace,
  choices: Space[][],
  chosen?: Space,
): Plan {
  try {
    return planHook(game, site, code, choices);
  } catch (error) {
    if (error instanceof NoSpace) throw noSpace(game, site, free, error.needed, chosen);
    if (!(error instanceof Obstacle)) throw error;
    const nearest = nearestSite(game, site, code, choices);
    const [address, offset] = [nearest?.address, nearest?.offset].map(
      (at) => at !== undefined && formatAddress(at),
    );
    const advice = nearest
      ? ` The nearest address that works is ${address} (offset ${offset}).`
      : " None nearby works either.";
    throw new CallError(
      `There can be no hook at ${formatAddress(site.address)}: ${error.message}.${advice}`,
      409,
      nearest && { nearest: { address, offset } },
    );
  }
}

/** The jump, and NOPs for the rest of the displaced instructions so that a listing stays in step. */
function jumpBytes({ assembler }: Game, { site, jump, displaced, address }: Plan): Uint8Array {
  const last = displaced.at(-1) as Decoded;
  const nop = assembler.assemble("nop", site.address, site.mode).bytes;
  const bytes = Uint8Array.from(
    { length: last.pc + last.length - site.address },
    (_, at) => nop[at % nop.length] as number,
  );
  bytes.set(assembler.assemble(jump.source(address).join("\n"), site.address, site.mode).bytes);
  return bytes;
}

function notesOnCode(
  { site: { trampoline }, body: { newLines, notes } }: Plan,
  changes: string[],
  save: boolean,
): string[] {
  const last = newLines.at(-1);
  const leaves = newLines.find((line) => line.flow === "return");
  return [
    changes.length > 0 &&
      `The game goes on with what the new code leaves in ${changes.join(", ")}. If that is not meant, hook again with "save": true.`,
    !save && newLines.some(isCall) && '"changes" leaves out whatever the routines that it calls change.',
    leaves &&
      save &&
      `"${leaves.text}" must not leave the new code while the saved registers are on the stack. Jump to a label on the last line instead.`,
    !save &&
      last &&
      last.flow !== "invalid" &&
      !fallsThrough(trampoline, last) &&
      `The new code ends with "${last.text}", so from there the displaced instructions do not run. A hook needs no return of its own.`,
    newLines.some((line, at) => line.flow === "branch" && newLines[at + 1]?.flow === "invalid") &&
      "Data follows a branch in the new code, so that branch must always be taken.",
    ...notes,
  ].filter((note) => typeof note === "string");
}

/** Returns who made the hook that a new one would replace. */
function checkReplaceable(context: MachineContext, earlier: Claim[], force: boolean | undefined) {
  const by = earlier[0]?.hook?.by;
  if (by === undefined) return undefined;
  requireOwn(context, by, "The hook at that address");
  const maker = describeMaker(by, context.session);
  if (by === context.session || force) return maker;
  throw new CallError(
    `That address has a hook that ${maker} made. Hook another instruction, or give "force": true to replace it.`,
    409,
  );
}

export async function hook(context: MachineContext, args: HookRequest) {
  const { timeline, files } = context;
  const { platform } = timeline.emulator;
  const code = { source: await sourceOf(files, args), save: args.save ?? false };
  const copy = await WorkingCopy.open(timeline);
  const { layout } = copy;
  const places = new RomPlaces(copy);
  const asked = places.require(args);
  // The address of a Thumb routine is one more than that of its code.
  const isOdd = (await instrumentationOf(platform)).instructionSet === "arm" && asked.offset % 2 === 1;
  if (isOdd) Object.assign(asked, { offset: asked.offset - 1, address: asked.address && asked.address - 1 });
  const earlier = copy.claims.filter(({ hook }) => hook?.offset === asked.offset);
  const maker = checkReplaceable(context, earlier, args.force);
  const state = withoutHooks(copy, earlier, copy.base.bytes);
  const free = await freeRuns(context, copy, { state, timeBudget: args.timeBudget });
  const { program, log, runs, isComplete } = free;
  if (!isComplete) throw new CallError(free.notes.join(" "), 409);

  const assembler = await GameAssembler.open(timeline, program);
  const chosen = args.space === undefined ? undefined : chosenSpace(free, state, args.space);
  const isLoaded = platform.addressMap(state.bytes).runsFromRam === true;
  const longer = layout.grown?.(state.bytes, GROWTH);
  const map = platform.addressMap(longer ?? state.bytes);
  const codeLayout = layout.code(state.bytes);
  const readBytes = log.flags.reduce((count, flags) => count + Number((flags & Logged.DATA) !== 0), 0);
  const game: Game = {
    assembler,
    log,
    claims: state.claims,
    banks: new Banks(map, { ...codeLayout, ...codeLayout.ifSwitched }, log, timeline.emulator.bus),
    readsItself: !isLoaded && readBytes > CHECKSUM_SHARE * copy.base.bytes.length,
  };
  const place = assembler.placeOf(asked.offset, asked.address);
  if (!isLoaded && !map.isRom(place.address))
    throw new CallError(
      `That code is copied to RAM and runs at ${formatAddress(place.address)}, where a jump to the ROM may not be safe. Hook the code that calls it, or change it with op "write".`,
      409,
    );
  const added = longer && {
    offset: state.bytes.length,
    length: longer.length - state.bytes.length,
    fromStart: true,
  };
  const rated = (level: string) =>
    runs.filter(({ confidence }) => confidence === level).flatMap(withNearPart);
  const choices = chosen ? [[chosen]] : [rated("high"), added ? [added] : [], rated("medium")];
  const plan = planOrExplain(game, siteAt(game, place, args.mode), code, free, choices, chosen);

  const { site, body, displaced, offset, address } = plan;
  const jump = jumpBytes(game, plan);
  const extent = { offset: site.offset, length: jump.length };
  const claim: Claim = {
    offset,
    length: body.bytes.length,
    hook: {
      ...extent,
      address: site.address,
      space: address,
      jump,
      displaced: bytesIn(state.bytes, extent).slice(),
      moves: body.moves,
      returns: body.lines.filter(isCall).map(({ pc, length }) => pc + length),
      by: context.session,
    },
  };
  const grows = offset + claim.length > state.bytes.length;
  const edited = withEdits(grows && longer ? longer : state.bytes, [
    { offset, bytes: body.bytes },
    { offset: site.offset, bytes: jump },
  ]);
  const { notes, ...result } = await copy.replace(context, edited, {
    label: `hook at ${places.name(site.offset, site.address)}`,
    claims: [...state.claims, claim],
  });
  const changes = code.save ? [] : changedRegisters(site.trampoline, body.newLines);
  const run = runs.find((one) => overlaps(one, claim));
  return {
    ...places.describe(site.offset, site.address),
    length: jump.length,
    mode: assembler.modeFlags.length > 0 ? site.mode : undefined,
    displaced: assembler.listing(displaced),
    code: {
      ...places.describe(offset, address),
      symbol: undefined,
      length: claim.length,
      confidence: run?.confidence,
    },
    listing: assembler.listing(body.lines),
    labels: describeLabels(body.labels),
    changes,
    ...result,
    notes: [
      maker &&
        `This replaces the hook that ${maker} made at that address. To run both, give both in one source.`,
      grows && `The ROM has grown to ${edited.length} bytes.`,
      program.kindAt(site.offset) !== "ran" && "Play has not run that instruction yet.",
      run?.confidence === "medium" &&
        "The space is a gap between the game's own parts, so play on to check that nothing needed it.",
      game.readsItself &&
        'The game reads all of its ROM as it starts. Op "boot" corrects the header\'s checksum, but no other.',
      ...notesOnCode(plan, changes, code.save),
      ...notes,
    ].filter((note) => typeof note === "string"),
  };
}
