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
import { Logged } from "../../worker/formats/code-log/code-log.ts";
import { loadCore } from "../support/cores.ts";
import { logOf, offsetsWith } from "../support/logs.ts";
import { useWorkspace } from "../support/workspace.ts";
import { corpusPath } from "./files.ts";

const tab = useWorkspace();
const FRAMES = 60;
/** Of a large ROM, the watcher is given the bytes that the log has, those near them, and a sample of the rest. */
const [NEAR, SAMPLED] = [4, 61];

async function watchPlainly(offsets) {
  const [run] = await runs.values();
  const debug = await Debugger.open(await Timeline.open(run, await bootRun(loadCore, run)));
  const [ran, read] = [new Set(), new Set()];
  const targets = offsets.map((offset) => ({ on: "read", place: { region: "rom", offset }, length: 1 }));
  const accesses = new Accesses(debug, targets, ({ target }) => read.add(target.place.offset));
  const instructions = { pcs: EVERYWHERE, instruction: (cpu) => ran.add(debug.code.running(cpu).romOffset) };
  const watcher = combine(accesses.watcher, instructions);
  await debug.replayFrames(watcher, 0, FRAMES - 1);
  return { ran, read };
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
])("%s", { timeout: 600_000 }, async (name, { skip }) => {
  skip(!corpusPath(name));
  const call = tab.session("agent");
  await tab.load(call, name, new Uint8Array(readFileSync(corpusPath(name))));
  await call("frame", { op: "step", frames: FRAMES });
  const log = await logOf(call);
  const isNear = (offset) => log.flags.subarray(Math.max(0, offset - NEAR), offset + NEAR).some(Boolean);
  const { ran, read } = await watchPlainly(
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
