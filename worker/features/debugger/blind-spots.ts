/** Notes for a result that may mislead, because the instrumentation misses some accesses to the watched place. */

import { notesIfAny } from "../../base/calls/notes.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Place } from "../../base/memory/areas.ts";
import type { Direction } from "../../cores/instrumentation/description.ts";
import type { Debugger } from "./debugger.ts";
import { type Located, locate } from "./watched-bytes.ts";

export interface Watched {
  on: Direction | "pc";
  place: Place;
  length: number;
}

/** A long range is checked only this far and at its last byte, which is enough to tell what memory it covers. */
const BYTES_CHECKED = 256;

function notesOnRom({ code }: Debugger, { on, place }: Watched, { found }: Located): string[] {
  if (found?.region.name !== "rom" || !("address" in place)) return [];
  const at = formatAddress(place.address);
  if (on === "write")
    return [
      `A mapper's register often answers over a range of addresses. Only those given from ${at} were watched.`,
    ];
  const { switchedOffsets, offsetOf, end } = code.addressMap;
  const isAmbiguous = offsetOf(place.address) === undefined && code.bankOf(end - 1) > 0;
  const hasOtherBanks = isAmbiguous || switchedOffsets?.(place.address) !== undefined;
  return on === "read" && hasOtherBanks
    ? [
        `${at} was watched in bank ${code.bankOf(found.offset)} alone. For another, give region "rom" and an offset.`,
      ]
    : [];
}

export function blindSpots(debug: Debugger, watched: Watched, hasFound: boolean): string[] {
  const { on, place, length } = watched;
  const offsets = [...Array(Math.min(length, BYTES_CHECKED)).keys(), length - 1];
  const bytes = offsets.map((offset) =>
    locate(debug, { on: on === "pc" ? "read" : on, place, length }, offset),
  );
  const { bus } = debug.timeline.emulator;
  const spots = (debug.tracer.instrumentation.blindSpots ?? []).filter(
    (spot) =>
      (spot.always || !hasFound) &&
      spot.on.includes(on) &&
      bytes.some(({ found, port }) => spot.covers({ region: found?.region, port }, bus)),
  );
  return [
    ...spots.map(({ note }) => note),
    ...(hasFound ? [] : notesOnRom(debug, watched, bytes[0] as Located)),
  ];
}

/** The notes for a result about which code ran. */
export function notesOnCode(debug: Debugger, ...more: (string | false)[]): string[] | undefined {
  const rom: Watched = { on: "pc", place: { region: "rom", offset: 0 }, length: 1 };
  return notesIfAny([...blindSpots(debug, rom, true), ...more]);
}
