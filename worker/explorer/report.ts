/** What `explore` answers, for the page and the command line. */

export type ReportedFinding = {
  kind: "crash" | "hang" | "invariant" | "goal";
  detail: string;
  /** Of an invariant or a goal. */
  expression: string | undefined;
  frame: number;
  mark: string;
  /** From where the search began. */
  inputFrames: number;
  /** The input itself, where it is short. */
  steps: { buttons: string[]; frames: number }[] | undefined;
  /** The frames of the budget that had been spent. */
  foundAfter: number;
};

export type Exploration = {
  findings: ReportedFinding[];
  goalReached: boolean | undefined;
  framesRun: number;
  framesChecking: number;
  cells: number;
  screens: number;
  stopped: keyof typeof STOPPED | undefined;
  note: string | undefined;
};

const STOPPED = {
  goal: "It stopped at the goal.",
  maxFindings: "It stopped at the limit of findings.",
  coreHung: "It stopped because the core hung.",
  timeBudget: "It ran out of time.",
  person: "It was stopped.",
};

export const DEFAULT_FRAMES = 60_000;
/** A day, for callers that no client will give up on. */
export const LONGEST_SECONDS = 86_400;

export function summaryOf({ findings, framesRun, screens, stopped, goalReached, note }: Exploration): string {
  const counted = (count: number, noun: string) =>
    `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
  return [
    `${counted(findings.length, "finding")} and ${counted(screens, "screen")} in ${counted(framesRun, "frame")}.`,
    goalReached === false && "The goal was not reached.",
    stopped && STOPPED[stopped],
    note,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Arguments for `regression` that make a file which fails while a bug is there, or once a goal is lost. */
export function captureOf({ kind, mark, expression }: ReportedFinding): Record<string, unknown> {
  const capture = { op: "capture", mark, picture: false, expect: [] };
  if (expression === undefined) return capture;
  return { ...capture, [kind === "goal" ? "expect" : "invariants"]: [expression] };
}
