import { expect, test } from "vitest";
import { readBytes } from "../support/cores.ts";
import { seekAndPlayStraight } from "../support/seek.ts";
import { corpusPath } from "./files.ts";

test.for(["nestest", "instr_01-basics", "thwaite", "starter"])(
  "in nes/%s.nes, every frame after a seek is that of straight play",
  async (name, { skip }) => {
    const path = corpusPath(`nes/${name}.nes`);
    skip(!path);
    const { straight, sought, lightKeyframes } = await seekAndPlayStraight(await readBytes(path));
    expect(lightKeyframes).toBeGreaterThan(0);
    expect(sought).toEqual(straight);
  },
);
