/**
 * Runs the checks and comparisons that the person starts. They outlive the panel, as a replay opens another machine.
 */
import { signal } from "@preact/signals";
import { basename } from "pathe";
import { Files } from "../../../worker/base/calls/files.ts";
import { messageOf } from "../../../worker/base/errors.ts";
import type { Progress } from "../../../worker/base/protocol/wire.ts";
import { openScenarioFile } from "../../../worker/features/regression/scenario-file.ts";
import { callTool } from "../../tab/person.ts";
import type { MachineHandle } from "../../workspace/machine-handle.ts";
import type { ChosenTest } from "./chosen-files.ts";
import type { Outcome } from "./outcome.tsx";

/** The person can stop a test, so its time budget can be long. */
const BUDGET_SECONDS = 3600;

export const outcomes = signal<Outcome[]>([]);
export const busy = signal<{ abort: AbortController; progress?: Progress } | undefined>(undefined);

type TestRun = (abort: AbortController) => Promise<Outcome>;

async function play(
  name: string,
  args: Record<string, unknown>,
  files: File[],
  abort: AbortController,
): Promise<Outcome> {
  const progress = (progress: Progress) => {
    busy.value = { abort, progress };
  };
  try {
    const all = { ...args, full: true, timeBudget: BUDGET_SECONDS };
    return { name, verdict: await callTool("regression", all, { files, signal: abort.signal, progress }) };
  } catch (error) {
    return { name, error: abort.signal.aborted ? "Stopped." : messageOf(error) };
  }
}

export async function runTests(tests: TestRun[], kept: Outcome[] = []): Promise<void> {
  if (tests.length === 0 || busy.value) return;
  const abort = new AbortController();
  outcomes.value = kept;
  try {
    for (const test of tests) {
      busy.value = { abort };
      const outcome = await test(abort);
      outcomes.value = [...outcomes.value, outcome];
      if (abort.signal.aborted) break;
    }
  } finally {
    busy.value = undefined;
  }
}

async function romInZip(zip: File): Promise<File> {
  const noFiles = new Files(async () => ({ ok: false, status: 404, error: "It is not in the zip." }));
  const source = await openScenarioFile(noFiles, {
    name: zip.name,
    bytes: new Uint8Array(await zip.arrayBuffer()),
  });
  const { name, bytes } = await source.read(source.scenario.rom);
  return new File([bytes as BlobPart], name);
}

/** `rom` is the SHA-1 of a build in the library, to test in place of the file's own. */
export function checkRun(test: ChosenTest, rom: string | undefined, update = false): TestRun {
  return async (abort) => {
    const { path, files } = test;
    const outcome = await play(path, { op: "check", path, rom, update }, files, abort);
    if (!outcome.verdict?.replay) return outcome;
    const others = () => outcomes.value.filter(({ name }) => name !== path);
    return {
      ...outcome,
      rom: rom ?? test.rom ?? (await romInZip(files[0] as File)),
      update: () => runTests([checkRun(test, rom, true)], others()),
    };
  };
}

/** Compares two builds on a test file's inputs or, if there is no file, on the machine's own inputs. */
export function compareRun(
  machine: MachineHandle,
  test: ChosenTest | undefined,
  build: File,
  args: { rom: string | undefined; expressions: string[] | undefined },
): TestRun {
  // Two builds often have the same name.
  const other = new File([build], `other build/${basename(build.name)}`);
  const inputs = test ? { path: test.path, rom: args.rom } : { machine: machine.name };
  const call = { op: "diverge", ...inputs, other: other.name, expressions: args.expressions };
  return async (abort) => ({
    ...(await play(build.name, call, [...(test?.files ?? []), other], abort)),
    rom: other,
  });
}
