import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./roms.ts";
import { scratchFolder } from "./scratch.ts";

export const DEMO = join(ROOT, "public/demo");
export const DEMO_ROM = join(DEMO, "demo.nes");

/** Builds a copy of the demo with a planted bug (0 for none), and returns its folder. */
export function buildDemo(bug = 0) {
  const folder = scratchFolder();
  cpSync(DEMO, folder, { recursive: true });
  execFileSync("make", ["--silent", "-C", folder, `BUG=${bug}`]);
  return folder;
}

/** The address of each label. */
export function demoLabels(folder = DEMO) {
  const lines = readFileSync(join(folder, "demo.dbg"), "utf8").matchAll(
    /^sym\t.*name="(\w+)".*val=(\w+).*type=lab/gm,
  );
  return Object.fromEntries([...lines].map(([, name, value]) => [name, Number(value)]));
}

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
