import { equalBytes } from "../media/bytes.ts";
import { readRegion } from "../memory/bus.ts";
import { screenHash } from "../video/picture.ts";
import type { Emulator } from "./emulator.ts";
import type { Stepper } from "./stepper.ts";

export interface Vitals {
  drawing: boolean;
  moving: boolean;
  pollingInput: boolean;
  ramChanging: boolean;
  verdict: string;
}

/** Watches the frames that `stepper` runs on `emulator` for signs of life. */
export async function checkVitals(emulator: Emulator, stepper: Stepper, frames: number): Promise<Vitals> {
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
