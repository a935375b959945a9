/** What is known, and said, of a run that was played on another version of its core. */
import type { CoreDescription } from "../../cores/libretro/description.ts";
import type { Head } from "../journal/journal.ts";
import type { ReplayCheck } from "../storage/records.ts";

export type ReplayVerdict = "matches" | "differs" | "unknown";

const AND = " and ";

/** Undefined for a run whose frames were all played on the version that it runs on. */
export function verdictOf(check: ReplayCheck | undefined): ReplayVerdict | undefined {
  if (!check || check.playedOn === check.coreVersion) return undefined;
  if (check.difference) return "differs";
  const isInDoubt = check.doubtedAt !== undefined && check.drawnDifferentlyAt === undefined;
  return check.next || check.matches === 0 || isInDoubt ? "unknown" : "matches";
}

export function hasGrown(check: ReplayCheck, { branches }: Head): boolean {
  const sizeOf = (all: Head["branches"]) => all.reduce((sum, { end }) => sum + end.frame + end.index + 1, 0);
  return sizeOf(branches) > sizeOf(check.branches);
}

/** Every version on which frames of the run were played, such as "4.2.3 and 4.3.0". */
export function versionsPlayedOn(startedOn: string, check: ReplayCheck | undefined, head: Head): string {
  if (!check) return startedOn;
  const added = hasGrown(check, head) ? [check.coreVersion] : [];
  return [...new Set([...check.playedOn.split(AND), ...added])].join(AND);
}

export interface ReplayReport {
  verdict: ReplayVerdict;
  playedOn: string;
  /** The last frame that is known to match. */
  matchesUntil: number;
  /** The first frame that is known to differ. The replay went astray after `matchesUntil`, and no later than this. */
  differsAt?: number | undefined;
  branch?: number | undefined;
  /** Part of the run has not been compared yet. */
  unfinished?: true | undefined;
  note: string;
}

function describeCheck(check: ReplayCheck): (string | false)[] {
  const { difference, next, matches, doubtedAt, drawnDifferentlyAt } = check;
  const until = check.lastMatch.frame;
  if (difference) {
    const { position, what } = difference;
    const branch = check.branches.length > 1 ? ` of branch ${position.branch}` : "";
    return [
      `It no longer replays exactly: ${what} at frame ${position.frame}${branch}.`,
      until > 0 && `It still matches at frame ${until}.`,
      "What the game saves in this run is kept beside its battery save, so start from power-on to go on from that save.",
    ];
  }
  if (next)
    return [
      `It is too long to compare at once, and so far matches up to frame ${until}.`,
      'timeline op "verify" goes on comparing.',
    ];
  if (verdictOf(check) === "unknown")
    return [
      "romtab cannot tell whether it replays exactly,",
      doubtedAt === undefined
        ? "as it holds nothing to compare the replay with."
        : `as the picture of a mark at frame ${doubtedAt} differs, but may have been taken on another build.`,
    ];
  return [
    `Its replay matches what it recorded at ${matches === 1 ? "1 point" : `${matches} points`}, up to frame ${until}.`,
    check.branches.some(({ end }) => end.frame > until) && "Nothing was recorded after that to compare with.",
    drawnDifferentlyAt !== undefined &&
      `Its RAM is the same, but this version draws frame ${drawnDifferentlyAt} differently.`,
  ];
}

/** The parts of a `Timeline` that a report is made from. */
interface Checked {
  store: { replayCheck: ReplayCheck | undefined; journal: { head: Head } };
  emulator: { platform: { core: CoreDescription } };
}

export function reportOnReplay({
  store: { replayCheck: check },
  emulator,
}: Checked): ReplayReport | undefined {
  const { core } = emulator.platform;
  const verdict = verdictOf(check);
  if (!check || !verdict) return undefined;
  const { playedOn, difference, lastMatch, leftAt, next, stopsShort } = check;
  const sentences = [
    `This run was played on ${core.libraryName} ${playedOn}, and this romtab has ${core.version}.`,
    ...describeCheck(check),
    stopsShort &&
      lastMatch.frame < leftAt.frame &&
      `It was left at frame ${leftAt.frame}, and was opened at frame ${lastMatch.frame} instead.`,
  ];
  return {
    verdict,
    playedOn,
    matchesUntil: lastMatch.frame,
    differsAt: difference?.position.frame,
    branch: difference?.position.branch,
    unfinished: next && true,
    note: sentences.filter(Boolean).join(" "),
  };
}

/** The report, until new frames have been played. One that differs or is unfinished goes on mattering after that. */
export function newsOfReplay(timeline: Checked): ReplayReport | undefined {
  const { replayCheck: check, journal } = timeline.store;
  const isNews = check && (check.difference || check.next || !hasGrown(check, journal.head));
  return isNews ? reportOnReplay(timeline) : undefined;
}
