/** What the page's scrubber draws: the present branch, from power-on to its end. */
import type { Branch, Position } from "../journal/journal.ts";
import type { Timeline } from "./timeline.ts";

const COLUMNS = 400;
const MAX_LANES = 12;
const PICTURES = 16;

export interface Overview {
  position: Position;
  endFrame: number;
  branches: Branch[];
  /** Spans in which a button was down, as parts of the whole length. */
  lanes: { port: number; button: string; spans: [from: number, to: number][] }[];
  /** Pokes, resets and loaded states. */
  events: { frame: number; kind: string }[];
  /** Evenly spaced thumbnails. They are undefined if the run has none. */
  pictures: (Uint8Array | undefined)[];
  marks: { name: string; frame: number; note: string; isOnBranch: boolean }[];
}

export function overview({ journal, thumbnails, marks }: Timeline): Overview {
  const { position } = journal;
  const end = journal.endOf(position.branch);
  const length = Math.max(1, end.frame);
  const lanes = new Map<string, Overview["lanes"][number]>();
  const others = new Map<number, Overview["events"][number]>();
  const held: { buttons: string[]; since: number }[] = [];
  const release = (port: number, frame: number) => {
    const { buttons = [], since = 0 } = held[port] ?? {};
    for (const button of buttons) {
      const lane = lanes.get(`${port} ${button}`) ?? { port, button, spans: [] };
      lanes.set(`${port} ${button}`, lane);
      const last = lane.spans.at(-1);
      if (last && since / length - last[1] < 1 / COLUMNS) last[1] = frame / length;
      else lane.spans.push([since / length, frame / length]);
    }
  };
  for (const event of journal.eventsUpTo(end)) {
    const { frame, kind } = event;
    if (kind !== "input") others.set(Math.floor((frame / length) * COLUMNS), { frame, kind });
    else {
      release(event.port, frame);
      held[event.port] = { buttons: event.buttons, since: frame };
    }
  }
  for (const port of held.keys()) release(port, end.frame);

  const along = thumbnails.all
    .filter((thumbnail) => journal.leadsTo(thumbnail.position, end))
    .sort((a, b) => a.position.frame - b.position.frame);
  return {
    position,
    endFrame: end.frame,
    branches: journal.head.branches,
    lanes: [...lanes.values()].slice(0, MAX_LANES),
    events: [...others.values()],
    pictures: Array.from(
      { length: PICTURES },
      (_, at) =>
        (along.find((thumbnail) => thumbnail.position.frame >= (at / PICTURES) * length) ?? along.at(-1))
          ?.png,
    ),
    marks: marks.all.map(({ name, note, position }) => ({
      name,
      note,
      frame: position.frame,
      isOnBranch: journal.leadsTo(position, end),
    })),
  };
}
