import { expect } from "vitest";
import { slowTest } from "../support/tier.ts";
import { buildProgram } from "./program.ts";
import { checkUnwinding, extras } from "./sdcc.ts";

const Z80_FLAGS = [
  "--fomit-frame-pointer",
  "--fno-omit-frame-pointer --opt-code-size",
  "--callee-saves-bc",
  "--legacy-banking",
];

const BUILDS = [
  ...["gb", "sms"].flatMap((id) => [
    [id, "extras"],
    [id, "program"],
    [id, "starter"],
    [id, "program", "--no-peep"],
  ]),
  ...Z80_FLAGS.map((flags) => ["sms", "extras", flags]),
];

for (const [id, program, flags = ""] of BUILDS)
  slowTest(`on ${id} ${flags}, every instruction of the ${program} leads to its real callers`, async () => {
    const options = { program: {}, extras: { files: extras(id) }, starter: { starter: true } }[program];
    const built = await buildProgram(id, { flags, ...options });
    const { checked, wrong, unknown, reached } = await checkUnwinding(id, built, {
      frames: program === "starter" ? 60 : 16,
    });
    expect({ wrong, unknown }).toEqual({ wrong: [], unknown: [] });
    expect(checked).toBeGreaterThan(1000);
    if (program === "extras")
      expect(reached).toEqual(expect.arrayContaining(["_far_one", "_far_two", "_through_pointer"]));
  });
