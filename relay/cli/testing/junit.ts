import { html } from "hono/html";
import { countOf, detailsOf, printable, type TestResult } from "./results.ts";

function testCase(result: TestResult) {
  const name = printable(result.name);
  const lines = detailsOf(result).map(printable);
  const [message] = lines;
  const text = lines.join("\n");
  const kind = result.status === "error" ? undefined : (result.verdict.failures[0]?.kind ?? "timeout");
  const inside = {
    passed: text && html`<system-out>${text}</system-out>`,
    failed: html`<failure type="${kind}" message="${message}">${text}</failure>`,
    error: html`<error message="${message}">${text}</error>`,
  }[result.status];
  return html`
    <testcase classname="romtab" name="${name}" file="${name}" time="${result.seconds.toFixed(3)}">${inside}</testcase>`;
}

/** The HTML template tag is safe here, because XML has the same five escapes. */
export function junitReport(results: TestResult[], seconds: number): string {
  const totals = html`name="romtab" tests="${results.length}" failures="${countOf(results, "failed")}" errors="${countOf(results, "error")}" time="${seconds.toFixed(3)}"`;
  return String(html`<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${totals}>
  <testsuite ${totals} skipped="0">${results.map(testCase)}
  </testsuite>
</testsuites>
`);
}
