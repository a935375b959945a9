/** The log of a public game is what the debugger's own watcher, which hears every instruction and access, finds. */
import "fake-indexeddb/auto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { combine } from "../../worker/cores/instrumentation/combine-watchers.ts";
import { EVERYWHERE } from "../../worker/cores/instrumentation/tracer.ts";
import { bootRun } from "../../worker/engine/emulator/boot.ts";
import { runs } from "../../worker/engine/storage/records.ts";
import { Timeline } from "../../worker/engine/timeline/timeline.ts";
import { Accesses } from "../../worker/features/debugger/accesses.ts";
import { Debugger } from "../../worker/features/debugger/debugger.ts";
import { addressRunAt, Logged } from "../../worker/formats/code-log/code-log.ts";
import { loadCore } from "../support/cores.ts";
import { logOf, offsetsWith } from "../support/logs.ts";
import { useWorkspace } from "../support/workspace.ts";
import { corpusPath } from "./files.ts";

const tab = useWorkspace();
const FRAMES = 60;
/** Of a large ROM, the watcher is given the bytes that the log has, those near them, and a sample of the rest. */
const [NEAR, SAMPLED] = [4, 61];

async function play({ skip }, name, frames) {
  skip(!corpusPath(name));
  const call = tab.session("agent");
  const rom = new Uint8Array(readFileSync(corpusPath(name)));
  await tab.load(call, name, rom);
  await call("frame", { op: "step", frames });
  const [run] = await runs.values();
  const debug = await Debugger.open(await Timeline.open(run, await bootRun(loadCore, run)));
  return { rom, log: await logOf(call), debug };
}

async function watchPlainly(debug, offsets) {
  const read = new Set();
  const targets = offsets.map((offset) => ({ on: "read", place: { region: "rom", offset }, length: 1 }));
  const lines = new Map();
  const accesses = new Accesses(debug, targets, ({ target: { place }, by, via }) => {
    // The GBA's BIOS takes the number of a call from its `swi`, which does not make that instruction data.
    const isCallNumber = via === "BIOS" && by?.text === "ldrb r12, [lr, #-2]";
    if (!isCallNumber) read.add(place.offset);
  });
  const instruction = (cpu) => {
    const line = debug.code.running(cpu);
    lines.set(line.romOffset, line);
  };
  const watcher = combine(accesses.watcher, { pcs: EVERYWHERE, instruction });
  await debug.replayFrames(watcher, 0, FRAMES - 1);
  // The CPU runs Thumb's `bl` in two halves, which are one instruction in the log.
  const isSecondHalf = (offset) => lines.get(offset - 2)?.mode.thumb && lines.get(offset - 2).length === 4;
  return { ran: new Set([...lines.keys()].filter((offset) => !isSecondHalf(offset))), read };
}

test.for([
  "nes/thwaite.nes",
  "gb/tobu.gb",
  "gbc/ucity.gbc",
  "gba/anguna.gba",
  "snes/uwol.sfc",
  "genesis/airstriker.md",
  "sms/gravitybeam.sms",
  "gg/zoop.gg",
  "pce/bughunt.pce",
  "a2600/oystron.a26",
  "a7800/worm.a78",
])("%s", { timeout: 600_000 }, async (name, context) => {
  const { log, debug } = await play(context, name, FRAMES);
  const isNear = (offset) => log.flags.subarray(Math.max(0, offset - NEAR), offset + NEAR).some(Boolean);
  const { ran, read } = await watchPlainly(
    debug,
    [...log.flags.keys()].filter((at) => at % SAMPLED === 0 || isNear(at)),
  );
  const sorted = (set) => [...set].filter((offset) => offset !== undefined).sort((a, b) => a - b);
  const isCopied = (at) => log.copies.some(({ offset, length }) => at >= offset && at < offset + length);
  const differences = (ours, theirs, logged = new Set(ours)) => ({
    onlyLogged: ours.filter((offset) => !theirs.has(offset)),
    onlyWatched: sorted(theirs).filter((offset) => !logged.has(offset)),
  });
  const none = { onlyLogged: [], onlyWatched: [] };
  expect(read.size).toBeGreaterThan(100);
  expect
    .soft(
      differences(
        offsetsWith(log, Logged.OPCODE).filter((at) => !isCopied(at)),
        ran,
      ),
    )
    .toEqual(none);
  expect.soft(differences(offsetsWith(log, Logged.DATA), read)).toEqual(none);
});

test.for([
  ["lynx/raycast.lnx", 60],
  ["c64/climber.prg", 220],
])(
  "the code that %s runs from RAM is found in the file",
  { timeout: 600_000 },
  async ([name, frames], context) => {
    const { rom, log, debug } = await play(context, name, frames);
    const opcodes = new Map();
    const instruction = (cpu) => {
      const { pc, bytes } = debug.code.running(cpu);
      if (debug.timeline.emulator.debug.quickBus.find(pc)?.region.kind === "ram")
        opcodes.set(`${pc} ${bytes[0]}`, pc);
    };
    await debug.replayFrames({ pcs: EVERYWHERE, instruction }, 0, frames - 1);
    const logged = offsetsWith(log, Logged.OPCODE).map(
      (offset) => `${addressRunAt(log, offset)} ${rom[offset]}`,
    );
    expect(logged.filter((opcode) => !opcodes.has(opcode))).toEqual([]);
    // The rest is the Lynx's encrypted loader, and the routine that the C64's BASIC keeps in the zero page.
    expect(logged.length / opcodes.size).toBeGreaterThan(0.85);
  },
);
