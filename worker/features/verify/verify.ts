import { equalBytes } from "../../base/bytes.ts";
import { readRegion } from "../../base/memory/bus.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import type { Emulator } from "../../engine/emulator/emulator.ts";
import { Stepper } from "../../engine/emulator/stepper.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import { screenHash } from "../../formats/pictures/picture.ts";
import type { Cause } from "../../platforms/contract/black-screen.ts";
import { causesOfBlankScreen, causesOfFreeze } from "./blank-screen/diagnose.ts";
import { isBlank } from "./blank-screen/is-blank.ts";
import { LookAhead } from "./caveats.ts";
import { paceOf } from "./slowdown.ts";

/** A healthy game may be blank while it starts or loads, so a blank screen gets ten seconds to end. */
const PATIENCE_FRAMES = 600;
/** Reading a picture costs as much as a frame. The interval is odd, in case a game draws only every other frame. */
const LOOKS_APART = 9;

interface Vitals {
  drawing: boolean;
  moving: boolean;
  pollingInput: boolean;
  ramChanging: boolean;
  verdict: string;
}

interface Diagnosis {
  causes?: Cause[];
  /** The frame by which a screen that is blank now shows something. */
  drawsByFrame?: number;
}

/** Looks ahead and goes back, so the machine does not move. */
export async function verify(
  { timeline, control }: MachineContext,
  { frames, timeBudget }: { frames: number; timeBudget?: number },
) {
  const ahead = new LookAhead(timeline);
  const stepperOf = (total: number, step = () => ahead.step()) =>
    new Stepper({ step }, control, total, timeBudget);
  const polls: boolean[] = [];
  const report = await timeline.tryOut(async (emulator) => {
    const stepper = stepperOf(frames, () => {
      const polled = ahead.step();
      polls.push(polled);
      return polled;
    });
    const vitals = await checkVitals(emulator, stepper, frames);
    const { framesRun: framesChecked, lagFrames, stopped } = stepper;
    const further = stepperOf(PATIENCE_FRAMES);
    const diagnosis = stopped ? {} : await diagnose(timeline, vitals, further, timeline.frame + frames);
    const notes = ['It was stopped before it could find "causes".'];
    const found = await ahead.amend({ ...vitals, ...(further.stopped ? { notes } : diagnosis) });
    return { ...found, framesChecked, lagFrames, stopped };
  });
  const pace =
    report.pollingInput && report.lagFrames > 0
      ? await paceOf(timeline, polls, stepperOf(frames))
      : undefined;
  return {
    ...report,
    slowdown: pace?.slowdown,
    verdict: pace ? `${report.verdict} ${pace.sentence}` : report.verdict,
    screenHash: screenHash(timeline.picture()),
  };
}

/** The emulator is at `frame`, ahead of the timeline. */
async function diagnose(
  timeline: Timeline,
  vitals: Vitals,
  stepper: Stepper,
  frame: number,
): Promise<Diagnosis> {
  const isDrawn = () => !isBlank(timeline.emulator.picture());
  if (isDrawn()) {
    const isAlive = vitals.moving || vitals.pollingInput;
    return { causes: isAlive ? [] : await causesOfFreeze(timeline, stepper) };
  }
  const ending = await stepper.run(PATIENCE_FRAMES, () => stepper.framesRun % LOOKS_APART === 1 && isDrawn());
  if (ending === "met") return { causes: [], drawsByFrame: frame + stepper.framesRun };
  return ending === "done" ? { causes: await causesOfBlankScreen(timeline, stepper) } : {};
}

/** Watches the frames that `stepper` runs on `emulator` for signs of life. */
async function checkVitals(emulator: Emulator, stepper: Stepper, frames: number): Promise<Vitals> {
  const readRam = () => emulator.bus.regions.filter(({ kind }) => kind === "ram").map(readRegion);
  const ramBefore = readRam();
  const pictures = new Set<string>();
  let drawing = false;
  let ramChanging = false;
  await stepper.run(frames, () => {
    if (!drawing || pictures.size < 2) {
      const picture = emulator.picture();
      pictures.add(screenHash(picture));
      drawing ||= picture.pixels.some((pixel) => pixel !== picture.pixels[0]);
    }
    ramChanging ||= readRam().some((bytes, at) => !equalBytes(bytes, ramBefore[at] ?? bytes));
    return false;
  });
  const signs = {
    drawing,
    moving: pictures.size > 1,
    pollingInput: stepper.lagFrames < stepper.framesRun,
    ramChanging,
  };
  return { ...signs, verdict: verdictOn(signs) };
}

function verdictOn({ drawing, moving, pollingInput, ramChanging }: Omit<Vitals, "verdict">): string {
  if (!moving && !pollingInput && !ramChanging) {
    return `The game looks stuck${drawing ? "" : " on a blank screen"}: nothing moves, RAM stands still and no controller is read.`;
  }
  if (!drawing) {
    return 'The game runs, but the screen is one flat colour. It may still be starting; platform op "doc" lists the usual causes.';
  }
  if (!pollingInput) return "The game runs and draws, but reads no controller, so buttons do nothing now.";
  return moving
    ? "The game draws, moves and reads input."
    : "The game draws a still picture and reads input: it may be waiting for a button.";
}
