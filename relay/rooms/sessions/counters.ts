/**
 * Tells apart clients of MCP revision 2026-07-28 that give the same name. They send back nothing that a server hands
 * them, and may share connections. But each numbers its requests 0, 1, 2 and so on, so a counter can follow each one:
 *
 *   request         counters, and the sessions that each may belong to
 *   0               0 {a}
 *   1               1 {a}
 *   0               1 {a}      0 {b}      A number that was used before is a new client's.
 *   2               2 {a}      0 {b}
 *   1               2 {a}      1 {b}
 *   2               2 {a}      2 {b}      They are level, so the relay has b send this call again.
 *   3, b's retry    2 {a}      3 {b}
 *   3, no call      3 {a}      3 {b}      Only a call can be sent back, so they stay level.
 *   4               4 {a, b}   3 {a, b}   Either may have sent it, so from here on either counter may be either's.
 */

/** A client's requests may arrive out of order by up to this many places. */
const REORDER = 16;
/** Up to this many of a client's requests may have failed while the relay was restarting. */
export const LOST_IN_RESTART = 4;
const ANY_GAP = Number.MAX_SAFE_INTEGER;
/** A client that was silent for this long is considered only if no more recent client fits. */
const SILENT_MS = 12 * 3_600_000;
const MAX_COUNTERS = 32;
const MAX_SESSIONS = 16;

const MACHINE_KINDS = ["console", "mame"] as const;
export type MachineKind = (typeof MACHINE_KINDS)[number];

export interface Counter {
  last: number;
  /** The request numbers below `last` that have not arrived. */
  skipped: number[];
  /** How many numbers after `last` may have been used on requests that never came. */
  slack: number;
  heardAt: number;
  /** Goes up at each request that may have been this client's. */
  turn: number;
  sessions: Record<MachineKind, string[]>;
  /**
   * Sessions that the client may have had before it loaded a machine in a new one. It can still name their machines.
   */
  former: string[];
}

export interface Numbered {
  /** The request's id, or undefined if that is not a whole number. */
  number: number | undefined;
  /** Whether this is the kind of request with which a client starts. */
  isFirst: boolean;
}

/** Whether an earlier request from the same client may still be on its way. */
export function mayBeEarly(counters: Counter[], { number, isFirst }: Numbered): boolean {
  if (isFirst || number === undefined || counters.length < 2) return false;
  const recent = counters.filter(({ heardAt }) => isRecent(heardAt));
  const gaps = recent.map(({ last }) => number - last - 1).filter((gap) => gap > 0);
  return gaps.some((gap) => gap < REORDER) || (gaps.length > 0 && possibleSenders(counters, number).isGap);
}

/** Finds the other clients whose next request will have the same number as this one's. */
export function levelWith(counters: Counter[], counter: Counter): Counter[] {
  return counters.filter(
    (other) => other !== counter && other.last === counter.last && isRecent(other.heardAt),
  );
}

function isRecent(heardAt: number): boolean {
  return Date.now() - heardAt < SILENT_MS;
}

function possibleSenders(
  counters: Counter[],
  number: number | undefined,
): { senders: Counter[]; isGap: boolean } {
  const fitting = counters.filter(
    ({ last, skipped, slack }) =>
      number === undefined || skipped.includes(number) || (number > last && number - last - 1 <= slack),
  );
  const isGap = fitting.length === 0;
  const all = isGap ? counters.filter(({ last }) => number !== undefined && number > last) : fitting;
  const recent = all.filter(({ heardAt }) => isRecent(heardAt));
  return { senders: recent.length > 0 ? recent : all, isGap };
}

/** Finds or makes the counter that a request belongs to. `newSession` names the session of a new client. */
export function count(counters: Counter[], { number, isFirst }: Numbered, newSession: () => string): Counter {
  const { senders, isGap } = possibleSenders(isFirst ? [] : counters, number);
  const distance = ({ last, skipped }: Counter) =>
    number === undefined || skipped.includes(number) ? -1 : number - last;
  const [nearest] = senders.toSorted((a, b) => distance(a) - distance(b));
  if (!nearest) {
    const session = newSession();
    const sessions = { console: [session], mame: [session] };
    const counter = {
      last: number ?? -1,
      skipped: [],
      slack: 0,
      heardAt: Date.now(),
      turn: 0,
      sessions,
      former: [],
    };
    counters.sort((a, b) => b.heardAt - a.heardAt).splice(MAX_COUNTERS - 1, MAX_COUNTERS, counter);
    return counter;
  }
  const former = union(senders.map((sender) => sender.former));
  for (const kind of MACHINE_KINDS) {
    const all = union(senders.map(({ sessions }) => sessions[kind]));
    for (const { sessions } of senders) sessions[kind] = all;
  }
  for (const sender of senders) {
    sender.turn++;
    sender.former = former;
    if (isGap) sender.slack = ANY_GAP;
  }
  if (number === nearest.last + 1 && senders.length === 1) nearest.slack = 0;
  return advance(nearest, number);
}

/** Records that the counter's client is now known to be in this session. */
export function pin(counter: Counter, kind: MachineKind, session: string): void {
  if (kind === "console") counter.former = union([counter.former, counter.sessions.console]);
  counter.sessions[kind] = [session];
}

function union(lists: string[][]): string[] {
  return [...new Set(lists.flat())].slice(-MAX_SESSIONS);
}

export function advance(counter: Counter, number: number | undefined): Counter {
  counter.heardAt = Date.now();
  if (number === undefined) return counter;
  const passed = Array.from(
    { length: Math.min(REORDER, number - counter.last - 1) },
    (_, at) => number - at - 1,
  );
  counter.last = Math.max(counter.last, number);
  counter.skipped = [...counter.skipped, ...passed].filter(
    (other) => other !== number && other > counter.last - REORDER,
  );
  return counter;
}
