/**
 * Proves a pointer to data by replay. It is made to point a little further on, and is the real one if the game then
 * reads from there instead.
 */

import { AddressFilter } from "../../cores/instrumentation/address-filter.ts";
import { combine } from "../../cores/instrumentation/combine-watchers.ts";
import { type Pointer, pointedAt, surestFirst, verdict } from "./pointer.ts";
import type { Rehearsal } from "./rehearsal.ts";
import type { Survey } from "./survey.ts";

const MOST_TRIALS = 16;
/** A pointer is tried at this many of the frames in which its target was read, since a table is read for others too. */
const MOST_USES = 6;

/** A pointer was fetched in frame `from`, and its target was read through it in frame `at`. */
export interface Use {
  from: number;
  at: number;
}

export interface Tried extends Pointer {
  use?: Use;
}

/** How often a target's first byte, and the one that a trial points at, were read in a frame. */
type Reads = [first: number, further: number];

function wasFetched({ program, log }: Survey, { parts, offset, instruction }: Pointer): boolean {
  if (parts.length === 0) return false;
  return instruction === undefined ? (log.flags[offset] ?? 0) !== 0 : program.kindAt(instruction) === "ran";
}

/** Plays the run to see when each pointer is fetched and each target is read, until each has `enough` uses. */
async function observe(rehearsal: Rehearsal, survey: Survey, pointers: Pointer[], enough: number) {
  const { code } = rehearsal.debug;
  const step = survey.style.alignment;
  const targets = new Set(pointers.map(({ target }) => target));
  const reads = new Map<string, number>();
  const fetchedAt = new Map<Pointer, number>();
  const uses = new Map(pointers.map((pointer): [Pointer, Use[]] => [pointer, []]));
  const onRead = (offset: number) => {
    const { frame } = rehearsal;
    reads.set(`${frame} ${offset}`, (reads.get(`${frame} ${offset}`) ?? 0) + 1);
    for (const [pointer, own] of uses) {
      if (pointer.instruction === undefined && pointer.offset === offset) fetchedAt.set(pointer, frame);
      const from = fetchedAt.get(pointer);
      if (
        pointer.target !== offset ||
        from === undefined ||
        own.length === MOST_USES ||
        own.at(-1)?.at === frame
      )
        continue;
      own.push({ from, at: frame });
    }
  };
  const inCode = pointers.flatMap((pointer) => {
    const line =
      pointer.instruction === undefined ? undefined : survey.program.instructionAt(pointer.instruction);
    return line ? [{ pointer, pc: line.pc }] : [];
  });
  const watched = new Set(
    [...targets]
      .flatMap((target) => [target, target + step])
      .concat(pointers.flatMap(({ instruction, offset }) => (instruction === undefined ? offset : []))),
  );
  const watcher = combine(
    rehearsal.reading(
      [...watched].filter((offset) => offset < rehearsal.romLength).map((offset) => ({ offset, length: 1 })),
      onRead,
    ),
    {
      pcs: AddressFilter.of(inCode.map(({ pc }) => ({ interval: [pc & 0x7fff, pc & 0x7fff], mask: 0x7fff }))),
      instruction(cpu) {
        const { romOffset } = code.running(cpu);
        for (const { pointer, pc } of inCode)
          if (romOffset === undefined ? cpu.pc === pc : romOffset === pointer.instruction)
            fetchedAt.set(pointer, rehearsal.frame);
      },
    },
  );
  const isDone = () => [...uses.values()].every(({ length }) => length >= enough);
  await rehearsal.aside(() => rehearsal.runTo(rehearsal.end, watcher, isDone));
  const readsOf = (target: number, frame: number): Reads => [
    reads.get(`${frame} ${target}`) ?? 0,
    reads.get(`${frame} ${target + step}`) ?? 0,
  ];
  return { uses, readsOf, isCutShort: isDone() };
}

/** The edits that make a pointer point one step further on, if the running core can be given them. */
function trialEdits(rehearsal: Rehearsal, survey: Survey, pointer: Pointer) {
  const step = survey.style.alignment;
  const edits = pointedAt(pointer, pointer.address + step, survey.isBigEndian);
  return edits && pointer.target + step < rehearsal.romLength && rehearsal.canEdit(edits) ? edits : undefined;
}

async function tryPointer(rehearsal: Rehearsal, survey: Survey, pointer: Pointer, use: Use, before: Reads) {
  const { target } = pointer;
  const step = survey.style.alignment;
  const edits = trialEdits(rehearsal, survey, pointer);
  if (!edits) return undefined;
  const reads: Reads = [0, 0];
  await rehearsal.aside(async () => {
    await rehearsal.edit(edits);
    await rehearsal.runTo(use.at);
    const extents = [target, target + step].map((offset) => ({ offset, length: 1 }));
    await rehearsal.runTo(
      use.at + 1,
      rehearsal.reading(extents, (offset) => reads[offset === target ? 0 : 1]++),
    );
  });
  // A game that the edit has only derailed reads neither byte.
  return rehearsal.isOver ? undefined : reads[0] < before[0] && reads[1] >= Math.max(1, before[1]);
}

/** Returns the pointers with what the replays showed. The rehearsal must be at power-on, and is left there. */
export async function confirm(rehearsal: Rehearsal, survey: Survey, pointers: Pointer[]): Promise<Tried[]> {
  const tried = pointers
    .filter((pointer) => wasFetched(survey, pointer) && trialEdits(rehearsal, survey, pointer))
    .sort((a, b) => Number(a.confidence === "chance") - Number(b.confidence === "chance"))
    .slice(0, MOST_TRIALS);
  if (tried.length === 0) return pointers;
  const outcomes = new Map<Pointer, Use | false>();
  // The first use mostly settles it, which saves the rest of the run.
  for (const enough of [1, MOST_USES]) {
    const open = tried.filter((pointer) => !outcomes.get(pointer));
    if (open.length === 0) break;
    const { uses, readsOf, isCutShort } = await observe(rehearsal, survey, open, enough);
    const trials = [...uses]
      .flatMap(([pointer, own]) => own.map((use) => ({ pointer, use })))
      .sort((a, b) => a.use.from - b.use.from);
    await rehearsal.aside(async () => {
      for (const { pointer, use } of trials) {
        if (outcomes.get(pointer)) continue;
        await rehearsal.runTo(use.from);
        const isReal = await tryPointer(rehearsal, survey, pointer, use, readsOf(pointer.target, use.at));
        if (isReal !== undefined) outcomes.set(pointer, isReal && use);
      }
    });
    if (!isCutShort) break;
  }
  const judged = (pointer: Pointer): Tried => {
    const use = outcomes.get(pointer);
    if (use)
      return {
        ...pointer,
        use,
        ...verdict("sure", `Changing it changed where the game read in frame ${use.at + 1}.`),
      };
    if (use === undefined) return pointer;
    const confidence = pointer.confidence === "likely" ? "possible" : "chance";
    return {
      ...pointer,
      ...verdict(confidence, `${pointer.evidence} But changing it did not change where the game read.`),
    };
  };
  return pointers.map(judged).sort(surestFirst);
}
