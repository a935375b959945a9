import { join } from "node:path";
import { expect, test } from "vitest";
import { platformById } from "../../worker/platforms/index.ts";
import { ROOT } from "../support/roms.ts";
import { useAgent } from "./agent.ts";
import { GAMES } from "./files.ts";

const agent = useAgent();
const MOMENTS = 8;
/** It writes to the chip in the middle of a line. */
const MID_LINE = { "pce/bughunt.pce": 1 };
/** Right moves its palette writes into the middle of the lines, which tears the core's picture too. */
const UNSTEERED = "pce/512_colours.pce";
const TILED = [...GAMES, ["gb/dmg-acid2.gb", "gb"]].filter(([, platform]) => platformById(platform).video);

test.for(TILED)("%s is drawn again from its tiles, pixel for pixel", async ([file, platform], context) => {
  await agent.load(context, file, 300);
  const { buttons } = platformById(platform).ports[0];
  const start = Object.keys(buttons).filter((name) => ["start", "run", "1"].includes(name));
  const steer = file === UNSTEERED ? [] : ["right"];
  const wrongPixels = [];
  for (let moment = 0; moment < MOMENTS; moment++) {
    const steps = [{ buttons: start, frames: 5 }, { frames: 120 }, { buttons: steer, frames: 25 }];
    await agent.call("input", { op: "sequence", steps });
    wrongPixels.push((await agent.call("graphics", { op: "grid" })).wrongPixels ?? 0);
  }
  for (const op of ["grid", "sprites", "tiles", "palette", "background"]) {
    const path = join(ROOT, "dist/corpus", `${file.replace("/", "-")}-${op}.png`);
    await agent.call("graphics", { op, path, picture: false });
  }
  expect(Math.max(...wrongPixels)).toBeLessThanOrEqual(MID_LINE[file] ?? 0);
});
