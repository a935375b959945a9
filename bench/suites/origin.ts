/**
 * What `watch origin` costs in processor time, against one replay of the frames that it went back through on the
 * instrumented core. PLATFORMS replaces the consoles whose pixels are followed.
 */
import { basename } from "node:path";
import { romOf } from "../../tests/origin/roms.ts";
import { openWorkspace } from "../../tests/support/workspace.ts";
import { report, romFor } from "../measure.ts";

const FRAMES = 2400;
const WARMING_FRAMES = 300;
const PIXEL = [80, 72];
/** These consoles' public games keep rewriting what the pixel is made of, which costs the most. */
const PLATFORMS = (process.env.PLATFORMS ?? "gb,sms,snes,pce").split(",");
const COUNTER = 0x300;
const RING = 0x400;

/** A NES program that sets a byte from its ROM, and then runs `work` once in so many frames. */
async function everyFewFrames(frames, work) {
  const source = `lda table : sta ${COUNTER} : sta ${RING} : ldx #0
    again: ldy #${frames}
    frame: bit $2002 : bpl frame : dey : bne frame
    ${work} : lda #0 : jmp again`;
  return (await romOf("nes", source, { table: [7] })).rom;
}

async function cpuTimeOf(action) {
  const before = process.cpuUsage();
  const result = await action();
  const { user, system } = process.cpuUsage(before);
  return [(user + system) / 1000, result];
}

export async function run() {
  const tab = openWorkspace();
  await tab.wipe();
  const call = tab.session("agent");
  const measure = async (what, file, rom, question) => {
    await tab.load(call, file, rom);
    // An early call loads and compiles the instrumented core, which the yardstick does not pay for either.
    await call("frame", { op: "step", frames: WARMING_FRAMES });
    await call("watch", { op: "origin", ...question });
    for (let frame = WARMING_FRAMES; frame < FRAMES; )
      ({ frame } = await call("frame", { op: "step", frames: FRAMES - frame }));
    const [originMs, found] = await cpuTimeOf(() => call("watch", { op: "origin", ...question }));
    const span = FRAMES - found.searchedTo;
    const { regions } = await call("memory", { op: "regions" });
    const { name: region, size } = regions.find(({ kind }) => kind === "ram");
    await call("timeline", { op: "seek", frame: found.searchedTo });
    await call("breakpoint", { op: "add", on: "write", region, offset: size >> 1, condition: "0" });
    const [replayMs, replayed] = await cpuTimeOf(() =>
      call("breakpoint", { op: "continue", maxFrames: span }),
    );
    await call("breakpoint", { op: "remove" });
    const stopped = found.stopped ?? replayed.stopped;
    report(`${what}, against one instrumented replay`, stopped ? Number.NaN : originMs / replayMs, {
      most: 3,
      detail: `${span} frames back, in ${Math.round(originMs)} ms${stopped ? `, stopped by ${stopped}` : ""}`,
    });
  };

  for (const id of PLATFORMS) {
    const { path, bytes } = romFor(id);
    await measure(`${id}: origin of a pixel`, basename(path), bytes, { at: PIXEL });
  }
  for (const frames of [8, 40]) {
    const counter = await everyFewFrames(frames, `inc ${COUNTER}`);
    await measure(`nes: a counter that rises every ${frames} frames`, `counter${frames}.nes`, counter, {
      address: COUNTER,
    });
  }
  const moved = await everyFewFrames(40, `lda ${RING},x : inx : sta ${RING},x`);
  await measure("nes: a byte that moves to a new place every 40 frames", "moved.nes", moved, {
    address: RING + 50,
  });
  await tab.workspace.close();
}
