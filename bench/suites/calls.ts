/** What a small call costs, on the NES. */
import { medians, report, romFor, stage } from "../measure.ts";

export async function run() {
  const { client, call } = await stage([], {});
  await call("loadMedia", { path: romFor("nes").path });
  await call("frame", { op: "step", frames: 600 });
  const actions = {
    ping: () => client.ping(),
    read: () => call("memory", { op: "read", address: 0, length: 16 }),
    step: () => call("frame", { op: "step" }),
    shot: () => call("frame", { op: "stepAndShot" }),
  };
  await medians(300, actions);
  const ms = await medians(700, actions);
  const pair = (a, b) => `${ms[a].toFixed(2)} ms and ${ms[b].toFixed(2)} ms`;
  report("memory read / ping", ms.read / ms.ping, { most: 3, detail: pair("read", "ping") });
  report("stepAndShot / step, of one frame", ms.shot / ms.step, { most: 2, detail: pair("shot", "step") });
}
