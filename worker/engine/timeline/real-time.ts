/**
 * A machine's clock counts emulated time, so that replays are exact. For a person, a `clock` event ties it to a real
 * moment, and later ones move it on by the time that has passed without frames.
 */
import { batteryOf } from "../../platforms/contract/battery.ts";
import type { Recorder } from "./recorder.ts";

const MINUTE_MS = 60_000;

function clockKindOf({ emulator: { platform, core, rom } }: Recorder) {
  return batteryOf(platform).clockKind?.(core, rom);
}

/** The real moment that the machine's clock stands for. Undefined with no cartridge clock, or before a person has played. */
export function realTimeOf(timeline: Recorder): number | undefined {
  if (!clockKindOf(timeline)) return undefined;
  const { journal, run, emulator } = timeline;
  // An imported save brings a clock of its own, which owes nothing for the time before it came.
  const tie =
    journal.lastEvent(journal.position, ({ kind }) => kind === "clock" || kind === "battery") ?? run;
  if (!("clock" in tie) || tie.realTime === undefined) return undefined;
  return Math.round(tie.realTime + emulator.core.clock - tie.clock);
}

/** Moves a cartridge's clock on to the present, unless it is less than `toleranceMs` behind. It never goes back. */
export function followRealTime(timeline: Recorder, toleranceMs: number): void {
  const kind = clockKindOf(timeline);
  if (!kind) return;
  const [now, tied, { clock }] = [new Date(), realTimeOf(timeline), timeline.emulator.core];
  const realTime = now.getTime();
  // Cores run in UTC, and a calendar should show the person's own time of day.
  const localTime = realTime - now.getTimezoneOffset() * MINUTE_MS;
  const behind = kind === "calendar" ? localTime - clock : realTime - (tied ?? realTime);
  // A counter that fast-forward has put ahead is tied anew, so that the next absence counts in full.
  const drift = kind === "counter" ? Math.abs(behind) : behind;
  if (tied !== undefined && drift < toleranceMs) return;
  timeline.apply({ kind: "clock", clock: clock + Math.max(0, behind), realTime });
}
