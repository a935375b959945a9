/** Names the likely causes of a blank screen, the likeliest first. */

import type { Emulator } from "../../../engine/emulator/emulator.ts";
import type { Stepper } from "../../../engine/emulator/stepper.ts";
import type { Timeline } from "../../../engine/timeline/timeline.ts";
import {
  type BlackScreen,
  type Cause,
  type Evidence,
  found,
} from "../../../platforms/contract/black-screen.ts";
import { Code } from "../../debugger/code.ts";
import { watchActivity } from "./activity.ts";
import { cpuCauses } from "./cpu-causes.ts";
import { sceneCauses, unwrittenPalette } from "./scene-causes.ts";

const UNKNOWN: Cause = {
  cause: "unknown",
  seen: "The CPU runs and the display is on, and none of the usual mistakes shows.",
  fix: 'Look at the layers and sprites with graphics. platform op "doc" lists other causes.',
};

async function examine(timeline: Timeline, stepper: Stepper) {
  const { emulator } = timeline;
  const [{ instrumentation }, { blackScreen }] = await Promise.all([
    emulator.debug.load(),
    emulator.platform.blackScreen(),
  ]);
  const code = await Code.open(timeline, instrumentation);
  const activity = await watchActivity(emulator, code, stepper);
  const { bus } = emulator;
  const byte = (region: string, offset: number) => bus.region(region).bytes[offset] as number;
  const word = (region: string, offset: number) => byte(region, offset) | (byte(region, offset + 1) << 8);
  const evidence: Evidence = { ...activity, bus, byte, word };
  return { blackScreen, evidence, cpu: cpuCauses(code, blackScreen, evidence) };
}

async function videoCauses(emulator: Emulator, blackScreen: BlackScreen, evidence: Evidence) {
  const { fixes } = blackScreen;
  const scene = (await emulator.platform.video?.())?.video.read(emulator);
  const settings = found(blackScreen.settings(evidence));
  if (settings.length > 0)
    return {
      isOn: false,
      causes: found([...settings, scene && fixes ? unwrittenPalette(scene, fixes) : false]),
    };
  const inScene = scene && fixes ? sceneCauses(scene, fixes) : [];
  return { isOn: true, causes: [...found(blackScreen.contents?.(evidence)), ...inScene] };
}

/** This runs the emulator on by a few frames. */
export async function causesOfBlankScreen(timeline: Timeline, stepper: Stepper): Promise<Cause[]> {
  const { blackScreen, evidence, cpu } = await examine(timeline, stepper);
  const video = await videoCauses(timeline.emulator, blackScreen, evidence);
  if (cpu.faults.length > 0) return [...cpu.faults, ...cpu.stuck, ...video.causes];
  // A program that switches the display on and then parks has finished, so its loop is not to blame.
  const isLoopInnocent = cpu.isParked && video.isOn && video.causes.length > 0;
  const causes = [...(isLoopInnocent ? [] : cpu.stuck), ...video.causes];
  return causes.length > 0 ? causes : [UNKNOWN];
}

/** Finds CPU faults behind a still picture, which is no fault in itself. This runs the emulator on by a few frames. */
export async function causesOfFreeze(timeline: Timeline, stepper: Stepper): Promise<Cause[]> {
  return (await examine(timeline, stepper)).cpu.faults;
}
