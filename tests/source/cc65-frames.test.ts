import { expect, test } from "vitest";
import { casesOf } from "../support/tier.ts";
import { checkEveryInstruction } from "./cc65.ts";
import { buildProgram } from "./program.ts";

const BUILDS = casesOf(
  [["nes", {}]],
  [
    ...["", "-O", "-Oirs -Cl", "-Or --all-cdecl"].map((flags) => ["nes", { flags }]),
    ...["snes", "pce"].flatMap((platform) => [
      [platform, {}],
      [platform, { flags: "" }],
    ]),
    ...["nes", "snes", "pce"].map((platform) => [platform, { starter: true }]),
  ],
);

test.for(BUILDS)(
  "on %s with %j, every instruction leads to its real callers and variables",
  async ([id, options]) => {
    const frames = options.starter ? 30 : id === "pce" ? 2 : 7;
    const { checked, wrong, unknown } = await checkEveryInstruction(id, await buildProgram(id, options), {
      frames,
    });
    expect({ wrong, unknown }).toEqual({ wrong: [], unknown: [] });
    expect(checked).toBeGreaterThan(1000);
  },
);
