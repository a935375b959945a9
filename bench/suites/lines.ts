/** What a step through the source costs beside an instruction's, in each starter's own game. */
import { join } from "node:path";
import { STARTER_PLATFORMS } from "../../relay/local/building/scaffold.ts";
import { folderUntilStop } from "../../tests/support/cleanup.ts";
import { chosenPlatforms, median, report, stage, timeOf } from "../measure.ts";

const STEPS = 12;
const ROUNDS = 3;

export async function run() {
  const { call } = await stage(["--build"]);
  for (const { id } of chosenPlatforms().filter(({ id }) => STARTER_PLATFORMS.includes(id))) {
    const path = join(folderUntilStop(), id);
    await call("build", { op: "scaffold", platform: id, path });
    await call("build", { op: "run", path, frames: 120 });
    await call("input", { op: "set", buttons: ["down"] });
    const times = { step: [], into: [], over: [], back: [], locals: [] };
    const time = async (name, args) => times[name].push(await timeOf(() => call("cpu", args)));
    for (let round = 0; round < ROUNDS; round++) {
      await call("breakpoint", { op: "add", address: "read_pad" });
      await call("breakpoint", { op: "continue" });
      await call("breakpoint", { op: "remove" });
      for (let step = 0; step < STEPS; step++) {
        await time("into", { op: "stepLine", how: "into" });
        await time("over", { op: "stepLine" });
        await time("back", { op: "stepLine", back: true });
        await time("step", { op: "step" });
        await time("locals", { op: "locals" });
      }
    }
    const stepMs = median(times.step);
    for (const name of ["into", "over", "back"])
      report(`${id}: a line step (${name}) against an instruction step`, median(times[name]) / stepMs, {
        most: 2,
        detail: `an instruction step takes ${stepMs.toFixed(1)} ms`,
      });
    report(`${id}: locals against an instruction step`, median(times.locals) / stepMs);
    await call("host", { op: "unload" });
  }
}
