import { hex } from "@scure/base";
import type { ResultOf } from "../../base/calls/declare.ts";
import { type PageRequest, pageFrom } from "../../base/calls/paging.ts";
import { formatAddress } from "../../base/hex.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { countChanged, differences } from "../../engine/journal/differences.ts";
import { reportChecksums } from "../../engine/media/checksums.ts";
import { describeMaker } from "../../engine/storage/actor.ts";
import { type EditStep, workingCopies } from "../../engine/storage/records.ts";
import { hashesOf } from "./hashes.ts";
import { RomPlaces } from "./places.ts";
import { otherCopies } from "./stored-copies.ts";
import { WorkingCopy } from "./working-copy.ts";

const SHOWN_BYTES = 16;
const SHOWN_HOOKS = 24;
/** Changes this close together are listed as one, so that a word with one unchanged letter is not split. */
const CHANGE_GAP = 2;
/** The characters that are left for the rest of the result, beside the changes. */
const RESERVED_CHARACTERS = 1500;

/** What `romPatch` op "info" answers. */
export async function overviewOf({ timeline, session }: MachineContext, page: PageRequest) {
  const copy = await WorkingCopy.open(timeline);
  const { bytes, base, layout } = copy;
  const places = new RomPlaces(copy);
  const changes = differences(base.bytes, bytes, CHANGE_GAP);
  const take = (skip: number, limit: number) =>
    changes.slice(skip, skip + limit).map(({ offset, length }) => {
      const shown = (rom: Uint8Array) =>
        hex.encode(rom.subarray(offset, offset + Math.min(length, SHOWN_BYTES)));
      return { ...places.describe(offset), length, hex: shown(bytes), was: shown(base.bytes) };
    });
  const { items, position } = pageFrom(changes.length, take, page, RESERVED_CHARACTERS);
  const parts = Object.entries(layout.parts?.(bytes) ?? {}).filter(([, { length }]) => length > 0);
  const hooks = copy.claims.flatMap(({ hook }) => (hook ? places.name(hook.offset, hook.address) : []));
  const others = await otherCopies(timeline.run);
  const { undo = [], redo = [] } = (await workingCopies.get(timeline.run.id))?.history ?? {};
  const describeStep = (step: EditStep | undefined) =>
    step && { edit: step.label, by: describeMaker(step.by, session) };
  return {
    title: timeline.run.title,
    size: bytes.length,
    header: layout.facts(bytes),
    parts:
      parts.length > 0
        ? parts.map(([name, { offset, length }]) => ({ name, offset: formatAddress(offset), length }))
        : undefined,
    tileFormat: copy.tileFormat,
    packedFormats: layout.compressions?.map(({ name }) => name),
    checksums: reportChecksums(layout, bytes),
    base: { ...hashesOf(base.bytes), file: base.file },
    changed: countChanged(base.bytes, bytes),
    ...position,
    changes: items,
    hooks: hooks.length > 0 ? hooks.slice(-SHOWN_HOOKS) : undefined,
    history:
      undo.length + redo.length > 0
        ? { undo: describeStep(undo.at(-1)), redo: describeStep(redo.at(-1)) }
        : undefined,
    otherCopies: others.length > 0 ? others : undefined,
    ...copy.liveness(),
  };
}

export type RomOverview = ResultOf<typeof overviewOf>;
