/** Turns the ends of a slice's threads into few findings: ranges of the ROM, and the sources that are not in it. */

import { groupBy } from "../../base/group-by.ts";
import type { Cell } from "../../platforms/contract/data-paths.ts";
import { FILE } from "./cells.ts";
import { askedBy, type End, type Hop, Role } from "./threads.ts";

/** Findings are listed in these orders. */
const HOWS = ["copied", "unpacked", "computed", "constant", "index"] as const;
const KINDS: End["kind"][] = ["unexplained", "outside", "port", "limit", "firmware", "interrupt", "powerOn"];

export interface Finding {
  /** These all have one kind and one part, and are in the order of their cells. */
  ends: [End, ...End[]];
  how: (typeof HOWS)[number];
  /** Set where only some of the bytes from the first end to the last are used. */
  isScattered: boolean;
  /** Where the data begins that these bytes were read as part of. */
  streamStart: Cell | undefined;
}

/** A group of more runs than this is given as one range. */
const MOST_RUNS = 4;
/** Bytes this close together count as one run, unless they are copied. */
const NEAR = 8;

const isIndex = ({ thread }: End) => thread.role >= Role.INDEX;
const isConstant = ({ kind, thread }: End) => kind === "implied" || thread.constant !== undefined;

/** Leaves out the masks, the zeros and the loop counters' first values that any routine mixes into its data. */
function withoutNoise(ends: End[]): End[] {
  const data = ends.filter((end) => !isIndex(end));
  const reachedBy = (test: (end: End) => boolean) => new Set(askedBy(data.filter(test)));
  const isCopy = ({ thread }: End) => thread.role === Role.COPY;
  const copiedData = reachedBy((end) => isCopy(end) && !isConstant(end));
  const copied = reachedBy((end) => isCopy(end) && end.kind !== "implied");
  const reached = reachedBy(({ kind }) => kind !== "implied");
  const isNews = (end: End) => {
    const known = end.kind !== "implied" ? copiedData : isCopy(end) ? copied : reached;
    return end.thread.isExact || !askedBy([end]).every((byte) => known.has(byte));
  };
  return ends.filter((end) =>
    isIndex(end) ? end.kind === "file" && !isConstant(end) : !isConstant(end) || isNews(end),
  );
}

function wayOf(hops: Hop | undefined): string {
  return hops ? `${hops.site.code?.pc} ${hops.site.by} ${wayOf(hops.next)}` : "";
}

function runsOf(ends: End[], gap: number): End[][] {
  const runs: End[][] = [];
  for (const end of ends) {
    const run = runs.at(-1);
    if (run && end.cell - (run.at(-1) as End).cell <= gap) run.push(end);
    else runs.push([end]);
  }
  return runs;
}

/** Data is packed if, as it is read in order, some of its bytes are repeated or are not stored at all. */
function isPacked(ends: End[]): boolean {
  const firstUses = new Map<Cell, number>();
  for (const { cell, thread } of ends)
    firstUses.set(cell, Math.min(thread.first, firstUses.get(cell) ?? Infinity));
  const uses = [...firstUses.values()];
  const isInOrder = uses.every((use, at) => at === 0 || use > (uses[at - 1] as number));
  const repeats = firstUses.size < ends.length || ends.some(({ thread }) => thread.first !== thread.last);
  // A table of records skips bytes too, but always as many.
  const shifts = [...firstUses].map(([cell, use]) => cell - use);
  const skips = shifts.slice(1).map((shift, at) => shift - (shifts[at] as number));
  const isUneven = skips.filter((skip) => skip > 0).length > 1 && new Set(skips).size > 1;
  return isInOrder && uses.length > 2 && (repeats || isUneven);
}

function startOf({ thread, stream }: End): Cell | undefined {
  if (thread.packedAt !== undefined && thread.packedAt >= FILE) return thread.packedAt;
  return stream?.isWhole ? stream.first : undefined;
}

