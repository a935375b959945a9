/** Finds the instruction behind a candidate's change. */

import { unlessRefused } from "../../base/errors.ts";
import { Accesses } from "../debugger/accesses.ts";
import type { Debugger } from "../debugger/debugger.ts";
import { lastWrite } from "../debugger/last-write.ts";
import { bytesFor, lengthOf, offsetsOf, type Reading } from "./encodings.ts";
import type { Ranked } from "./rank.ts";
import type { Change } from "./replay.ts";

const WIDEST_STORE = 4;

/** The lowest byte of a reading that a change altered. */
function changedByte(reading: Reading, { before, value }: Change): number {
  const [old, now] = [bytesFor(reading, before), bytesFor(reading, value)];
  const rank = now?.findIndex((byte, at) => byte !== old?.[at]) ?? 0;
  return offsetsOf(reading)[Math.max(0, rank)] as number;
}

/** Returns the reading that has just the bytes which one instruction stored, if that is wider than a byte. */
async function readingOfStore(debug: Debugger, { region, reading, alternatives }: Ranked, change: Change) {
  const { bus } = debug.timeline.emulator;
  const at = changedByte(reading, change);
  const start = at - (at % WIDEST_STORE);
  const offset = Math.max(0, start - WIDEST_STORE);
  const length = Math.min(3 * WIDEST_STORE, bus.region(region).bytes.length - offset);
  const isNative = ({ encoding }: Reading) =>
    encoding.format !== "digits" && encoding.isHighFirst === (bus.endian === "big");
  const wide = [reading, ...alternatives].filter((one) => one.encoding.size > 1 && isNative(one));
  let stored: Reading | undefined;
  const accesses = unlessRefused(
    () =>
      new Accesses(debug, [{ on: "write", place: { region, offset }, length }], ({ reached, via }) => {
        const first = offset + reached.first.offset;
        if (via === undefined && at >= first && at < first + reached.length)
          stored = wide.find((one) => one.offset === first && one.encoding.size === reached.length);
      }),
  );
  // A frame's last access is reported as the next frame starts.
  if (accesses && wide.length > 0) await debug.replayFrames(accesses.watcher, change.frame - 1, change.frame);
  return stored;
}

/** The machine must stand at the change's frame. The reading is the widest that the game treats as one number. */
export async function findWriter(debug: Debugger, candidate: Ranked, change: Change) {
  const readings = [
    candidate.reading,
    candidate.trial?.carriesInto,
    await readingOfStore(debug, candidate, change),
  ];
  const reading = readings.reduce<Reading>(
    (widest, one) =>
      one &&
      one.encoding.size >= widest.encoding.size &&
      (one.encoding.size > widest.encoding.size || widest === candidate.reading)
        ? one
        : widest,
    candidate.reading,
  );
  const isWhole = lengthOf(reading.encoding) <= WIDEST_STORE && reading.encoding.stride === 1;
  const offset = isWhole ? reading.offset : changedByte(reading, change);
  const place = { region: candidate.region, offset };
  const { write, setBy } = await lastWrite(debug, place, isWhole ? reading.encoding.size : 1, {
    maxFrames: 2,
    changesOnly: true,
  });
  return { reading, writer: write, setBy };
}
