import { notesIfAny } from "../../base/calls/notes.ts";
import { type PageRequest, pageOf } from "../../base/calls/paging.ts";
import { hexDigits } from "../../base/hex.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { totalLength } from "../../engine/journal/differences.ts";
import { freeRuns } from "./free-space.ts";
import { RomPlaces } from "./places.ts";
import { WorkingCopy } from "./working-copy.ts";

const [DEFAULT_LENGTH, DEFAULT_LIMIT] = [16, 20];
/** The characters that are left for the rest of the result, beside the runs. */
const RESERVED_CHARACTERS = 1500;

/** What `romPatch` op "free" answers. */
export async function free(
  context: MachineContext,
  args: PageRequest & { length?: number; bank?: number; timeBudget?: number },
) {
  const { length = DEFAULT_LENGTH, bank, timeBudget, limit = DEFAULT_LIMIT } = args;
  const copy = await WorkingCopy.open(context.timeline);
  const places = new RomPlaces(copy);
  const map = context.timeline.emulator.platform.addressMap(copy.bytes);
  const bankAt = (offset: number) =>
    map.bankOf(offset) ?? (Number.isFinite(map.bankSize) ? Math.floor(offset / map.bankSize) : 0);
  const wanted = bank === undefined ? undefined : bankAt(places.startOfBank(bank));
  const { runs, isComplete, notes, program } = await freeRuns(context, copy, { timeBudget });
  const inBank = runs.filter(({ offset }) => wanted === undefined || bankAt(offset) === wanted);
  const found = inBank.filter((run) => run.length >= length);
  const rows = found.map(({ offset, length, fill, confidence }) => {
    const seenAt = program.addressOf(offset);
    const place = places.describe(offset, seenAt);
    const bank = map.bankOf(offset, seenAt) ?? 0;
    return {
      offset: place.offset,
      address: place.address,
      bank,
      length,
      fill: hexDigits(fill).toLowerCase(),
      confidence,
    };
  });
  const { items, position } = pageOf(rows, { ...args, limit }, RESERVED_CHARACTERS);
  const longest = inBank.reduce((most, run) => Math.max(most, run.length), 0);
  const hasAddresses = map.addressOf(map.end - 1) !== undefined;
  const nothing = hasAddresses
    ? `No run has ${length} bytes.${longest > 0 ? ` The longest has ${longest}.` : ""}`
    : "This file is not on the CPU's bus, so what the game uses of it cannot be told.";
  const canGrow = copy.layout.grown?.(copy.bytes, length) !== undefined;
  return {
    runs: items,
    ...position,
    safeBytes: totalLength(found.filter(({ confidence }) => confidence !== "low")),
    isComplete,
    notes: notesIfAny([
      found.length === 0 && nothing,
      found.length === 0 && canGrow && "This ROM can grow: write at its end.",
      ...notes,
    ]),
  };
}
