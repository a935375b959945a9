/** What the journal and a script each take from stepping, on the NES. */
import { nes } from "../../worker/platforms/nes/index.ts";
import { bareLoop } from "../bare-loop.ts";
import { medians, report, romFor, stage, wholeFrames } from "../measure.ts";

const FRAMES = 5000;

export async function run() {
  const { relay, page, call } = await stage();
  const { path, bytes } = romFor("nes");
  const bare = await bareLoop(page.context(), relay.url, nes, bytes, { stock: false });
  await call("loadMedia", { path });
  const ms = await medians(7, {
    bare: () => bare(FRAMES),
    step: () => wholeFrames(call, FRAMES),
    script: () =>
      call("script", {
        code: `for (let n = 0; n < ${FRAMES}; n++) { hold((read(0x10) + n) & 8 ? "left" : "right"); step(); }`,
      }),
  });
  report("recorded whole frames / bare loop", ms.bare / ms.step, { least: 0.95 });
  report("a script that reads and presses each frame / whole frames", ms.step / ms.script, { least: 0.8 });
}
