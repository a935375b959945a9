import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DEMO, demoLabels } from "./demo.ts";

export const demoRom = (folder = DEMO) => new Uint8Array(readFileSync(join(folder, "demo.nes")));

/** A build whose games start with five lives: `lda #3`, `sta lives` has another operand. */
export function generousRom() {
  const rom = demoRom();
  const at = Buffer.from(rom).indexOf(Buffer.from([0xa9, 3, 0x85, demoLabels().lives]));
  if (at < 0) throw new Error("The demo no longer sets its lives in that way.");
  return rom.with(at + 1, 5);
}

/** A file that starts a game, to which a test adds its own steps. */
export function startingGame(steps, more = {}) {
  const labels = demoLabels();
  const variables = Object.fromEntries(
    ["lives", "mode", "ship_x"].map((name) => [name, { address: labels[name], type: "u8" }]),
  );
  const start = [{ frames: 30 }, { buttons: ["start"], until: "mode == 1", maxFrames: 20 }, { frames: 10 }];
  return JSON.stringify({ rom: "demo.nes", variables, steps: [...start, ...steps], ...more });
}
