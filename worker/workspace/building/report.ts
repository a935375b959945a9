import { type PageRequest, pageOf } from "../../base/calls/paging.ts";
import { CallError } from "../../base/errors.ts";
import type { BuildReport, Diagnostic } from "../../base/protocol/build.ts";
import type { Project } from "../projects.ts";

const MESSAGE_CHARACTERS = 400;
const LOG_CHARACTERS = 1500;
/** The characters that are left for the rest of a result, beside its diagnostics. */
const RESERVED_CHARACTERS = 3000;

function located({ file, line, message }: Diagnostic): string {
  const place = [file, line].filter((part) => part !== undefined).join(":");
  return `${place && `${place}: `}${message.slice(0, MESSAGE_CHARACTERS)}`;
}

export function describeBuild(report: BuildReport, page: PageRequest = { skip: 0 }) {
  const { ok, builtWith, rom, room, compileMs, log } = report;
  const errors = report.diagnostics.filter(({ severity }) => severity === "error");
  const warnings = report.diagnostics.filter(({ severity }) => severity !== "error");
  const all = [...errors, ...warnings].map((diagnostic) => ({
    ...diagnostic,
    message: diagnostic.message.slice(0, MESSAGE_CHARACTERS),
  }));
  const { items, position } = pageOf(all, page, RESERVED_CHARACTERS);
  return {
    ok,
    builtWith,
    rom,
    compileMs: Math.round(compileMs),
    errors: errors.length,
    warnings: warnings.length,
    diagnostics: items,
    ...(position.truncated && { ...position, more: `build op "status" with "skip": ${position.next}` }),
    log: log?.slice(-LOG_CHARACTERS),
    room,
  };
}

export function buildFailure(report: BuildReport): CallError {
  const errors = report.diagnostics.filter(({ severity }) => severity === "error");
  const [first] = errors;
  const others = errors.length > 1 ? ` (and ${errors.length - 1} more)` : "";
  const cause = first ? `${located(first)}${others}` : 'See "log".';
  return new CallError(`The build failed, and nothing was loaded. ${cause}`, 400, {
    ...describeBuild(report),
    notes: report.notes,
  });
}

export function describeWatch({ path, kind, watching, stalled, reloads }: Project) {
  return {
    path,
    kind,
    watching: watching && stalled === undefined,
    stalled: watching ? stalled : undefined,
    reloads: reloads.map(({ at, ...reload }) => ({ at: new Date(at).toISOString(), ...reload })),
  };
}
