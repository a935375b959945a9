/** What the relay, the tab and its Workers hold after a collection: their heaps, and the buffers that those keep. */
import { on, once } from "node:events";
import { readFileSync } from "node:fs";

const ON_SIGNAL = `process.on("SIGUSR2", () => {
  gc();
  const { heapUsed, external } = process.memoryUsage();
  console.log(heapUsed + external);
})`;

/** With these options of `startRelay`, the relay prints the size of its heap on SIGUSR2. */
export const REPORTS_HEAP = {
  env: { NODE_OPTIONS: `--expose-gc --import=data:text/javascript,${encodeURIComponent(ON_SIGNAL)}` },
};

async function heapSize(send) {
  await send("HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize, embedderHeapUsedSize } = await send("Runtime.getHeapUsage");
  return usedSize + backingStorageSize + embedderHeapUsedSize;
}

async function workerHeapSize(session, { targetId }) {
  const { sessionId } = await session.send("Target.attachToTarget", { targetId });
  const bytes = await heapSize(async (method) => {
    const messages = on(session, "Target.receivedMessageFromTarget");
    await session.send("Target.sendMessageToTarget", {
      sessionId,
      message: JSON.stringify({ id: 1, method }),
    });
    // The Worker's own events come between the answers.
    for await (const [{ message }] of messages) if (JSON.parse(message).id) return JSON.parse(message).result;
  });
  await session.send("Target.detachFromTarget", { sessionId });
  return bytes;
}

export async function megabytesIn({ relay, page }) {
  relay.child.kill("SIGUSR2");
  const [printed] = await once(relay.child.stdout, "data");
  const session = await page.context().newCDPSession(page);
  const bytes = { relay: Number(printed), tab: await heapSize((method) => session.send(method)), Worker: 0 };
  for (const target of (await session.send("Target.getTargets")).targetInfos)
    if (target.type === "worker") bytes.Worker += await workerHeapSize(session, target);
  await session.detach();
  return Object.fromEntries(Object.entries(bytes).map(([part, size]) => [part, size / 1e6]));
}

function residentMegabytes(pid) {
  try {
    return Number(/RssAnon:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1000;
  } catch {
    return 0;
  }
}

export const residentIn = (pids) => pids.reduce((sum, pid) => sum + residentMegabytes(pid), 0);

export async function browserPids(page) {
  const session = await page.context().browser().newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  return processInfo.map(({ id }) => id);
}

/** The time of an action, and the most that the relay and the browser grew by while it ran. Linux only. */
export async function costOf({ relay, page }, action) {
  await megabytesIn({ relay, page });
  const pids = [relay.child.pid, ...(await browserPids(page))];
  const resident = () => residentIn(pids);
  const samples = [resident()];
  const sampler = setInterval(() => samples.push(resident()), 20);
  const started = performance.now();
  await action().finally(() => clearInterval(sampler));
  return { ms: performance.now() - started, megabytes: Math.max(...samples, resident()) - samples[0] };
}
