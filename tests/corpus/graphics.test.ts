import { join } from "node:path";
import { expect, test } from "vitest";
import { decodePng } from "../../worker/formats/pictures/read-png.ts";
import { platformById } from "../../worker/platforms/index.ts";
import { ROOT } from "../support/roms.ts";
import { useAgent } from "./agent.ts";
import { GAMES } from "./files.ts";

const agent = useAgent();
const MOMENTS = 8;
/** The number of wrong pixels that are allowed in a game that writes to the chip in the middle of a line. */
const MID_LINE = { "pce/bughunt.pce": 1 };
/** Right moves its palette writes into the middle of the lines, which tears the core's picture too. */
const UNSTEERED = "pce/512_colours.pce";
const TILED = [...GAMES, ["gb/dmg-acid2.gb", "gb"]].filter(([, platform]) => platformById(platform).video);

test.for(TILED)("%s is drawn again from its tiles, pixel for pixel", async ([file, platform], context) => {
  await agent.load(context, file, 300);
  const { buttons } = platformById(platform).ports[0];
  const start = Object.keys(buttons).filter((name) => ["start", "run", "1"].includes(name));
  const steer = file === UNSTEERED ? [] : ["right"];
  let mostColours = 0;
  for (let moment = 0; moment < MOMENTS; moment++) {
    const steps = [{ buttons: start, frames: 5 }, { frames: 120 }, { buttons: steer, frames: 25 }];
    await agent.call("input", { op: "sequence", steps });
    const { matchesScreen, wrongPixels } = await agent.call("graphics", { op: "grid" });
    if (file in MID_LINE && matchesScreen === false) expect(wrongPixels).toBeLessThanOrEqual(MID_LINE[file]);
    else expect(matchesScreen, `${wrongPixels} wrong pixels at moment ${moment}`).toBe(true);
    const { images } = await agent.call("frame", { op: "screenshot" });
    mostColours = Math.max(mostColours, new Set(decodePng(images[0]).pixels).size);
  }
  // A blank screen would match whatever the tiles were decoded as.
  expect(mostColours).toBeGreaterThan(1);
  for (const op of ["grid", "sprites", "tiles", "palette", "background"]) {
    const path = join(ROOT, "dist/corpus", `${file.replace("/", "-")}-${op}.png`);
    await agent.call("graphics", { op, path, picture: false });
  }
});
