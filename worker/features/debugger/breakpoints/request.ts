/** Turns the arguments of `breakpoint` `add` into the record that is stored. */

import { CallError, unlessRefused } from "../../../base/errors.ts";
import { parseNumber, splitAddress } from "../../../base/expressions/address.ts";
import { splitFileAndLine } from "../../../base/protocol/code-location.ts";
import type { Breakpoint } from "../../../engine/storage/records.ts";
import type { Timeline } from "../../../engine/timeline/timeline.ts";
import { type PlaceRequest, watchedPlace } from "../../memory/place.ts";
import { functionPlaces } from "./bind.ts";
import { lineToFollow } from "./follow-line.ts";

export type AddRequest = PlaceRequest & Partial<Pick<Breakpoint, "on" | "condition" | "log">>;

/** `bind` fills this in, for a breakpoint that follows a line or a name. */
const NOT_YET_FOUND = { place: { address: 0 }, length: 1 };

function defaultTrigger(timeline: Timeline, args: AddRequest, name: string | undefined): Breakpoint["on"] {
  const { symbols, emulator } = timeline;
  if (name !== undefined && functionPlaces(timeline, name).length > 0) return "pc";
  const { place } = watchedPlace(timeline, args);
  const label = name === undefined ? undefined : symbols.get(name);
  const isCode = label
    ? symbols.scopeOn(timeline).meaningOf(label) === "code"
    : "address" in place && emulator.bus.find(place.address)?.region.name === "rom";
  if (isCode) return "pc";
  if (args.log !== undefined) return "write";
  throw new CallError('Give "on": "write", "read" or "pc". It can be left out only for code, or with "log".');
}

export function breakpointFor(timeline: Timeline, args: AddRequest): Omit<Breakpoint, "id"> {
  const { address, length, condition, log } = args;
  const isAlone = args.region === undefined && args.offset === undefined;
  const line = isAlone ? splitFileAndLine(address) : undefined;
  if (line) {
    if ((args.on ?? "pc") !== "pc" || length !== undefined)
      throw new CallError(
        'A breakpoint on a line stops when that line runs, so leave out "on" and "length".',
      );
    const follows = lineToFollow(
      timeline.symbols.source,
      timeline.run.sha1,
      timeline.symbols.source.codeFrom(line.file, line.line),
    );
    return { on: "pc", follows, ...NOT_YET_FOUND, condition, log };
  }
  const base =
    isAlone && typeof address === "string" ? unlessRefused(() => splitAddress(address).name) : undefined;
  const name = base !== undefined && parseNumber(base) === undefined ? base : undefined;
  const on = args.on ?? defaultTrigger(timeline, args, name);
  const follows = { kind: "name", address: String(address), length } as const;
  if (name !== undefined && on === "pc") return { on, follows, ...NOT_YET_FOUND, condition, log };
  const [found, reads] = timeline.emulator.bus.recordReads(() => watchedPlace(timeline, args, on === "pc"));
  // An address such as "p->next" means where that is now, and must not move when the pointer does.
  return {
    on,
    follows: name !== undefined && reads.length === 0 ? follows : undefined,
    ...found,
    condition,
    log,
  };
}
