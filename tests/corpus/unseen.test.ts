import { test } from "vitest";
import { platformById } from "../../worker/platforms/index.ts";
import { boot, bootStock, readBytes } from "../support/cores.ts";
import { expectSamePlay } from "../support/unseen.ts";
import { corpusPath, GAMES } from "./files.ts";

const STEPS = [9, 10, 40, 97, 150, 33, 200, 61, 300, 45, 120];

test.for(GAMES)("%s plays with every shortcut as on the unmodified core", async ([file, id], { skip }) => {
  skip(!corpusPath(file));
  const [platform, rom] = [platformById(id), await readBytes(corpusPath(file))];
  expectSamePlay(await bootStock(platform, rom), await boot(platform, rom), STEPS);
});
