/** From the call that loads a ROM to its first picture, and what a second machine takes from the first. */

import { stopAll } from "../../tests/support/cleanup.ts";
import { chosenPlatforms, median, medians, report, romFor, stage, timeOf, wholeFrames } from "../measure.ts";

const ROUND_MS = 1500;

async function measure(id) {
  const { call, page } = await stage();
  const { path } = romFor(id);
  const start = (machine) =>
    call("loadMedia", { path, machine }).then(() => call("frame", { op: "stepAndShot", frames: 1, machine }));
  await call("library");
  const cold = await timeOf(() => start("one"));
  const warm = [];
  for (let round = 0; round < 3; round++) {
    await call("host", { op: "unload", machine: "one" });
    await page.reload({ waitUntil: "networkidle" });
    warm.push(await timeOf(() => start("one")));
  }
  await wholeFrames(call, 600);
  const frameMs = (await timeOf(() => wholeFrames(call, 600))) / 600;
  for (const [how, ms] of Object.entries({ cold, warm: median(warm) }))
    report(`${id}: first frame, ${how}`, Math.round(ms / frameMs), {
      unit: " frames",
      detail: `${Math.round(ms)} ms`,
    });

  await start("two");
  const step = (machine) => call("frame", { op: "step", frames: Math.round(ROUND_MS / frameMs), machine });
  await Promise.all([step("one"), step("two")]);
  const ms = await medians(3, {
    one: () => step("one"),
    both: () => Promise.all([step("one"), step("two")]),
  });
  report(`${id}: frames of two machines / of one`, (2 * ms.one) / ms.both);
}

export async function run() {
  for (const { id } of chosenPlatforms()) await measure(id).finally(stopAll);
}
