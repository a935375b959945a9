/** What it costs to bring the code/data log up to date, against replaying the same frames with nothing watching. */
import { chosenPlatforms, median, report, romFor, stage, timeOf, wholeFrames } from "../measure.ts";

const FRAMES = 1200;
const SETTLING_FRAMES = 300;
const ROUNDS = 5;

export async function run() {
  const { call } = await stage();
  const log = () => timeOf(() => call("disasm", { op: "log", timeBudget: 600 }));
  for (const { id } of chosenPlatforms()) {
    const { game } = await call("loadMedia", { path: romFor(id).path });
    await call("frame", { op: "step", frames: SETTLING_FRAMES });
    const firstMs = await log();
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++)
      rounds.push({
        plain: await timeOf(() => wholeFrames(call, FRAMES)),
        logged: await log(),
        again: await log(),
      });
    const ms = (name) => Math.round(median(rounds.map((round) => round[name])));
    report(
      `${id}: logging against a plain replay`,
      median(rounds.map(({ plain, logged }) => logged / plain)),
      {
        most: 4,
        detail: `${ms("logged")} ms for ${FRAMES} frames; ${ms("again")} ms with no new play; the first call took ${Math.round(firstMs)} ms`,
      },
    );
    await call("host", { op: "unload" });
    await call("library", { op: "remove", rom: game });
  }
}
