import { CallError, quote } from "../../base/errors.ts";
import { resolveButtons } from "../../platforms/contract/controls.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import type { Stepper } from "../emulator/stepper.ts";
import type { Timeline } from "./timeline.ts";

export interface InputStep {
  port: number;
  buttons: string[];
  frames: number;
}

export function totalFrames(steps: InputStep[]): number {
  return steps.reduce((sum, { frames }) => sum + frames, 0);
}

/** Plays each step on top of the buttons that are set, and leaves only those down. Says whether `until` was met. */
export async function playSteps(
  timeline: Timeline,
  stepper: Stepper,
  steps: InputStep[],
  until?: () => boolean,
): Promise<boolean> {
  const { platform } = timeline.emulator;
  const { set } = timeline.buttons;
  // Every name is checked before the first frame runs.
  const plan = steps.map(({ port, buttons, frames }) => ({
    port,
    buttons: resolveButtons(platform, port, [...(set[port] ?? []), ...buttons]),
    frames,
  }));
  let ending = "done";
  for (const step of plan.filter(({ frames }) => frames > 0)) {
    timeline.buttons.endPresses({ except: step.port });
    timeline.buttons.press(step.port, step.buttons);
    ending = await stepper.run(step.frames, until);
    if (ending !== "done") break;
  }
  timeline.buttons.endPresses();
  return ending === "met";
}

export function stepsToType(platform: Platform, text: string): InputStep[] {
  const { keyboard } = platform;
  if (!keyboard) throw new CallError(`The ${platform.name} has no keyboard. Use op "press" or "sequence".`);
  return [...text.replaceAll("\r\n", "\n")].flatMap((character) => {
    const buttons = keyboard.chordFor(character);
    if (!buttons)
      throw new CallError(`The ${platform.name} has no key for ${quote(character)}, so nothing was typed.`);
    const frames = keyboard.framesPerEdge;
    return [
      // A shift key goes down first, as a keyboard scan may otherwise see the other key alone.
      ...(buttons.length > 1 ? [{ port: 0, buttons: buttons.slice(0, -1), frames }] : []),
      { port: 0, buttons, frames },
      { port: 0, buttons: [], frames },
    ];
  });
}
