import { expect, test } from "vitest";
import { casesOf } from "../support/tier.ts";
import { buildProgram } from "./program.ts";
import { checkUnwinding, extras } from "./sdcc.ts";

const Z80_FLAGS = [
  "--fomit-frame-pointer",
  "--fno-omit-frame-pointer --opt-code-size",
  "--callee-saves-bc",
  "--legacy-banking",
];

const BUILDS = casesOf(
  [["sms", "extras"]],
  [
    ["gb", "extras"],
    ...["gb", "sms"].flatMap((id) => [
      [id, "program"],
      [id, "starter"],
      [id, "program", "--no-peep"],
    ]),
    ...Z80_FLAGS.map((flags) => ["sms", "extras", flags]),
  ],
);

test.for(BUILDS)(
  "on %s, every instruction of the %s leads to its real callers, in build %#",
  async ([id, program, flags]) => {
    const options = { program: {}, extras: { files: extras(id) }, starter: { starter: true } }[program];
    const built = await buildProgram(id, { flags, ...options });
    const { checked, wrong, unknown, reached } = await checkUnwinding(id, built, {
      frames: program === "starter" ? 60 : 16,
    });
    expect({ wrong, unknown }).toEqual({ wrong: [], unknown: [] });
    expect(checked).toBeGreaterThan(1000);
    if (program === "extras")
      expect(reached).toEqual(expect.arrayContaining(["_far_one", "_far_two", "_through_pointer"]));
  },
);
