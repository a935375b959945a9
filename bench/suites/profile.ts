/** What a profile and coverage cost, against running the same frames with nothing watching. */
import { chosenPlatforms, medians, report, romFor, stage, timeOf, wholeFrames } from "../measure.ts";

const FRAMES = 1200;
const SETTLING_FRAMES = 300;

export async function run() {
  const { call } = await stage();
  for (const { id } of chosenPlatforms()) {
    const { game } = await call("loadMedia", { path: romFor(id).path });
    const { frame: from } = await call("frame", { op: "step", frames: SETTLING_FRAMES });
    const firstMs = await timeOf(() => call("watch", { op: "profile", frames: 1 }));
    const fromStart = (action) => async () => {
      await call("timeline", { op: "seek", frame: from });
      await action();
    };
    const ms = await medians(5, {
      seek: fromStart(() => {}),
      plain: fromStart(() => wholeFrames(call, FRAMES)),
      unseen: fromStart(() => call("frame", { op: "step", frames: FRAMES })),
      profile: fromStart(() => call("watch", { op: "profile", frames: FRAMES })),
      coverage: fromStart(() => call("watch", { op: "coverage", frames: FRAMES })),
    });
    const ratio = (a, b) => (ms[a] - ms.seek) / (ms[b] - ms.seek);
    report(`${id}: a profile against a plain replay`, ratio("profile", "plain"), {
      most: 3,
      detail: `${ratio("profile", "unseen").toFixed(2)} against one with no picture or sound; ${Math.round(ms.profile - ms.seek)} ms for ${FRAMES} frames; the first call took ${Math.round(firstMs)} ms`,
    });
    report(`${id}: coverage against a plain replay`, ratio("coverage", "plain"));
    await call("host", { op: "unload" });
    await call("library", { op: "remove", rom: game });
  }
}
