/**
 * A byte that was only moved must equal its source. Checking that keeps a write that the debugger does not see, such as
 * a coprocessor's, from giving a wrong origin.
 */

import type { Region } from "../../base/memory/map.ts";
import type { DataPaths } from "../../platforms/contract/data-paths.ts";
import { blindSpots } from "../debugger/blind-spots.ts";
import type { Debugger } from "../debugger/debugger.ts";
import { type Cells, FILE, FIRMWARE, isInMemory } from "./cells.ts";
import { askedBy, type End, Role } from "./threads.ts";

interface Machine {
  debug: Debugger;
  cells: Cells;
  paths: DataPaths;
}

/** Some cores fill memory in their first frames. */
const SETTING_UP_FRAMES = 2;

function regionsOf(cells: Cells, { cell, thread }: End): Region[] {
  const regions = [cells.regionAt(cell)];
  for (let hop = thread.hops; hop; hop = hop.next) regions.push(cells.regionAt(hop.to ?? 0));
  return regions.filter((region) => region !== undefined);
}

/** A program that the core itself put in RAM is in the file. */
function inFileIfLoaded({ debug, cells, paths }: Machine, end: End): End {
  const { core, rom } = debug.timeline.emulator;
  const byte = end.kind === "powerOn" ? cells.byteOf(end.cell) : undefined;
  const offset = byte && paths.loadedFrom?.(core, rom, { region: byte.region.name, offset: byte.offset });
  return offset === undefined ? end : { ...end, kind: "file", what: undefined, cell: FILE + offset };
}

/** Gives the values that each copy's source may have had. An edit of the ROM may have come before the copy or after it. */
async function sourceValues(
  { debug, cells }: Machine,
  copies: End[],
): Promise<Map<End, (number | undefined)[]>> {
  const { timeline, here } = debug;
  const { emulator } = timeline;
  const inRom = copies.filter(({ cell }) => cell >= FIRMWARE);
  const values = new Map(inRom.map((end) => [end, [cells.valueOf(end.cell), emulator.rom[end.cell - FILE]]]));
  const atStart = copies.filter(({ kind, cell }) => kind === "powerOn" && isInMemory(cell));
  if (atStart.length === 0 || debug.stopped) return values;
  const { branch } = timeline.journal.position;
  await timeline.temporarily(async () => {
    for (let frame = 0; frame <= Math.min(SETTING_UP_FRAMES, here.frame); frame++) {
      await timeline.seek(timeline.journal.positionAt(branch, frame));
      cells.remap(emulator.bus);
      for (const end of atStart) values.set(end, [...(values.get(end) ?? []), cells.valueOf(end.cell)]);
    }
  });
  emulator.debug.show(timeline.journal.position);
  cells.remap(emulator.bus);
  return values;
}

/** `values` has the bytes that were asked about, for each part. */
export async function checkedEnds(
  machine: Machine,
  given: End[],
  values: (number | undefined)[][],
): Promise<End[]> {
  const { debug, cells, paths } = machine;
  const memories = debug.timeline.emulator.bus.regions.filter(({ kind }) => kind !== "rom");
  const unseen = new Set<unknown>(
    memories.filter((region) => unseenIn(debug, region).length > 0).map(({ name }) => name),
  );
  const ends = given.map((end) => inFileIfLoaded(machine, end));
  const sources = await sourceValues(
    machine,
    ends.filter(({ thread }) => thread.role === Role.COPY),
  );
  return ends.map((end) => {
    const { thread, cell, frame } = end;
    if (end.kind === "powerOn" && unseen.has(cells.regionAt(cell)?.name))
      return { kind: "unexplained", cell, thread, frame };
    const possible = sources.get(end);
    if (!possible || askedBy([end]).every((byte) => possible.includes(values[thread.part]?.[byte])))
      return end;
    const regions = thread.hops ? regionsOf(cells, end) : [];
    // A narrow memory can only lose bits, but a core may keep a register in any form.
    const hasLostBits =
      regions.some(({ name }) => paths.narrowRegions.includes(name)) &&
      askedBy([end]).every((byte) =>
        possible.some((source = 0) => ((values[thread.part]?.[byte] ?? 0) & ~source) === 0),
      );
    if (!thread.isExact || hasLostBits || regions.some(({ kind }) => kind === "registers"))
      return { ...end, thread: { ...thread, role: Role.COMPUTED } };
    return { kind: "unexplained", cell, thread, frame };
  });
}

function unseenIn(debug: Debugger, { name }: Region): string[] {
  return blindSpots(debug, { on: "write", place: { region: name, offset: 0 }, length: 1 }, true);
}

/** Warns of the memory on the way that something writes unseen. */
export function unseenOnTheWay(debug: Debugger, cells: Cells, ends: End[]): Set<string> {
  const regions = new Set(ends.flatMap((end) => regionsOf(cells, end)));
  return new Set([...regions].flatMap((region) => unseenIn(debug, region)));
}
