/** What C types cost in a condition that is judged at every instruction, against the same reads by address. */
import { medians, report, romFor, stage } from "../measure.ts";

const FRAMES = 20;
const SOURCE = "struct Coin { u8 x; s16 y; }; __at(0x300) struct Coin coins[256]; __at(0x10) u8 slot;";

export async function run() {
  const { call } = await stage();
  await call("loadMedia", { path: romFor("nes").path });
  await call("frame", { op: "step", frames: 60 });
  await call("symbols", { op: "declare", source: SOURCE });
  const judging = (value) => async () => {
    await call("breakpoint", {
      op: "add",
      on: "pc",
      address: 0x8000,
      length: 0x8000,
      condition: `${value} > 99999`,
    });
    await call("breakpoint", { op: "continue", maxFrames: FRAMES });
    await call("breakpoint", { op: "remove" });
  };
  const ms = await medians(5, {
    plain: judging("s16[0x301 + 3 * u8[0x10]]"),
    typed: judging("coins[slot].y"),
  });
  report("a condition with C types / one with addresses", ms.typed / ms.plain, {
    most: 1.5,
    detail: `${Math.round(ms.typed)} ms for ${FRAMES} frames`,
  });
}
