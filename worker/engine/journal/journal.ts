/**
 * A run is a ROM plus this journal: a tree of branches, each a list of events and a count of frames.
 *
 *   frame     0        40        90       150
 *   branch 0  |--e0-----e1--e2----+--e3----|
 *   branch 1                      +----e3'----e4'--|      start = {frame: 90, index: 3}
 *
 * - `frame` counts frames along a branch from power-on, and `index` counts its events, those of its
 *   ancestors included. An event at frame N happens after N frames have run and before the next.
 * - Branches only grow. Acting anywhere but at the end of one starts another, so a position that has been
 *   committed means the same for ever, and keyframes never go stale.
 * - Replaying the events of a branch on a fresh boot gives the same machine, to the bit.
 */

import type { ModChange } from "./mods.ts";

/** A write that the debugger made before an instruction of the next frame. */
export interface InsideChange {
  kind: "inside";
  instruction: number;
  registers?: Record<string, number> | undefined;
  poke?: Poke | undefined;
}

export type Change =
  | InsideChange
  | ModChange
  /** Every button that is down on the port from now on. A call gives in `set` those that stay down when it ends. */
  | { kind: "input"; port: number; buttons: string[]; set?: string[] | undefined; byPerson?: true }
  | ({ kind: "poke" } & Poke)
  /** A hard reset keeps a save's extra part, such as a written disk, only with `keepsAll`. */
  | { kind: "reset"; hard: boolean; keepsAll?: true | undefined }
  /** Sets the machine's clock, and says which real moment that stands for. Both are milliseconds since 1970. */
  | { kind: "clock"; clock: number; realTime?: number | undefined }
  /** `blob` is the SHA-1 of a file that is stored with the run. */
  | { kind: "state"; blob: string }
  | { kind: "battery"; blob: string };

export type JournalEvent = Change & { frame: number };

export interface Point {
  frame: number;
  index: number;
}

export interface Position extends Point {
  branch: number;
  /** How many instructions of the next frame have run, when the debugger stands inside it. */
  instruction?: number | undefined;
}

export interface Branch {
  parent: number | null;
  start: Point;
  end: Point;
}

/** The journal without its events. */
export interface Head {
  branches: Branch[];
  position: Position;
}

const ORIGIN: Point = { frame: 0, index: 0 };
export const EMPTY_HEAD: Head = {
  branches: [{ parent: null, start: ORIGIN, end: ORIGIN }],
  position: { branch: 0, ...ORIGIN },
};

export function isAtOrBefore(a: Point, b: Point): boolean {
  return a.frame <= b.frame && a.index <= b.index;
}

export function isSamePosition(a: Position, b: Position): boolean {
  const isSameInstruction = (a.instruction ?? 0) === (b.instruction ?? 0);
  return a.branch === b.branch && a.frame === b.frame && a.index === b.index && isSameInstruction;
}

export function isWithin({ branches }: Head, position: Position): boolean {
  const end = branches[position.branch]?.end;
  return end !== undefined && isAtOrBefore(position, end);
}

export class Journal {
  #branches: Branch[];
  #position: Position;
  /** The events of each branch, without those of its ancestors. */
  readonly #events: JournalEvent[][];

