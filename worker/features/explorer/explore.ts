/** Runs one search from the machine's present position, and leaves a mark on its timeline for each finding. */
import { CallError, quote, unlessRefused } from "../../base/errors.ts";
import { compileExpression } from "../../base/expressions/compile.ts";
import { leavesOf } from "../../base/expressions/leaves.ts";
import type { Exploration } from "../../base/protocol/exploration.ts";
import type { Image } from "../../base/protocol/wire.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import type { Interruption } from "../../engine/emulator/stepper.ts";
import type { JournalEvent } from "../../engine/journal/journal.ts";
import { scopeOf } from "../../engine/timeline/scope.ts";
import { contactSheet } from "../../formats/pictures/contact-sheet.ts";
import { encodePng, pngOf } from "../../formats/pictures/png.ts";
import { withSearchStart } from "../regression/marked-bug.ts";
import { describeCaveats } from "../verify/caveats.ts";
import type { ExploreArguments } from "./arguments.ts";
import type { Check } from "./checks.ts";
import { type Input, type Pad, padOf, stepsOf } from "./input.ts";
import { Interrupted, JobPool } from "./job-pool.ts";
import { nameInstructions } from "./last-instructions.ts";
import { Search } from "./search.ts";
import { type Cause, describeCause, type Finding, stopsCore, Triage } from "./triage.ts";

const MOST_STEPS_LISTED = 6;
/** All crashes share this many listed instructions, which keeps the result small. */
const MOST_INSTRUCTIONS_LISTED = 36;

/** One core is left to the page where there are enough. */
function freeCores(): number {
  const cores = globalThis.navigator?.hardwareConcurrency ?? 1;
  return cores > 2 ? cores - 1 : cores;
}

/**
 * Adds the input as a branch from here, without going there, and returns the finding's position. If the core itself
 * fails, that is the frame before, with the buttons down.
 */
function addBranch({ timeline }: MachineContext, pad: Pad, input: Input, cause?: Cause) {
  const events: JournalEvent[] = [];
  let frame = timeline.frame;
  const played = stepsOf(pad, input);
  const steps = stopsCore(cause) ? played : [...played, { buttons: [], frames: 0 }];
  for (const [at, { buttons, frames }] of steps.entries()) {
    const isPress = buttons.length > 0 && at < steps.length - 1;
    events.push({ kind: "input", port: pad.port, buttons, ...(isPress && { set: [] }), frame });
    frame += frames;
  }
  const { journal, buttons } = timeline;
  const here = { ...journal.position };
  const releases = buttons.dueReleases
    .filter(({ port }) => !events.some((event) => event.kind === "input" && event.port === port))
    .map((release) => ({ ...release, frame: here.frame }));
  journal.startBranch();
  journal.append([...releases, ...events], frame - Number(stopsCore(cause)));
  const end = journal.position;
  timeline.standAt(here);
  return end;
}

async function markFindings(
  context: MachineContext,
  pad: Pad,
  findings: Finding[],
): Promise<Exploration["findings"]> {
  const crashes = findings.filter(({ lastInstructions }) => lastInstructions.length > 0).length;
  const listed = Math.ceil(MOST_INSTRUCTIONS_LISTED / Math.max(1, crashes));
  const listings = await Promise.all(
    findings.map(({ lastInstructions }) =>
      nameInstructions(context.timeline, lastInstructions.slice(-listed)),
    ),
  );
  const marks = findings.map((finding) => {
    const { kind, detail } = describeCause(finding.cause);
    const position = addBranch(context, pad, finding.input, finding.cause);
    const note = kind === "invariant" ? withSearchStart(detail, context.timeline.frame) : detail;
    return { prefix: kind, position, note, by: context.session, picture: encodePng(finding.picture) };
  });
  return context.timeline.marks.add(context.batch, marks).map(({ name, position }, at) => {
    const { cause, input, foundAfter } = findings[at] as Finding;
    const steps = stepsOf(pad, input);
    return {
      ...describeCause(cause),
      expression: "expression" in cause ? cause.expression : undefined,
      frame: position.frame,
      mark: name,
      inputFrames: input.length,
      steps: steps.length <= MOST_STEPS_LISTED ? steps : undefined,
      foundAfter,
      ...listings[at],
    };
  });
}

export async function exploreFrom(
  context: MachineContext,
  args: ExploreArguments,
): Promise<Exploration & { images: Image[] }> {
  const { timeline, control } = context;
  const { run, emulator, symbols, held } = timeline;
  const { goal, invariants = [] } = args;
  const cells = (args.cells ?? []).flatMap(
    (text) => unlessRefused(() => leavesOf([text], scopeOf(timeline))) ?? text,
  );
  const checks: Check[] = [...new Set(invariants)].map((expression) => ({ kind: "invariant", expression }));
  if (goal !== undefined) checks.push({ kind: "goal", expression: goal });
  for (const text of [...checks.map(({ expression }) => expression), ...cells]) {
    try {
      compileExpression(text, scopeOf(timeline))();
    } catch (error) {
      throw error instanceof CallError ? new CallError(`In ${quote(text)}: ${error.message}`) : error;
    }
  }

  const pad = padOf(emulator.platform, args.port, args.buttons);
  const setup = {
    run,
    rom: emulator.rom,
    mods: emulator.mods,
    symbols: symbols.portable,
    pad,
    held,
    startFrame: timeline.frame,
    cells,
    coverage: args.coverage,
  };
  const deadline = control.arrivedAt + args.timeBudget * 1000;
  const pool = new JobPool(context.startJob, setup, control, deadline, args.workers ?? freeCores());
  const plan = { ...args, checks, patience: Math.round(args.patience * emulator.fps) };
  const start = emulator.snapshot();
  const triage = new Triage(pool, start, plan);
  const search = new Search(pool, triage, setup, plan, start);
  pool.onWait = () => control.onProgress({ done: search.framesRun, total: args.frames });
  const stopped = await search.run().catch((error): Interruption => {
    if (error instanceof Interrupted) return error.reason;
    throw error;
  });

  const positions = search.caveats.map(({ input }) => addBranch(context, pad, input));
  const met = search.caveats.map(({ caveat }, at) => ({ ...caveat, frame: positions[at]?.frame }));
  const caveats = await describeCaveats(timeline, met);
  const gallery = search.screens.gallery();
  return {
    findings: await markFindings(context, pad, triage.findings),
    caveats: caveats?.map((caveat, at) => ({ ...caveat, branch: positions[at]?.branch })),
    goalReached: goal === undefined ? undefined : triage.findings.some(({ cause }) => cause.kind === "goal"),
    framesRun: search.framesRun,
    framesChecking: triage.framesChecking,
    cells: search.archive.size,
    screens: search.screens.count,
    instructionsCovered: args.coverage ? search.novelty.instructionsCovered : undefined,
    stopped,
    note:
      search.hangs.takesInput || search.framesRun === 0
        ? undefined
        : "No button was seen to change the picture, so hangs were not looked for. Start further into the game, or give more frames.",
    images: gallery.length > 0 ? [pngOf(contactSheet(gallery))] : [],
  };
}
