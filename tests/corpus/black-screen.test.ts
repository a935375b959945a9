/** Every platform needs its instrumented core here, which makes this too slow for `npm test`. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { SymbolTable } from "../../worker/engine/symbols/symbol-table.ts";
import { causesOfBlankScreen } from "../../worker/features/verify/blank-screen/diagnose.ts";
import { isBlank } from "../../worker/features/verify/blank-screen/is-blank.ts";
import { platformById, platforms } from "../../worker/platforms/index.ts";
import { boot, runFrames } from "../support/cores.ts";
import { MISTAKES } from "../support/mistakes.ts";
import { probePath } from "../support/roms.ts";
import { variantRom } from "../support/variants.ts";
import { useWorkspace } from "../support/workspace.ts";
import { corpusPath, GAMES } from "./files.ts";

const tab = useWorkspace();
/** These end in a loop with their result on the screen. */
const FINISHED = [
  ["nes/instr_01-basics.nes", "nes"],
  ["gb/dmg-acid2.gb", "gb"],
  ["gba/arm.gba", "gba"],
  ["snes/CPUADC.sfc", "snes"],
];

test.each(MISTAKES)("mistake: %s with %s gets %s", async (platform, _, names, words, edits) => {
  const emulator = await boot(platformById(platform), variantRom(platform, edits));
  runFrames(emulator, platform === "c64" ? 180 : 30);
  expect(isBlank(emulator.picture())).toBe(true);
  const stepper = { run: (frames) => runFrames(emulator, frames) };
  const causes = await causesOfBlankScreen({ emulator, symbols: new SymbolTable() }, stepper);
  expect(causes.map(({ cause }) => cause).join(" "), JSON.stringify(causes)).toBe(names);
  expect(causes[0].seen).toMatch(words);
});

async function expectNoCause(path, platform, stops) {
  const call = tab.session("agent");
  tab.disk.set("game", new Uint8Array(readFileSync(path)));
  await call("loadMedia", { path: "game", platform });
  for (let stop = 0; stop < stops; stop++) {
    expect(await call("frame", { op: "verify", frames: 1 + 20 * stop })).toMatchObject({ causes: [] });
    await call("frame", { op: "step", frames: 100 });
  }
}

test.each(platforms.map(({ id }) => id))("healthy: the %s probe gets no cause", (platform) =>
  expectNoCause(probePath(platform), platform, 2),
);

test.for([...GAMES, ...FINISHED])("healthy: %s gets no cause", ([file, platform], { skip }) => {
  skip(!corpusPath(file));
  return expectNoCause(corpusPath(file), platform, 4);
});
