/** What `check` and `diverge` answer. The page and `romtab test` read it too. */

export const DEFAULT_SITE = "http://127.0.0.1:7331/";

export interface Failure {
  kind: "expect" | "picture" | "invariant" | "wait" | "crash" | "hang" | "ram" | "expression";
  /** The first bad one. */
  frame: number;
  /** Counted from 1. */
  step?: number | undefined;
  message: string;
  note?: string | undefined;
  expression?: string;
  expected?: unknown;
  actual?: unknown;
  /** Of the variables and memory in `expression`. */
  values?: Record<string, number | string>;
  /** How many differ. */
  pixels?: number;
  /** An index into the result's images. */
  image?: number | undefined;
}

export interface Verdict {
  passed: boolean;
  failures: Failure[];
  /** Where `failures` is cut. */
  failureCount?: number | undefined;
  framesRun: number;
  stopped?: "timeBudget" | undefined;
  /** The files that an update rewrote. */
  updated?: string[] | undefined;
  replay?: { link?: string | undefined; path?: string; base64?: string } | undefined;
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
