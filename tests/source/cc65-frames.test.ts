import { expect } from "vitest";
import { slowTest } from "../support/tier.ts";
import { CC65_FILES, checkEveryInstruction } from "./cc65.ts";
import { buildProgram } from "./program.ts";

/** The frames that the start-up code takes, and one or two more. */
const FRAMES = { nes: 6, snes: 7, pce: 2 };

slowTest.for([
  ...["-Oirs", "", "-O", "-Oirs -Cl", "-Or --all-cdecl"].map((flags) => ["nes", { flags }]),
  ...["snes", "pce"].flatMap((id) => ["-Oirs", ""].map((flags) => [id, { flags }])),
  ...["nes", "snes", "pce"].map((id) => [id, { starter: true }]),
])("on %s with %j, every instruction leads to its real callers and variables", async ([id, options]) => {
  const frames = options.starter ? 40 : FRAMES[id];
  const { checked, wrong, unknown } = await checkEveryInstruction(
    id,
    await buildProgram(id, options),
    frames,
  );
  expect({ wrong, unknown }).toEqual({ wrong: [], unknown: [] });
  expect(checked).toBeGreaterThan(1000);
});

slowTest.for([
  ["nes", "-Oirs"],
  ["nes", ""],
  ["nes", "-Or"],
  ["snes", "-Oirs"],
  // The PC Engine is left out, because there cc65 2.19 saves and restores the register bank through the wrong page.
])(
  "on %s with flags %j, variadic calls, pointers and the library mislead no instruction",
  async ([id, flags]) => {
    const built = await buildProgram(id, { flags, files: CC65_FILES });
    const { checked, wrong, unknown } = await checkEveryInstruction(id, built, FRAMES[id]);
    // Inside the library or a prologue, what is not known may be left open.
    expect(unknown.filter((place) => place.startsWith("statement"))).toEqual([]);
    expect(wrong).toEqual([]);
    expect(checked).toBeGreaterThan(1000);
  },
);
