import { expect } from "vitest";
import { romPatchOf } from "../support/hooking.ts";
import { MOVABLE_CODE } from "../support/movable-code.ts";
import { probeOf } from "../support/probes.ts";
import { probeRom } from "../support/roms.ts";
import { slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();

/** Each case has a CPU, the offset of its routine, and that of the hooks' space if that is not left to romtab. */
const CASES = [
  ["6502", 0x5010],
  ["huc6280", 0x1000],
  ["65816", 0x4000],
  // A `jsr` cannot return to another bank.
  ["65816", 0x4000, 0x9000, "at5"],
  ["sm83", 0x2100],
  ["z80", 0x2000],
  ["68000", 0x4000],
  ["68000", 0x4000, 0x18000],
  ["arm", 0x1000],
  ["thumb", 0x1000, 0x1200],
  ["thumb", 0x1000, 0x8000],
  // So long a jump would run past the call, into its data.
  ["thumb", 0x1000, 0x410000, "at6"],
];

slowTest.for(CASES)(
  "on the %s, moved instructions leave every register and flag as they would (%#)",
  async ([cpu, offset, space, refused]) => {
    const { platform, source, call: callOf, inputs, write } = MOVABLE_CODE[cpu];
    const { bootFrames, debug } = probeOf(platform);
    const call = tab.session("agent");
    const rom = romPatchOf(call);
    const probe = probeRom(platform);
    const padded = new Uint8Array(
      Math.max(probe.length, 0x2000, (space ?? 0) + 0x4000, cpu === "68000" ? 0xa000 : 0),
    ).fill(0xff);
    padded.set(probe);
    await tab.load(call, `probe.${platform}`, padded);
    await call("frame", { op: "step", frames: bootFrames + 2 });
    const { start, ...labels } = (await rom("write", { offset, asm: source })).labels;
    const address = Number(start) + Number(cpu === "thumb");
    await rom("hook", { address: debug.routine.address, asm: callOf(address), save: true });
    await call("frame", { op: "step", frames: 2 });
    const results = async () => {
      const all = [];
      for (const registers of inputs) {
        const { returned, registers: left } = await call("cpu", { op: "call", address, registers, write });
        all.push({ returned, ...left, r: "counts the Z80's fetches" });
      }
      return all;
    };
    const expected = await results();
    expect(expected).toMatchObject([{ returned: true }, { returned: true }]);
    expect(expected[0]).not.toEqual(expected[1]);

    const sites = Object.keys(labels).filter((name) => /^at\d/.test(name) && name !== refused);
    expect(sites.length).toBeGreaterThan(4);
    for (const name of sites)
      for (const code of [{ asm: "nop" }, { asm: MOVABLE_CODE[cpu].clobbering, save: true }]) {
        const { listing, live } = await rom("hook", { address: labels[name], space, ...code });
        expect([live, await results()], `${name}\n${listing}`).toEqual([true, expected]);
        await rom("undo");
      }
  },
  60_000,
);
