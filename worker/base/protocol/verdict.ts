/** What `check` and `diverge` answer. The page and `romtab test` read it too. */

export const DEFAULT_SITE = "http://127.0.0.1:7331/";

/** Matches a regression file's name, even after a browser has called a second download "x.playtest (1).zip". */
export const TEST_FILE = /\.playtest ?(\(\d+\))?\.(json|zip)$/i;

export interface Failure {
  kind: "expect" | "picture" | "invariant" | "wait" | "crash" | "hang" | "ram" | "expression";
  /** The first frame at which the check failed. */
  frame: number;
  /** Steps are counted from 1. */
  step?: number;
  message: string;
  note?: string;
  expression?: string;
  expected?: unknown;
  actual?: unknown;
  /** The values of the variables and memory that `expression` reads. */
  values?: Record<string, number | string>;
  /** How many pixels differ. */
  pixels?: number;
  /** An index into the result's images. */
  image?: number;
}

export interface Verdict {
  passed: boolean;
  failures: Failure[];
  /** The whole count, if `failures` is cut short. */
  failureCount?: number;
  framesRun: number;
  stopped?: "timeBudget";
  /** The files that an update rewrote. */
  updated?: string[];
  replay?: { link?: string; path?: string; base64?: string } | undefined;
  notes: string[];
}

export function headline({ frame, step, message, note }: Failure): string {
  return `Frame ${frame}${step ? `, step ${step}` : ""}${note ? ` (${note})` : ""}: ${message}`;
}

/** What a failure's image shows. */
export function captionOf({ kind, pixels }: Failure): string {
  if (pixels !== undefined) return "Expected, actual, and their difference";
  return kind === "ram" || kind === "expression"
    ? "The first build, then the other"
    : "The screen at that frame";
}
