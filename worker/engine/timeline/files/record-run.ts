import { holdsPosition } from "../../journal/check-journal.ts";
import type { Head, JournalEvent, Position } from "../../journal/journal.ts";
import type { Sample } from "../../storage/records.ts";
import { type Recording, straightHead } from "../recording.ts";
import { verdictOf, versionsPlayedOn } from "../replay-verdict.ts";
import { sketchOf } from "../rom-sketch.ts";
import { ramHash, sampleOf, sampleOfPng } from "../samples.ts";
import type { Timeline } from "../timeline.ts";

/** Each adds about 60 characters to a link. */
const MOST_SAMPLES = { FILE: 256, LINK: 4 } as const;

/** Picks samples evenly from the wanted positions, and ends with the present one if that is as it was played. */
function samplesOf(timeline: Timeline, most: number, isWanted: (position: Position) => boolean): Sample[] {
  const { run, thumbnails, journal, emulator, store } = timeline;
  const all = [...(run.samples ?? []), ...thumbnails.all]
    .filter(({ position }) => holdsPosition(journal, position) && isWanted(position))
    .sort((a, b) => a.position.frame - b.position.frame);
  const apart = Math.ceil(all.length / most);
  const samples = all
    .filter((_, at) => (all.length - 1 - at) % apart === 0)
    .flatMap((each) => ("png" in each ? (sampleOfPng(each) ?? []) : each));
  const { position } = journal;
  if (!isWanted(position) || position.instruction || verdictOf(store.replayCheck)) return samples;
  return [...samples, sampleOf(position, timeline.picture(), ramHash(emulator.bus))];
}

function assemble(
  timeline: Timeline,
  head: Head,
  events: JournalEvent[][],
  marks: Recording["marks"],
  samples: Sample[],
): Recording {
  const { run, store, journal } = timeline;
  const { title, platform, sha1, coreOptions, battery, clock } = run;
  const coreVersion = versionsPlayedOn(run.coreVersion, store.replayCheck, journal.head);
  const loaded = events
    .flat()
    .flatMap((event) => ("blob" in event ? [[event.blob, timeline.store.blob(event.blob)]] : []));
  return {
    ...{ title, platform, sha1, coreVersion, coreOptions, battery, clock, head, events, samples },
    sketch: sketchOf(timeline.emulator.rom),
    blobs: Object.fromEntries(loaded),
    marks: marks.map(({ name, position, note }) => ({ name, position, note })),
  };
}

export function wholeRun(timeline: Timeline): Recording {
  const { journal, marks } = timeline;
  const { head } = journal;
  return assemble(
    timeline,
    head,
    head.branches.map((_, branch) => [...journal.eventsOf(branch)]),
    marks.all,
    samplesOf(timeline, MOST_SAMPLES.FILE, () => true),
  );
}

/** Records only the way from power-on to a position, as one branch. */
export function wayTo(timeline: Timeline, target: Position): Recording {
  const { journal, marks } = timeline;
  const passed = marks.all.filter(({ position }) => journal.leadsTo(position, target));
  const samples = samplesOf(timeline, MOST_SAMPLES.LINK, (position) => journal.leadsTo(position, target));
  const moved = passed.map((mark) => ({ ...mark, position: { ...mark.position, branch: 0 } }));
  return assemble(
    timeline,
    straightHead(target),
    [journal.eventsUpTo(target)],
    moved,
    samples.map((sample) => ({ ...sample, position: { ...sample.position, branch: 0 } })),
  );
}
