import type { Answer } from "../../base/calls/declare.ts";
import { base64Bytes, toBase64 } from "../../base/calls/fields.ts";
import { CallError } from "../../base/errors.ts";
import { namesIn } from "../../base/expressions/terms.ts";
import { SymbolTable } from "../../engine/symbols/symbol-table.ts";
import { type PortArguments, portArguments } from "../../features/regression/arcade-trace/arguments.ts";
import type { Comparison } from "../../features/regression/divergence.ts";
import type { Scenario } from "../../features/regression/format.ts";
import { readCompanions } from "../../features/regression/scenario-file.ts";
import { writeNames } from "../../features/regression/write-names.ts";
import type { WorkspaceContext } from "../context.ts";
import { answerWith, deadlineOf } from "./answer.ts";
import { buildOf, libraryRom, namedRom } from "./builds.ts";
import { type FileArguments, openGiven, romFor } from "./check.ts";
import { runJob } from "./run-job.ts";

export interface DivergeArguments extends FileArguments, Partial<Comparison>, Partial<PortArguments> {
  other?: string | undefined;
  mark?: string | undefined;
  machine?: string | undefined;
}

async function fromFile({ files }: WorkspaceContext, args: DivergeArguments) {
  if (args.mark !== undefined)
    throw new CallError('"mark" is in a machine\'s run. Leave out the file, or it.');
  const source = await openGiven(files, args);
  return { source, rom: await romFor(files, source, args.rom) };
}

/** Captures the machine's run as a regression file in memory. */
async function fromMachine({ call, files }: WorkspaceContext, args: DivergeArguments) {
  const { machine, mark } = args;
  const captured = await call("regression", { op: "capture", machine, mark, expect: [], picture: false });
  const source = await openGiven(files, { ...args, base64: base64Bytes.parse(captured.base64) });
  const symbols = await SymbolTable.open(String(captured.game), String(captured.sha1));
  const { variables, declarations } = writeNames(symbols, args.expressions?.flatMap(namesIn) ?? []);
  source.scenario.variables = { ...source.scenario.variables, ...variables };
  source.scenario.declarations = [...new Set([...source.scenario.declarations, ...declarations])];
  const rom = await (args.rom === undefined ? libraryRom(String(captured.sha1)) : namedRom(files, args.rom));
  return { source, rom };
}

/** Keeps only the inputs. Expectations become empty notes, so that the steps keep their numbers. */
function inputsOf(scenario: Scenario): Scenario {
  const steps = scenario.steps.map((step) => ("expect" in step || "picture" in step ? { note: "" } : step));
  return { ...scenario, invariants: [], steps };
}

/** A trace is compared with the machine itself, so this goes on as op `lockstep` in the machine's Worker. */
function againstTrace(
  { call }: WorkspaceContext,
  { full, base64, ...args }: DivergeArguments,
): Promise<Answer> {
  const stray = Object.keys(args).find(
    (name) => !(name in portArguments || name === "machine" || name === "timeBudget"),
  );
  if (stray !== undefined || full)
    throw new CallError(
      `"${stray ?? "full"}" is for comparing two ROMs. Leave it out to compare with a trace.`,
    );
  return call("regression", { ...args, op: "lockstep", base64: base64 && toBase64(base64) });
}

export async function diverge(context: WorkspaceContext, args: DivergeArguments): Promise<Answer> {
  if (Object.keys(args).some((name) => name in portArguments)) return againstTrace(context, args);
  if (args.other === undefined)
    throw new CallError(
      '"other" is missing. Give a second ROM, or a MAME "trace" with "routine" and "fields".',
    );
  const { files } = context;
  const deadline = deadlineOf(args);
  const { expressions = [], compare = expressions.length > 0 ? [] : ["picture", "ram"] } = args;
  if (compare.length + expressions.length === 0)
    throw new CallError('There is nothing to compare. Give "compare" or "expressions".');
  const hasFile = args.path !== undefined || args.base64 !== undefined;
  const { source, rom } = await (hasFile ? fromFile : fromMachine)(context, args);
  const scenario = inputsOf(source.scenario);
  const companions = await readCompanions({ ...source, scenario });
  const build = await buildOf(rom, scenario, companions);
  const alike = { ...scenario, platform: build.run.platform, entry: undefined };
  const other = await buildOf(await namedRom(files, args.other), alike, companions);
  const against = { build: other, compare, expressions };
  const report = await runJob(context, { scenario, companions, build, against }, deadline);

  if (scenario.steps.some((step) => "editRom" in step))
    report.notes.push('The edits of the ROM were made in the first build alone, and not in "other".');
  else if (build.run.sha1 === other.run.sha1) report.notes.push("The two ROMs are the same, byte for byte.");
  if (report.framesRun === 0 && !report.stopped) report.notes.push("The inputs have no frames to run.");
  if (!hasFile) for (const failure of report.failures) failure.step = undefined;
  const [first] = report.failures;
  return {
    diverged: first !== undefined,
    frame: first?.frame,
    ...(await answerWith(context, report, args, source.replayPath)),
  };
}
