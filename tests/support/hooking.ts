import { expect } from "vitest";
import { Random } from "../../worker/features/explorer/random.ts";

/** An error that comes through MCP has no status. */
const REFUSAL = /^(There can be no hook|The hook needs|That code is copied to RAM)/;

export const romPatchOf = (call) => (op, args) => call("romPatch", { op, ...args });

/** Seeded offsets in the code that the next frames run. Some are inside an instruction, which a hook refuses. */
export async function offsetsThatRun(call, frames, count, seed = 1) {
  const { frame } = await call("timeline");
  const { ranges } = await call("watch", { op: "coverage", frames, limit: 5000 });
  await call("timeline", { op: "seek", frame });
  const offsets = ranges.flatMap(({ romOffset, length }) =>
    Array.from({ length }, (_, at) => Number(romOffset) + at),
  );
  const random = new Random(seed);
  return [...new Set(Array.from({ length: count }, () => random.pick(offsets)))];
}

/** Hooks an offset, or the one that the refusal offers in its place, which must work. */
export function hookNear(rom, offset, args) {
  return rom("hook", { offset, ...args }).catch((error) => {
    const nearest = /nearest address that works is \w+ \(offset (\w+)\)/.exec(error.message)?.[1];
    if (nearest) return rom("hook", { offset: nearest, ...args });
    if (error.status === 409 || REFUSAL.test(error.message)) return { refused: error.message };
    throw error;
  });
}

/** From power-on, hooks seeded places one at a time and compares the picture 20 frames on. Returns how many it made. */
export async function checkIdleHooks(call, { start, count }) {
  const rom = romPatchOf(call);
  const pictureAfter = async (frames) => (await call("frame", { op: "step", frames })).screenHash;
  await pictureAfter(start);
  const offsets = await offsetsThatRun(call, 20, count);
  const expected = await pictureAfter(20);
  expect(expected).toBeDefined();
  let made = 0;
  for (const offset of offsets) {
    await call("timeline", { op: "seek", frame: start });
    const { refused, needs, listing } = await hookNear(rom, offset, { asm: "nop" });
    if (refused) continue;
    if (needs === "boot") await rom("boot").then(() => pictureAfter(start));
    expect(await pictureAfter(20), listing).toBe(expected);
    made += Number(needs !== "try");
    // Unlike an undo, this leaves a ROM that has grown at its size, so the next hook needs no restart.
    await rom("revert", { offset: (await rom("info")).hooks[0].match(/offset (\w+)/)[1] });
  }
  return made;
}
