/** One call of the explorer: from the machine as it stands, to marks on its timeline. */
import { CallError, quote } from "../../base/errors.ts";
import { compileExpression } from "../../base/expressions/compile.ts";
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
import { describeCause, type Finding, Findings, stopsCore } from "./findings.ts";
import { type Pad, padOf, stepsOf } from "./input.ts";
import { nameInstructions } from "./last-instructions.ts";
import type { Exploration } from "./report.ts";
import { Search } from "./search.ts";
import { Interrupted, Team } from "./team.ts";

const MOST_STEPS_LISTED = 6;
/** Shared among the crashes, which keeps the result small. */
const MOST_INSTRUCTIONS_LISTED = 36;

/** One core is left to the page where there are enough. */
function freeCores(): number {
  const cores = globalThis.navigator?.hardwareConcurrency ?? 1;
  return cores > 2 ? cores - 1 : cores;
}

/**
 * Adds the input as a branch from here, without going there. Returns the position of the finding, which for a core
 * that fails is the frame before, with the buttons down.
 */
function graftFinding(
  { timeline }: MachineContext,
  pad: Pad,
  { cause, input }: Partial<Finding> & Pick<Finding, "input">,
) {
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
  const drafts = findings.map((finding) => {
    const { kind, detail } = describeCause(finding.cause);
    const position = graftFinding(context, pad, finding);
    const note = kind === "invariant" ? withSearchStart(detail, context.timeline.frame) : detail;
    return { prefix: kind, position, note, by: context.session, picture: encodePng(finding.picture) };
  });
  return context.timeline.marks.add(context.batch, drafts).map(({ name, position }, at) => {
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
  const { goal, cells = [], invariants = [] } = args;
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
  const briefing = {
    run,
    rom: emulator.rom,
    mods: emulator.mods,
    definitions: symbols.defined,
    pad,
    held,
    startFrame: timeline.frame,
    cells,
    coverage: args.coverage,
  };
  const deadline = control.arrivedAt + args.timeBudget * 1000;
  const team = new Team(context.startJob, briefing, control, deadline, args.workers ?? freeCores());
  const plan = { ...args, checks, patience: Math.round(args.patience * emulator.fps) };
  const start = emulator.snapshot();
  const findings = new Findings(team, start, plan);
  const search = new Search(team, findings, briefing, plan, start);
  team.onWait = () => control.onProgress({ done: search.framesRun, total: args.frames });
  const stopped = await search.run().catch((error): Interruption => {
    if (error instanceof Interrupted) return error.reason;
    throw error;
  });

  const places = search.caveats.map(({ input }) => graftFinding(context, pad, { input }));
  const met = search.caveats.map(({ caveat }, at) => ({ ...caveat, frame: places[at]?.frame }));
  const caveats = await describeCaveats(timeline, met);
  const gallery = search.screens.gallery();
  return {
    findings: await markFindings(context, pad, findings.all),
    caveats: caveats?.map((caveat, at) => ({ ...caveat, branch: places[at]?.branch })),
    goalReached: goal === undefined ? undefined : findings.all.some(({ cause }) => cause.kind === "goal"),
    framesRun: search.framesRun,
    framesChecking: findings.framesChecking,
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
