import type { Head, JournalEvent, Position } from "../../journal/journal.ts";
import { type Recording, straightHead } from "../recording.ts";
import { sketchOf } from "../rom-sketch.ts";
import type { Timeline } from "../timeline.ts";

function assemble(
  timeline: Timeline,
  head: Head,
  events: JournalEvent[][],
  marks: Recording["marks"],
): Recording {
  const { title, platform, sha1, coreVersion, coreOptions, battery, clock } = timeline.run;
  const loaded = events
    .flat()
    .flatMap((event) => ("blob" in event ? [[event.blob, timeline.store.blob(event.blob)]] : []));
  return {
    ...{ title, platform, sha1, coreVersion, coreOptions, battery, clock, head, events },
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
  );
}

/** Only the way from power-on to a position, as one branch. */
export function wayTo(timeline: Timeline, target: Position): Recording {
  const { journal, marks } = timeline;
  const passed = marks.all.filter(({ position }) => journal.leadsTo(position, target));
  const moved = passed.map((mark) => ({ ...mark, position: { ...mark.position, branch: 0 } }));
  return assemble(
    timeline,
    straightHead(target),
    [journal.eventsBetween({ frame: 0, index: 0 }, target)],
    moved,
  );
}
