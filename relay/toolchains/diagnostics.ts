import type { Diagnostic } from "../../worker/protocol/build.ts";

export function readDiagnostics(log: string): Diagnostic[] {
  return [
    ...log.matchAll(/^(.+?)[:(](\d+)\)?:(?:\d+:)? (?:fatal |syntax )?(error|warning)[ \d]*: (.*)/gim),
  ].map(([, file, line, severity = "", message = ""]) => ({
    severity: /^w/i.test(severity) ? "warning" : "error",
    file,
    line: Number(line),
    message,
  }));
}
