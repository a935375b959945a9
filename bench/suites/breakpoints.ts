/** Play on the page, with sound, while breakpoints are armed and never hit. PLAY_SECONDS is how long each platform plays. */
import { setTimeout as sleep } from "node:timers/promises";
import { button, playsPast } from "../../tests/support/page.ts";
import { choose } from "../../tests/support/page-files.ts";
import { chosenPlatforms, medians, report, romFor, stage, wholeFrames } from "../measure.ts";

const SECONDS = Number(process.env.PLAY_SECONDS ?? 20);
/** The browser is still optimizing a core during these. */
const WARM_UP_FRAMES = 240;
const FRAMES = 200;

export async function run() {
  const { page, call } = await stage();
  const health = async () =>
    (await page.locator(".frame-counter").getAttribute("title")).match(/\d+/g).map(Number);
  for (const { id, cpus } of chosenPlatforms()) {
    await choose(page, /Open a ROM/, romFor(id).path);
    await playsPast(page, WARM_UP_FRAMES);
    await addBreakpoints(call, cpus[0]);
    await playsPast(page, (await call("host")).frame + WARM_UP_FRAMES);
    const [before, first, started] = [await health(), await call("host"), performance.now()];
    await sleep(SECONDS * 1000);
    const rate =
      ((await call("host")).frame - first.frame) / ((performance.now() - started) / 1000) / first.fps;
    const [dropped, underruns] = (await health()).map((count, at) => count - before[at]);
    report(`${id}: played speed with breakpoints`, rate, {
      least: 0.99,
      unit: " of real time",
      detail: `${dropped} dropped, ${underruns} underruns`,
    });

    await call("host", { op: "pause" });
    const ms = await medians(3, {
      plain: () => wholeFrames(call, FRAMES),
      armed: () => call("breakpoint", { op: "continue", maxFrames: FRAMES }),
    });
    report(`${id}: top speed with breakpoints`, FRAMES / first.fps / (ms.armed / 1000), {
      least: 1,
      unit: " of real time",
      detail: `${(ms.plain / ms.armed).toFixed(2)} of the plain core's`,
    });
    await button(page, /^Close m/).click();
  }
}

/**
 * Public games have no source, so a range of code stands for a line: both are heard at each of their instructions.
 * The two are far apart, as are the watched bytes, so that one interval around them would take in nearly everything.
 */
async function addBreakpoints(call, { addressBits }) {
  const add = (breakpoint) => call("breakpoint", { op: "add", condition: "0", ...breakpoint });
  const top = 2 ** Math.min(addressBits, 16);
  for (const address of [0x0140, top - 0x140]) await add({ on: "pc", address, length: 16 });
  const { regions } = await call("memory", { op: "regions" });
  const { name: region, size } = regions.find(({ kind }) => kind === "ram");
  for (const on of ["read", "write"])
    for (const share of [0.19, 0.81]) await add({ on, region, offset: Math.floor(size * share) });
}
