/** What `explore` answers, for the page and the command line. */

import type { CodeLocation, ReportedCaveat } from "./code-location.ts";

export type ReportedFinding = {
  kind: "crash" | "hang" | "invariant" | "goal";
  detail: string;
  /** Only an invariant or a goal has one. */
  expression: string | undefined;
  frame: number;
  mark: string;
  /** The length of the input, counted from where the search began. */
  inputFrames: number;
  /** The input itself, where it is short. */
  steps: { buttons: string[]; frames: number }[] | undefined;
  /** How many frames of the budget had been spent. */
  foundAfter: number;
  /** The instructions that led to a crash, oldest first. */
  lastInstructions?: (CodeLocation & { instruction: string })[];
  /** The registers before the last of those instructions. */
  registers?: Record<string, number | string>;
};

export type Exploration = {
  findings: ReportedFinding[];
  /** A seek to the `branch` and `frame` of one shows it. */
  caveats?: (ReportedCaveat & { branch: number | undefined })[] | undefined;
  goalReached: boolean | undefined;
  framesRun: number;
  framesChecking: number;
  cells: number;
  screens: number;
  /** How many different instructions the trials ran. */
  instructionsCovered: number | undefined;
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
/** This is a day, for callers that have no timeout of their own. */
export const LONGEST_SECONDS = 86_400;

export function summaryOf(exploration: Exploration): string {
  const { findings, framesRun, screens, stopped, goalReached, note, caveats = [] } = exploration;
  const counted = (count: number, noun: string) =>
    `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
  return [
    `${counted(findings.length, "finding")} and ${counted(screens, "screen")} in ${counted(framesRun, "frame")}.`,
    goalReached === false && "The goal was not reached.",
    stopped && STOPPED[stopped],
    note,
    ...caveats.map(({ frame, message }) => `Frame ${frame}: ${message}`),
  ]
    .filter(Boolean)
    .join(" ");
}

/** A crash's last instructions, in columns. */
export function listingOf({ lastInstructions = [] }: ReportedFinding, { withSource = true } = {}): string[] {
  const rows = lastInstructions.map(({ pc, bank, symbol = "", instruction, source = "" }) => [
    bank ? `${bank}:${pc}` : pc,
    symbol,
    instruction,
    withSource ? source : "",
  ]);
  const widthOf = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const padded = (row: string[]) => row.map((text, column) => text.padEnd(widthOf(column)));
  return rows.map((row) => padded(row).filter(Boolean).join("  ").trimEnd());
}

/** Returns the `regression` arguments for a test that fails while the bug is there, or once the goal is lost. */
export function captureOf({ kind, mark, expression }: ReportedFinding): Record<string, unknown> {
  const capture = { op: "capture", mark, picture: false, expect: [] };
  if (expression === undefined) return capture;
  return { ...capture, [kind === "goal" ? "expect" : "invariants"]: [expression] };
}
