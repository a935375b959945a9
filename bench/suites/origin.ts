/** What `watch origin` costs, against one replay of the same frames on the instrumented core. PLAY_MINUTES is how long the run is. */
import { chosenPlatforms, report, romFor, stage, timeOf } from "../measure.ts";

const FRAMES = Math.round(Number(process.env.PLAY_MINUTES ?? 1) * 3600);
const PIXEL = [80, 72];

export async function run() {
  const { call } = await stage();
  for (const { id } of chosenPlatforms()) {
    await call("loadMedia", { path: romFor(id).path });
    for (let frame = 0; frame < FRAMES; )
      ({ frame } = await call("frame", { op: "step", frames: FRAMES - frame }));
    await call("cpu");
    let found;
    const originMs = await timeOf(async () => {
      found = await call("watch", { op: "origin", at: PIXEL });
    });
    const { regions } = await call("memory", { op: "regions" });
    const { name: region, size } = regions.find(({ kind }) => kind === "ram");
    const from = found.searchedTo;
    await call("timeline", { op: "seek", frame: from });
    await call("breakpoint", { op: "add", on: "write", region, offset: size >> 1, condition: "0" });
    const replayMs = await timeOf(() => call("breakpoint", { op: "continue", maxFrames: FRAMES - from }));

    report(`${id}: origin of a pixel against one instrumented replay`, originMs / replayMs, {
      most: 3,
      detail: `${FRAMES - from} frames back, in ${Math.round(originMs)} ms${found.stopped ? ", stopped" : ""}`,
    });
  }
}
