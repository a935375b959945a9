/** The op `origin` of the `watch` tool. */

import { notesIfAny } from "../../base/calls/notes.ts";
import { type PageRequest, pageOf } from "../../base/calls/paging.ts";
import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import { spansAt } from "../../base/memory/areas.ts";
import type { Span } from "../../base/memory/bus.ts";
import type { DataPaths, PixelPart } from "../../platforms/contract/data-paths.ts";
import type { Debugger } from "../debugger/debugger.ts";
import type { DebugContext } from "../debugger/debugging.ts";
import { type PlaceRequest, placeFields, watchedPlace } from "../memory/place.ts";
import { atPixel } from "./at-pixel.ts";
import { Cells } from "./cells.ts";
import { checkedEnds, unseenOnTheWay } from "./checks.ts";
import { findingsOf } from "./findings.ts";
import { followBack } from "./follow.ts";
import { Report } from "./report.ts";
import { Slice } from "./slice.ts";
import { threadTo } from "./threads.ts";

type OriginRequest = PlaceRequest & PageRequest & { at?: number[]; maxFrames: number };

/** Some bytes that are asked about. A pixel has several such parts. */
interface Part {
  name?: PixelPart["part"];
  places: Pick<PixelPart, "region" | "offset" | "length">[];
}

const MOST_OTHERS = 8;

/** Makes a slice that wants the parts' bytes, and lists the values that they have now. */
function startSlice(debug: Debugger, paths: DataPaths, parts: Part[]) {
  const { emulator } = debug.timeline;
  const { bus } = emulator;
  const { core } = emulator.debug.shown;
  const isView = ({ region, offset }: Part["places"][0]) =>
    paths.pointerTo?.(core, { region, offset }) !== undefined;
  const spans: Span[] = parts.flatMap(({ places }) =>
    places
      .filter((place) => !isView(place))
      .map(({ region, offset, length }) => bus.spanIn(region, offset, length)),
  );
  const cells = new Cells(emulator, spans);
  const slice = new Slice();
  const values = parts.map(({ places }, part) =>
    places
      .flatMap(({ region, offset, length }) =>
        Array.from({ length }, (_, at) => ({ region, offset: offset + at })),
      )
      .map((place, byte) => {
        const pointer = paths.pointerTo?.(core, place);
        const cell =
          pointer === undefined
            ? cells.inRegion(bus.region(place.region), place.offset)
            : cells.atPointer(pointer);
        slice.ask(cell, threadTo(part, byte), debug.here.frame);
        return cells.valueOf(cell);
      }),
  );
  return { cells, slice, values };
}

async function trace(debug: Debugger, paths: DataPaths, parts: Part[], args: OriginRequest) {
  const { cells, slice, values } = startSlice(debug, paths, parts);
  const earliest = Math.max(0, debug.here.frame - args.maxFrames);
  const { searchedTo, doubts } = await followBack(debug, cells, paths, slice, earliest);
  cells.remap(debug.timeline.emulator.bus);
  const report = new Report(debug, cells, paths);
  const ends = await checkedEnds({ debug, cells, paths }, slice.ends, values);
  const found = parts.map(({ name }, part) => ({
    name,
    ...findingsOf(ends.filter(({ thread }) => thread.part === part)),
  }));
  const others = found.flatMap(({ name, elsewhere }) => elsewhere.map((one) => ({ part: name, one })));
  const shownOthers = others.slice(0, MOST_OTHERS).map(({ part, one }) => ({ part, ...report.other(one) }));
  // Each part's first origin comes before any part's second, so that a page has them all.
  const origins = found
    .flatMap(({ name, inFile }) =>
      inFile.map((one, rank) => ({ rank, origin: { part: name, ...report.origin(one) } })),
    )
    .sort((a, b) => Math.sign(a.rank) - Math.sign(b.rank))
    .map(({ origin }) => origin);
  const { items, position } = pageOf(origins, args, JSON.stringify(shownOthers).length);
  return {
    ...position,
    origins: items,
    others: others.length > 0 ? shownOthers : undefined,
    searchedTo,
    notes: [
      ...unseenOnTheWay(debug, cells, ends),
      ...[...doubts].map((what) => `A value on the way may have been set by ${what}.`),
      ...(others.length > MOST_OTHERS
        ? [`"others" has ${MOST_OTHERS} of ${others.length}. Ask about fewer bytes.`]
        : []),
    ],
  };
}

export async function origin(context: DebugContext, args: OriginRequest) {
  const { debug, timeline } = context;
  const { dataPaths: paths } = await timeline.emulator.platform.dataPaths();
  const isPlace = [args.address, args.region, args.offset, args.length].some((given) => given !== undefined);
  if (isPlace === (args.at !== undefined))
    throw new CallError('Give "address", or "region" and "offset", or else a pixel as "at": [x, y].');
  if (!args.at) {
    const { place, length } = watchedPlace(timeline, args);
    const places = spansAt(timeline.emulator.bus, place, length).map((span) => ({
      ...span,
      region: span.region.name,
    }));
    const { notes, ...traced } = await trace(debug, paths, [{ places }], args);
    return { ...placeFields(place), length, ...traced, notes: notesIfAny(notes) };
  }
  const [x = 0, y = 0] = args.at;
  return atPixel(context, paths, { x, y }, async ({ drawn, parts }, pixelNotes) => {
    const names = [...new Set(parts.map(({ part }) => part))];
    const asked = names.map((name) => ({ name, places: parts.filter(({ part }) => part === name) }));
    const { notes, ...traced } = await trace(debug, paths, asked, args);
    const places = parts.map(({ offset, ...part }) => ({ ...part, offset: formatAddress(offset) }));
    return { drawn, parts: places, ...traced, notes: notesIfAny([...pixelNotes, ...notes]) };
  });
}
