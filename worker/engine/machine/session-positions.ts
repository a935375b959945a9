import { PERSON_SESSION } from "../../base/protocol/wire.ts";
import type { Held } from "../../platforms/contract/controls.ts";
import { EMPTY_HEAD, type Journal, type Position } from "../journal/journal.ts";
import type { Batch } from "../storage/database.ts";
import { type Sighting, sightings } from "../storage/records.ts";
import { setBy } from "../timeline/held-buttons.ts";
import type { Timeline } from "../timeline/timeline.ts";

const MAX_LISTED = 10;
const MAX_NOTES = 5;

export interface JournalSpan {
  fromFrame: number;
  toFrame: number;
  /** Where the way to `toFrame` leaves the way to `fromFrame`, if someone went back. */
  rewoundTo?: number;
  /** How many times the person pressed each button. */
  personPressed?: Record<string, number>;
  events?: { frame: number; kind: string }[];
}

interface Meanwhile extends JournalSpan {
  /** Buttons that were set when the session left, and are up now. */
  released?: string[];
  notes?: { frame: number; note: string }[];
}

function nameOn(port: number, button: string): string {
  return port === 0 ? button : `${button} (port ${port})`;
}

/** The last position on the way to both. */
function lastShared(journal: Journal, a: Position, b: Position): Position {
  const { branches } = journal.head;
  const starts = branches.flatMap(({ parent, start }) =>
    parent === null ? [] : [{ branch: parent, ...start }],
  );
  const shared = [a, b, ...starts].filter(
    (position) => journal.leadsTo(position, a) && journal.leadsTo(position, b),
  );
  return shared.reduce(
    (best, position) => (position.frame + position.index > best.frame + best.index ? position : best),
    EMPTY_HEAD.position,
  );
}

/** Summarises what the journal holds between two positions. */
export function describeSpan(journal: Journal, from: Position, to: Position): JournalSpan {
  const isStraight = journal.leadsTo(from, to);
  const start = isStraight ? from : lastShared(journal, from, to);
  const presses = new Map<string, number>();
  const events: JournalSpan["events"] = [];
  const down: string[][] = [];
  for (const event of journal.eventsBetween(start, to)) {
    if (event.kind !== "input") events.push({ frame: event.frame, kind: event.kind });
    else {
      const before = down[event.port] ?? journal.lastInput(start, event.port)?.buttons;
      for (const button of event.buttons.filter((name) => event.byPerson && !before?.includes(name))) {
        const name = nameOn(event.port, button);
        presses.set(name, (presses.get(name) ?? 0) + 1);
      }
      down[event.port] = event.buttons;
    }
  }
  return {
    fromFrame: from.frame,
    toFrame: to.frame,
    ...(!isStraight && { rewoundTo: start.frame }),
    ...(presses.size > 0 && { personPressed: Object.fromEntries(presses) }),
    ...(events.length > 0 && { events: events.slice(-MAX_LISTED) }),
  };
}

/** Remembers where each session last saw a machine, to tell it what others have done since. */
export class SessionPositions {
  /** The sessions whose position is newer than the stored one. */
  readonly #unsaved = new Set<string>();

  static async open(timeline: Timeline, owner: string): Promise<SessionPositions> {
    const stored = (await sightings.entries(timeline.run.id)).map(
      ([[, session], sighting]) => [session, sighting] as const,
    );
    const sessionPositions = new SessionPositions(timeline, new Map(stored));
    if (owner !== PERSON_SESSION && !sessionPositions.seen.has(owner)) {
      sessionPositions.seen.set(owner, sessionPositions.#now());
      sessionPositions.#unsaved.add(owner);
    }
    return sessionPositions;
  }

  private constructor(
    private readonly timeline: Timeline,
    private readonly seen: Map<string, Sighting>,
  ) {}

  meanwhile(session: string): Meanwhile | undefined {
    const { journal, marks, buttons } = this.timeline;
    const last = this.seen.get(session);
    if (!last) return undefined;
    const notes = marks.all.filter(
      ({ serial, note, by }) => serial > last.markSerial && note !== "" && by !== session,
    );
    const isSame =
      journal.leadsTo(last.position, journal.position) && journal.leadsTo(journal.position, last.position);
    if (isSame && notes.length === 0) return undefined;
    const listed = notes
      .slice(-MAX_NOTES)
      .map(({ position, note }) => ({ frame: position.frame, note: note.slice(0, 200) }));
    const released = buttons.set.flatMap((now, port) =>
      setBy(journal.lastInput(last.position, port))
        .filter((button) => !now.includes(button))
        .map((button) => nameOn(port, button)),
    );
    return {
      ...describeSpan(journal, last.position, journal.position),
      ...(released.length > 0 && { released }),
      ...(listed.length > 0 && { notes: listed }),
    };
  }

  /**
   * Notes where a session's call ended. A call that changed and told nothing is not worth a write, and waits for
   * `save`.
   */
  record(batch: Batch, session: string, wasTold: boolean, setBefore: Held): void {
    const taken = this.timeline.buttons.set.flatMap((now, port) =>
      now.length > 0 && now.join() !== setBefore[port]?.join() ? [port] : [],
    );
    for (const other of this.seen.keys()) if (other !== session) this.#takePorts(batch, other, taken);
    const ports = [...new Set([...(this.seen.get(session)?.ports ?? []), ...taken])];
    const sighting = { ...this.#now(), ...(ports.length > 0 && { ports }) };
    const isSaved = wasTold || !batch.isEmpty;
    if (isSaved) sightings.put(batch, [this.timeline.run.id, session], sighting);
    batch.onCommit(() => {
      this.seen.set(session, sighting);
      if (isSaved) this.#unsaved.delete(session);
      else this.#unsaved.add(session);
    });
  }

  /** Returns the ports whose buttons the session was the last to set, and forgets that it set them. */
  takePortsOf(batch: Batch, session: string): number[] {
    const ports = this.seen.get(session)?.ports ?? [];
    this.#takePorts(batch, session, ports);
    return ports;
  }

  /** Call it with every change, so that after a reload it is still known which sessions have missed that change. */
  save(batch: Batch): void {
    for (const session of this.#unsaved) {
      sightings.put(batch, [this.timeline.run.id, session], this.seen.get(session) as Sighting);
      batch.onCommit(() => this.#unsaved.delete(session));
    }
  }

  #takePorts(batch: Batch, session: string, taken: number[]): void {
    const last = this.seen.get(session);
    if (!last?.ports?.some((port) => taken.includes(port))) return;
    const sighting = { ...last, ports: last.ports.filter((port) => !taken.includes(port)) };
    this.#unsaved.delete(session);
    sightings.put(batch, [this.timeline.run.id, session], sighting);
    batch.onCommit(() => this.seen.set(session, sighting));
  }

  #now(): Sighting {
    return { position: this.timeline.journal.position, markSerial: this.timeline.marks.lastSerial };
  }
}