function finding(ends: End[], how: Finding["how"], isScattered = false): Finding {
  const starts = new Set(ends.map(startOf));
  const streamStart = starts.size === 1 && how !== "constant" ? [...starts][0] : undefined;
  return { ends: ends as Finding["ends"], how, isScattered, streamStart };
}

function inRuns(ends: End[], how: Finding["how"]): Finding[] {
  const runs = runsOf(ends, how === "copied" ? 1 : NEAR);
  if (runs.length > MOST_RUNS) return [finding(ends, how, true)];
  return runs.map((run) => finding(run, how, runsOf(run, 1).length > 1));
}

function inFile(given: End[]): Finding[] {
  const ends = given.toSorted((a, b) => a.cell - b.cell);
  const constants = groupBy(ends.filter(isConstant), ({ thread }) => thread.constant?.code?.pc);
  const findings = [...constants.values()].map((group) => finding(group, "constant"));
  const data = ends.filter((end) => !isConstant(end) && !isIndex(end));
  // A table's bytes are read again and again, each time through a new index. A stream's are read once.
  const inTables = new Set<Cell>();
  for (const [at, { cell, stream, thread }] of data.entries())
    if (!thread.reader && data[at - 1]?.cell === cell && data[at - 1]?.stream !== stream) inTables.add(cell);
  const isInTable = ({ cell }: End) => inTables.has(cell);
  const packed = new Set<End>();
  for (const [key, group] of groupBy(
    data,
    ({ thread, stream }) => thread.packedAt ?? thread.reader ?? stream,
  )) {
    const copies = group.filter(({ thread }) => thread.role === Role.COPY);
    if (typeof key !== "number" && (!key || group.some(isInTable) || !isPacked(copies))) continue;
    findings.push(finding(group, "unpacked"));
    for (const end of group) packed.add(end);
  }
  const howOf = (end: End) =>
    isIndex(end) ? "index" : end.thread.role === Role.COPY ? "copied" : "computed";
  const rest = ends.filter((end) => !isConstant(end) && !packed.has(end));
  // An unrolled loop copies one run by several ways, so runs are found before they are sorted by way.
  for (const [how, same] of groupBy(rest, howOf)) {
    const runs = runsOf(same, 1);
    for (const group of groupBy(runs, ([first]) => wayOf(first?.thread.hops)).values())
      findings.push(...inRuns(group.flat(), how));
  }
  return findings;
}

/** Takes the ends of one part. Those that are not in the file are grouped by what they are. */
export function findingsOf(all: End[]): { inFile: Finding[]; elsewhere: Finding[] } {
  const ends = withoutNoise(all);
  const implied = groupBy(
    ends.filter(({ kind }) => kind === "implied"),
    ({ site }) => site?.code?.pc,
  );
  const others = groupBy(
    ends.filter(({ kind }) => kind !== "file" && kind !== "implied"),
    ({ kind, what, cell, site, frame, thread }) => {
      const details: Partial<Record<End["kind"], unknown>> = {
        port: cell,
        unexplained: site?.by,
        outside: frame,
        firmware: wayOf(thread.hops),
      };
      return `${kind} ${what} ${details[kind]}`;
    },
  );
  const first = ({ ends }: Finding) =>
    ends.reduce((least, { thread }) => Math.min(least, thread.first), Infinity);
  const inOrder = (findings: Finding[], rankOf: (one: Finding) => number) =>
    findings
      .map((one) => ({ one, rank: rankOf(one), first: first(one) }))
      .sort((a, b) => a.rank - b.rank || a.first - b.first)
      .map(({ one }) => one);
  const constants = [...implied.values()].map((group) => finding(group, "constant"));
  const elsewhere = [...others.values()].map((group) =>
    finding(
      group.toSorted((a, b) => a.cell - b.cell),
      "computed",
    ),
  );
  return {
    inFile: inOrder([...inFile(ends.filter(({ kind }) => kind === "file")), ...constants], ({ how }) =>
      HOWS.indexOf(how),
    ),
    elsewhere: inOrder(elsewhere, ({ ends: [{ kind }] }) => KINDS.indexOf(kind)),
  };
}
