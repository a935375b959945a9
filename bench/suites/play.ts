/** A minute of play on each platform, with sound. PLAY_SECONDS shortens it. */
import { setTimeout as sleep } from "node:timers/promises";
import { button, frameShown, playsPast } from "../../tests/support/page.ts";
import { choose } from "../../tests/support/page-files.ts";
import { chosenPlatforms, report, romFor, stage } from "../measure.ts";

const SECONDS = Number(process.env.PLAY_SECONDS ?? 60);
/** The browser is still optimizing the core during these. */
const WARM_UP_FRAMES = 240;

export async function run() {
  const { page, call } = await stage();
  const health = async () =>
    (await page.locator(".frame-counter").getAttribute("title")).match(/\d+/g).map(Number);
  for (const { id } of chosenPlatforms()) {
    await choose(page, /Open a ROM/, romFor(id).path);
    await playsPast(page, WARM_UP_FRAMES);
    const [before, first, started] = [await health(), await call("host"), performance.now()];
    await sleep(SECONDS * 1000);
    const rate =
      ((await call("host")).frame - first.frame) / ((performance.now() - started) / 1000) / first.fps;
    const [dropped, underruns] = (await health()).map((count, at) => count - before[at]);
    const detail = `${dropped} dropped, ${underruns} underruns, to frame ${await frameShown(page)} at ${rate.toFixed(3)} of the true rate`;
    report(`${id}: faults in ${SECONDS} s`, dropped + underruns, { most: 0, detail });
    await button(page, /^Close m/).click();
  }
}
