import type { MachineContext } from "../../engine/calls/context.ts";
import { afterRunning, stepperFor } from "../../engine/calls/running.ts";
import { type InputStep, playSteps, stepsToType, totalFrames } from "../../engine/timeline/input-steps.ts";
import { pngOf } from "../../formats/pictures/png.ts";
import { resolveButtons } from "../../platforms/contract/controls.ts";

export interface Playing {
  screenshot: boolean;
  timeBudget?: number;
}

async function play(context: MachineContext, steps: InputStep[], args: Playing) {
  const stepper = stepperFor(context, totalFrames(steps), args);
  await playSteps(context.timeline, stepper, steps);
  return afterRunning(context, stepper, args);
}

export async function press(context: MachineContext, args: InputStep & Playing) {
  const { timeline } = context;
  const pressed = resolveButtons(timeline.emulator.platform, args.port, args.buttons);
  const before = timeline.buttons.set[args.port] ?? [];
  const set = before.filter((name) => !pressed.includes(name));
  if (set.length < before.length) timeline.buttons.hold(args.port, set, { set });
  return {
    pressed,
    ...(await play(context, [args, { port: args.port, buttons: [], frames: 1 }], args)),
  };
}

export function setButtons(
  { timeline }: MachineContext,
  args: { port: number; buttons: string[]; screenshot: boolean },
) {
  const set = resolveButtons(timeline.emulator.platform, args.port, args.buttons);
  timeline.buttons.hold(args.port, set, { set });
  return { held: timeline.held, images: args.screenshot ? [pngOf(timeline.picture())] : [] };
}

/** A step that names no port of its own takes the call's. */
export async function playSequence(
  context: MachineContext,
  args: {
    steps: { buttons: string[]; frames: number; port?: number }[];
    port: number;
    sheet?: number;
  } & Playing,
) {
  const from = context.timeline.frame;
  const steps = args.steps.map((step) => ({ ...step, port: step.port ?? args.port }));
  const played = await play(context, steps, args);
  if (args.sheet === undefined || played.stopped) return played;
  const { clip } = await import("../clips/clip.ts");
  const { images, stopped, pictured } = await clip(context, {
    from,
    count: args.sheet,
    scale: 1,
    timeBudget: args.timeBudget,
  });
  return { ...played, stopped, pictured, images: [...images, ...(played.images ?? [])] };
}

export function typeText(context: MachineContext, args: { text: string } & Playing) {
  return play(context, stepsToType(context.timeline.emulator.platform, args.text), args);
}
