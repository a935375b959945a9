import { headline, type Verdict } from "../../../worker/base/protocol/verdict.ts";
import type { Image } from "../../../worker/base/protocol/wire.ts";

export type TestResult = { name: string; seconds: number } & (
  | { status: "passed" | "failed"; verdict: Verdict & { images: Image[] } }
  /** The file could not be played. */
  | { status: "error"; error: string }
);

/** Lists a test's failures, notes and updates, one to a line. */
export function detailsOf(result: TestResult): string[] {
  if (result.status === "error") return [result.error];
  const { failures, failureCount, notes, updated = [] } = result.verdict;
  return [
    ...failures.map(headline),
    ...(failureCount ? [`There are ${failureCount - failures.length} more failures.`] : []),
    ...notes,
    ...updated.map((path) => `Updated ${path}`),
  ];
}

export function countOf(results: TestResult[], wanted: TestResult["status"]): number {
  return results.filter(({ status }) => status === wanted).length;
}

export function summaryOf(results: TestResult[]): string {
  const errors = countOf(results, "error");
  const played = `${countOf(results, "passed")} passed, ${countOf(results, "failed")} failed`;
  return errors > 0 ? `${played}, ${errors} could not run` : played;
}

/** Removes control characters, which would break XML or be obeyed by a terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, " ");
}
