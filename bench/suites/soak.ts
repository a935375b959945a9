/** Memory after many calls, against that after the first fifth of them. CALLS shortens it. */
import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { chromium } from "playwright-core";
import { findBrowser } from "../../relay/local/browser/find.ts";
import { BROWSER_FLAGS } from "../../relay/local/browser/headless.ts";
import { folderUntilStop, onStop } from "../../tests/support/cleanup.ts";
import { connectAgent, startRelay } from "../../tests/support/relay.ts";
import { report, romFor } from "../measure.ts";
import { browserPids, megabytesIn, REPORTS_HEAP, residentIn } from "../memory.ts";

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

/** Gives where Playwright can attach. While it is attached, the tab keeps a record of every picture for it. */
async function openDetached(url) {
  const flags = ["--headless", "--remote-debugging-port=0", `--user-data-dir=${folderUntilStop()}`];
  const child = spawn(findBrowser(), [...flags, ...BROWSER_FLAGS, url]);
  // Not "exit": its helpers write to the profile until they end too.
  onStop(() => child.kill() && once(child, "close"));
  for await (const [printed] of on(child.stderr, "data")) {
    const [endpoint] = /ws:\S+/.exec(printed) ?? [];
    if (endpoint) return endpoint;
  }
}

async function measureMemory(relay, endpoint) {
  const browser = await chromium.connectOverCDP(endpoint);
  const [page] = browser.contexts()[0].pages();
  const heaps = await megabytesIn({ relay, page });
  // A heap leaves out the core's own memory, and IndexedDB's.
  const resident = residentIn(await browserPids(page));
  await browser.close();
  return { ...heaps, "the whole browser": resident };
}

export async function run() {
  const relay = await startRelay([], REPORTS_HEAP);
  const endpoint = await openDetached(relay.url);
  const { call } = await connectAgent(relay.url);
  await call("loadMedia", { path: romFor("nes").path });
  const samples = [];
  for (let done = 1; done <= CALLS; done++) {
    await call(...ROUND[done % ROUND.length]);
    if (done % (CALLS / 5) === 0) samples.push(await measureMemory(relay, endpoint));
  }
  for (const part of Object.keys(samples[0])) {
    const sizes = samples.map((sample) => sample[part]);
    report(`${part}: memory after ${CALLS} calls / after ${CALLS / 5}`, sizes.at(-1) / sizes[0], {
      most: 1.2,
      detail: `${sizes.map((size) => size.toFixed(1)).join(", ")} MB`,
    });
  }
}
