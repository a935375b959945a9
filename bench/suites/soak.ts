/** Memory after many calls, against that after the first fifth of them. CALLS shortens it. */
import { report, romFor, stage } from "../measure.ts";
import { browserPids, megabytesIn, residentIn } from "../memory.ts";

const CALLS = Number(process.env.CALLS ?? 100_000);
const READ = ["memory", { op: "read", address: 0, length: 64 }];
const STEP = ["frame", { op: "step" }];
const ROUND = [
  ...[READ, STEP, READ, STEP, READ],
  ["frame", { op: "stepAndShot" }],
  ["input", { op: "press", buttons: ["a"], frames: 1 }],
  ["memory", { op: "evaluate", expressions: ["u8[0] + frame"] }],
  ["host", { op: "status" }],
  ["runUntil", { condition: "changed(frame)" }],
];

export async function run() {
  const staged = await stage([], { serviceWorkers: "block" });
  await staged.call("loadMedia", { path: romFor("nes").path });
  const weights = [];
  for (let done = 1; done <= CALLS; done++) {
    await staged.call(...ROUND[done % ROUND.length]);
    if (done % (CALLS / 5) !== 0) continue;
    // A heap leaves out the core's own memory, and IndexedDB's.
    const heaps = await megabytesIn(staged);
    weights.push({ ...heaps, "the whole browser": residentIn(await browserPids(staged.page)) });
  }
  for (const part of Object.keys(weights[0])) {
    const sizes = weights.map((weight) => weight[part]);
    report(`${part}: memory after ${CALLS} calls / after ${CALLS / 5}`, sizes.at(-1) / sizes[0], {
      most: 1.2,
      detail: `${sizes.map((size) => size.toFixed(1)).join(", ")} MB`,
    });
  }
}
