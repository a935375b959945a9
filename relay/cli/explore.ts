import { join } from "node:path";
import type { FileAccess } from "../../worker/base/calls/files.ts";
import { CallError } from "../../worker/base/errors.ts";
import { limits } from "../../worker/base/limits.ts";
import {
  captureOf,
  type Exploration,
  LONGEST_SECONDS,
  listingOf,
  summaryOf,
} from "../../worker/base/protocol/exploration.ts";
import type { FileOutput, Image, Progress } from "../../worker/base/protocol/wire.ts";
import type { Gate } from "../local/files/gate.ts";
import { isAmong } from "../local/files/loaded-roms.ts";
import { localFiles } from "../local/files/local-files.ts";
import { resolvePath } from "../local/files/paths.ts";
import { ownCommand } from "../local/subprocess/own-command.ts";
import { commandGate } from "./command-gate.ts";
import { type Options, wholeNumber } from "./options.ts";
import { type TabCall, withPrivateTab } from "./private-tab.ts";

const PROGRESS_STEPS = 10;

/** Prints a line for each tenth of the search, which suits a log as well as a terminal. */
function progressPrinter(): (progress: Progress) => void {
  let printed = 0;
  return ({ done, total }) => {
    const step = Math.floor((done / total) * PROGRESS_STEPS);
    if (step > printed) console.error(`${done.toLocaleString("en")} of ${total.toLocaleString("en")} frames`);
    printed = Math.max(printed, step);
  };
}

/** The calls' files are gathered first, so that none is written if any is refused. */
async function writeAll(
  call: TabCall,
  gate: Gate,
  folder: string,
  result: Exploration & { images: Image[] },
): Promise<void> {
  const outputs: FileOutput[] = [];
  const disk = localFiles(undefined);
  const files: FileAccess = async (request) => {
    if (request.op !== "write") return disk(request);
    outputs.push(...request.outputs);
    return { ok: true, paths: request.outputs.map(({ path }) => path) };
  };
  for (const finding of result.findings) {
    const { mark } = finding;
    await call("timeline", { op: "export", mark, path: join(folder, `${mark}.romtab-run`) }, { files });
    await call(
      "regression",
      { ...captureOf(finding), path: join(folder, `${mark}.playtest.json`) },
      { files },
    );
  }
  for (const { bytes } of result.images) outputs.push({ path: join(folder, "screens.png"), bytes });
  await gate.write(outputs);
  for (const { path } of outputs) console.log(`Wrote ${path}`);
}

export async function run(options: Options): Promise<void> {
  const { flags, operands } = options;
  if (operands.length !== 1)
    throw new CallError(`Give one ROM: ${ownCommand(options.dist, "explore", "game.nes")}`);
  const whole = (
    flag: "frames" | "seed" | "workers" | "timeout" | "patience",
    least: number,
    most: number,
  ) => (flags[flag] === undefined ? undefined : wholeNumber(flags[flag], `--${flag}`, least, most));
  const args = {
    frames: whole("frames", 1, limits.framesPerCall),
    seed: whole("seed", 0, 0xffffffff),
    workers: whole("workers", 1, limits.liveWorkers),
    patience: whole("patience", 1, 600),
    timeBudget: whole("timeout", 1, LONGEST_SECONDS) ?? LONGEST_SECONDS,
    goal: flags.goal,
    invariants: flags.invariant,
    cells: flags.cell,
    coverage: !flags["no-coverage"],
  };
  const gate = commandGate(options, (file) =>
    isAmong(
      file,
      operands.map((rom) => resolvePath(rom)),
    ),
  );
  await withPrivateTab(options, async (call) => {
    await call("loadMedia", { path: operands[0] });
    if (flags.symbols !== undefined) await call("symbols", { op: "load", path: flags.symbols });
    const result = await call<Exploration>("explore", args, { progress: progressPrinter() });
    for (const finding of result.findings) {
      console.log(`${finding.mark} at frame ${finding.frame}: ${finding.detail}`);
      for (const line of listingOf(finding)) console.log(`  ${line}`);
    }
    console.log(summaryOf(result));
    if (result.findings.some(({ kind }) => kind !== "goal")) process.exitCode = 1;
    if (flags.out !== undefined) await writeAll(call, gate, resolvePath(flags.out), result);
  });
}
