import { expect } from "vitest";
import { Random } from "../../worker/features/explorer/random.ts";
import { hookNear, offsetsThatRun, romPatchOf } from "../support/hooking.ts";
import { probes } from "../support/probes.ts";
import { probeRom } from "../support/roms.ts";
import { slowTest } from "../support/tier.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const [HOOKS, FRAMES, ROOM] = [12, 6, 64];

/** Gives the probes that have no padding some. A Lynx program's header has its size. */
function withRoom(id) {
  const probe = probeRom(id);
  const more = { c64: ROOM, lynx: ROOM, gba: 0x2000, genesis: 0x2000 }[id] ?? 0;
  const bytes = new Uint8Array(probe.length + more).fill(0xff);
  bytes.set(probe);
  if (id === "lynx") new DataView(bytes.buffer).setUint16(4, bytes.length);
  return bytes;
}

const increments = {
  sms: (address) => `ld hl, ${address} : inc (hl)`,
  gb: (address) => `ld hl, ${address} : inc [hl]`,
  genesis: (address) => `addq.b #1, ${address}`,
  gba: (address) => `ldr r0, =${address} : ldrb r1, [r0] : adds r1, #1 : strb r1, [r0]`,
  snes: (address) => `sep #$20 : lda ${address} : inc a : sta ${address}`,
};
Object.assign(increments, { gg: increments.sms, gbc: increments.gb });

slowTest.for(probes.map((probe) => [probe.platform.id, probe]))(
  "on the %s, hooks that do nothing change nothing, and one that counts does",
  async ([id, probe]) => {
    const { bootFrames, counter, scratch, debug, buttons } = probe;
    const call = tab.session("agent");
    const rom = romPatchOf(call);
    const step = (frames) => call("frame", { op: "step", frames });
    const { inRam } = debug.routine;
    const space = inRam ? probeRom(id).length + 8 : undefined;
    await tab.load(call, `probe.${id}`, withRoom(id), { coreOptions: probe.coreOptions });
    await step(bootFrames + 2);
    const play = async () => {
      if (inRam) await step(bootFrames + 2);
      await call("memory", { op: "write", address: scratch, hex: "5a" });
      const { screenHash } = await call("input", {
        op: "press",
        buttons: [buttons[0].name],
        port: buttons[0].port,
        frames: FRAMES,
      });
      const { hex } = await call("memory", { op: "read", address: counter, length: 10 });
      return { hex, screenHash: screenHash ?? (await step(1)).screenHash };
    };
    const restart = () => (inRam ? rom("boot") : call("timeline", { op: "seek", frame: bootFrames + 2 }));
    const random = new Random(1);
    const offsets = inRam
      ? Array.from({ length: HOOKS / 4 }, () => probeRom(id).length - 1 - Math.floor(random.next() * 80))
      : await offsetsThatRun(call, FRAMES, HOOKS);
    if (inRam) {
      await expect(rom("hook", { address: debug.routine.address, asm: "nop" })).rejects.toThrow(
        /loaded into RAM.*"space"/,
      );
      await call("loadMedia", { path: `probe.${id}`, coreOptions: probe.coreOptions });
    }
    const expected = await play();
    expect(expected.screenHash).toBeDefined();
    let made = 0;
    for (const [index, offset] of offsets.entries()) {
      if (!inRam) await restart();
      const { refused, listing, live } = await hookNear(rom, offset, {
        asm: "nop",
        space,
        save: index % 2 === 1,
      });
      if (refused) continue;
      if (inRam) await restart();
      made += Number(inRam || live);
      expect(await play(), listing).toEqual(expected);
      await rom("undo");
    }
    expect(made).toBeGreaterThanOrEqual(offsets.length * 0.75);

    const tally = counter + 0x30;
    const asm = increments[id]?.(tally) ?? `inc ${tally}`;
    if (!inRam) await restart();
    await rom("hook", { address: debug.routine.inner, asm, space, save: true });
    if (inRam) await restart();
    await play();
    const before = await peek(call, tally);
    await step(FRAMES);
    expect(((await peek(call, tally)) - before) & 0xff).toBe(2 * FRAMES);
  },
  240_000,
);