  constructor(head: Head, events: JournalEvent[][]) {
    this.#branches = [...head.branches];
    this.#position = head.position;
    // A copy that was made during play can hold events past its head.
    this.#events = head.branches.map(
      ({ start, end }, branch) => events[branch]?.slice(0, end.index - start.index) ?? [],
    );
  }

  get position(): Position {
    return this.#position;
  }

  get head(): Head {
    return { branches: [...this.#branches], position: this.#position };
  }

  get isAtEnd(): boolean {
    return isAtOrBefore(this.#branch(this.#position.branch).end, this.#position);
  }

  /** `from` must be on the way to `to`. */
  eventsBetween(from: Point, to: Position): JournalEvent[] {
    return Array.from(
      { length: to.index - from.index },
      (_, at) => this.eventAt(to.branch, from.index + at) as JournalEvent,
    );
  }

  /** Returns every event on the way from power-on to a position. */
  eventsUpTo(position: Position): JournalEvent[] {
    return this.eventsBetween(ORIGIN, position);
  }

  eventsOf(branch: number): readonly JournalEvent[] {
    return this.#events[branch] ?? [];
  }

  record(change: Change): void {
    this.#extend(0, 1);
    this.#events[this.#position.branch]?.push({ ...change, frame: this.#position.frame });
  }

  countFrame(): void {
    this.#extend(1, 0);
  }

  /** Adds events whose frames were run elsewhere, and counts the frames up to `endFrame`. */
  append(events: readonly JournalEvent[], endFrame: number): void {
    const frames = endFrame - this.#position.frame;
    if (frames + events.length === 0) return;
    this.#extend(frames, events.length);
    for (const event of events) this.#events[this.#position.branch]?.push(event);
  }

  startBranch(): void {
    this.#position = { ...this.#position, branch: this.#fork() };
  }

  endOf(branch: number): Position {
    return { branch, ...this.#branch(branch).end };
  }

  moveTo(position: Position): void {
    this.#position = position;
  }

  /** Forgets all that was done since `head` was read. */
  revertTo(head: Head): void {
    this.#branches = [...head.branches];
    this.#position = head.position;
    this.#events.length = head.branches.length;
    for (const [branch, { start, end }] of head.branches.entries())
      this.#events[branch]?.splice(end.index - start.index);
  }

  /** The event with an index on the way to the end of a branch. */
  eventAt(branch: number, index: number): JournalEvent | undefined {
    let owner = branch;
    while (index < this.#branch(owner).start.index) owner = this.#branch(owner).parent ?? 0;
    return this.#events[owner]?.[index - this.#branch(owner).start.index];
  }

  /** The latest event before a position that `matches`, looking no further back than `sinceFrame`. */
  lastEvent(
    from: Position,
    matches: (event: JournalEvent) => boolean,
    sinceFrame = 0,
  ): JournalEvent | undefined {
    for (let index = from.index - 1; index >= 0; index--) {
      const event = this.eventAt(from.branch, index);
      if (!event || event.frame < sinceFrame) break;
      if (matches(event)) return event;
    }
    return undefined;
  }

  lastInput(position: Position, port: number): Extract<Change, { kind: "input" }> | undefined {
    const event = this.lastEvent(position, (change) => change.kind === "input" && change.port === port);
    return event?.kind === "input" ? event : undefined;
  }

  /** Whether a replay to `target` passes through `position`. */
  leadsTo(position: Position, target: Position): boolean {
    const holder = this.#holderOf(position);
    let limit: Point = target;
    for (let branch: number | null = target.branch; branch !== null; ) {
      if (branch === holder) return isAtOrBefore(position, limit);
      const { start, parent }: Branch = this.#branch(branch);
      if (isAtOrBefore(start, limit)) limit = start;
      branch = parent;
    }
    return false;
  }

  /** Where a branch stands when `frame` frames have run, before the events of that frame. */
  positionAt(branch: number, frame: number): Position {
    let [low, high] = [0, this.#branch(branch).end.index];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.eventAt(branch, middle)?.frame ?? frame) < frame) low = middle + 1;
      else high = middle;
    }
    return { branch, frame, index: low };
  }

  /**
   * Finds the branch that really holds a position, since a rewind can leave it named after a branch that starts later.
   */
  #holderOf(position: Position): number {
    let holder = position.branch;
    for (;;) {
      const { start, parent } = this.#branch(holder);
      if (parent === null || !isAtOrBefore(position, start)) return holder;
      holder = parent;
    }
  }

  #extend(frames: number, events: number): void {
    const { frame, index } = this.#position;
    let { branch } = this.#position;
    if (!this.isAtEnd) branch = this.#fork();
    const end = { frame: frame + frames, index: index + events };
    this.#branches[branch] = { ...this.#branch(branch), end };
    this.#position = { branch, ...end };
  }

  #fork(): number {
    const { branch, frame, index } = this.#position;
    const start = { frame, index };
    // The parent is the branch that holds the position itself, so a branch never starts before its parent.
    let parent = branch;
    while (!isAtOrBefore(this.#branch(parent).start, start)) parent = this.#branch(parent).parent ?? 0;
    this.#events.push([]);
    return this.#branches.push({ parent, start, end: start }) - 1;
  }

  #branch(index: number): Branch {
    const branch = this.#branches[index];
    if (!branch) throw new Error(`The journal has no branch ${index}.`);
    return branch;
  }
}

export interface Poke {
  region: string;
  offset: number;
  bytes: Uint8Array;
  /** The hardware acts on it. Without this it is a plain store, which is all that RAM needs. */
  acts?: true | undefined;
}
