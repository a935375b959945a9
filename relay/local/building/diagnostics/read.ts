/** Turns what compilers print into diagnostics. */
import type { Diagnostic } from "../../../../worker/base/protocol/build.ts";
import { explainMissing } from "../toolchains/installed.ts";
import { FORMATS } from "./formats.ts";

const MAX_LINE = 2000;
const MAX_MESSAGE = 400;
const MAX_DIAGNOSTICS = 500;
/** Most lines are echoed commands, so the patterns are tried only on lines that match this. */
const MAY_BE_DIAGNOSTIC = /: |^\??AS|^(--- )?Unresolved|^Multiple|not recognized/;
const DIRECTORY = /: (Entering|Leaving) directory [`'](.*)'$/;

/** A diagnostic whose file is as the program named it. */
export interface Printed extends Diagnostic {
  /** The directory that make last said it had entered. */
  directory?: string;
}

function readAt(text: string, at: number): { length: number; diagnostic?: Diagnostic } | undefined {
  for (const { pattern, severity, message: wording } of FORMATS) {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (!match) continue;
    const { length } = match[0];
    if (severity === "ignored") return { length };
    const groups = match.groups ?? {};
    const message = groups.program
      ? explainMissing(groups.program)
      : (wording?.replace(/\$<(\w+)>/g, (_, name) => groups[name] ?? "") ?? groups.message ?? "");
    const diagnostic: Diagnostic = {
      severity: /^w/i.test(groups.severity ?? severity ?? "") ? "warning" : "error",
      ...(groups.file && { file: groups.file.trim() }),
      ...(Number(groups.line) > 0 && { line: Number(groups.line) }),
      ...(groups.column && { column: Number(groups.column) }),
      message: message.replace(/\s+/g, " ").trim().slice(0, MAX_MESSAGE),
    };
    return { length, diagnostic };
  }
  return undefined;
}

/** Lists each diagnostic once, in the order printed. Warnings have their own limit, and never crowd out errors. */
export function readDiagnostics(log: string): Printed[] {
  const lines = log.split(/\r\n?|\n/).map((line) => line.slice(0, MAX_LINE));
  const text = lines.join("\n");
  const found = new Map<string, Printed>();
  const counts = { error: 0, warning: 0 };
  const directories: string[] = [];
  let [start, readTo] = [0, 0];
  for (const line of lines) {
    const [, step, directory = ""] = DIRECTORY.exec(line) ?? [];
    if (step === "Entering") directories.push(directory);
    else if (step) directories.pop();
    else if (start >= readTo && MAY_BE_DIAGNOSTIC.test(line)) {
      const { length = 0, diagnostic } = readAt(text, start) ?? {};
      readTo = start + length;
      const printed = diagnostic && { ...diagnostic, directory: directories.at(-1) };
      const key = JSON.stringify(printed);
      if (printed && !found.has(key) && counts[printed.severity]++ < MAX_DIAGNOSTICS) found.set(key, printed);
    }
    start += line.length + 1;
  }
  return [...found.values()];
}
