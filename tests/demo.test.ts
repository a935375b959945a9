/** Plays the demo with buttons alone, as the planted bugs must be within a player's reach. */
import { join } from "node:path";
import { expect, test } from "vitest";
import { recordSound } from "../worker/engine/play/speaker.ts";
import { screenHash } from "../worker/formats/pictures/picture.ts";
import { nes } from "../worker/platforms/nes/index.ts";
import { boot, readBytes } from "./support/cores.ts";
import { buildDemo, DEMO, demoLabels } from "./support/demo.ts";
import { casesOf } from "./support/tier.ts";

const [TITLE, PLAYING, PAUSED, GAME_OVER] = [0, 1, 2, 3];
const ROCKS = [0, 1, 2, 3, 4, 5];

async function powerOn(folder = DEMO) {
  const emulator = await boot(nes, await readBytes(join(folder, "demo.nes")));
  const labels = demoLabels(folder);
  const read = (name, index = 0) => emulator.bus.region("ram").bytes[labels[name] + index];
  /** Says whether the game read the controller in the last frame. */
  const hold = (buttons, frames = 1) => {
    emulator.hold([buttons, []]);
    return Array.from({ length: frames }, () => emulator.runFrame()).at(-1);
  };
  const towards = (x, y) => {
    const [dx, dy] = [x - read("ship_x"), y - read("ship_y")];
    return [dx > 1 && "right", dx < -1 && "left", dy > 1 && "down", dy < -1 && "up"].filter(Boolean);
  };
  const rocks = () => ROCKS.map((rock) => [read("rock_x", rock), read("rock_y", rock)]);
  const game = {
    emulator,
    read,
    hold,
    press(button) {
      hold([button], 2);
      return hold([], 6);
    },
    playUntil(isDone, choose) {
      for (let frame = 0; !isDone(); frame++) {
        if (frame > 5000)
          throw new Error(`The player got no further than ${read("score").toString(16)} stars.`);
        hold(choose(frame));
      }
    },
    chaseStar() {
      const [x, y] = [read("ship_x"), read("ship_y")];
      const threat = rocks().find(
        ([rockX, rockY]) => Math.abs(rockX - x) < 17 && y - rockY > -15 && y - rockY < 30,
      );
      if (!threat) return towards(read("star_x"), read("star_y"));
      return [(threat[0] > x && x > 32) || x > 208 ? "left" : "right"];
    },
    chaseRock: () => towards(...rocks().sort((a, b) => a[1] - b[1])[2]),
    reachLevel: (level) => game.playUntil(() => read("level") === level, game.chaseStar),
    loudness: (frames, buttons = []) =>
      recordSound(emulator.core, () => hold(buttons, frames)).reduce(
        (most, sample) => Math.max(most, Math.abs(sample)),
        0,
      ),
    text: () =>
      Buffer.from(emulator.bus.region("nametables").bytes.subarray(0, 960))
        .toString("latin1")
        .replace(/[\0 ]+/g, " "),
  };
  hold([], 30);
  return game;
}

test("the demo goes from its title through play and a pause to game over, and round again", async () => {
  const game = await powerOn();
  const { read } = game;
  expect(game.text()).toContain("PRESS START");
  expect(game.loudness(30)).toBeGreaterThan(1000);

  game.press("start");
  const x = read("ship_x");
  game.hold(["left"], 5);
  game.hold(["left", "a"], 4);
  expect([read("mode"), x - read("ship_x")]).toEqual([PLAYING, 5 * 2 + 4 * 5]);
  game.reachLevel(3);
  game.hold([]);
  expect(game.text()).toContain("SCORE 10 LEVEL 3");

  game.press("start");
  game.hold([], 120);
  const paused = screenHash(game.emulator.picture());
  expect(game.loudness(30, ["right"])).toBeLessThan(50);
  expect([read("mode"), screenHash(game.emulator.picture())]).toEqual([PAUSED, paused]);
  expect(game.text()).toContain("PAUSED");

  game.press("start");
  game.playUntil(() => read("mode") === GAME_OVER, game.chaseRock);
  expect(game.loudness(30)).toBeGreaterThan(1000);
  expect(game.text()).toMatch(/SCORE (\d\d) .*LIVES 0.*GAME OVER.*BEST \1/);
  game.press("start");
  expect(read("mode")).toBe(TITLE);
  game.press("start");
  expect(game.text()).toContain("SCORE 00 LEVEL 1 LIVES 3");
});

/** For each bug, a way to play from level 2, which says whether it showed. */
const BUGS = [
  [
    1,
    "a pause after a hit never ends",
    (game) => {
      game.playUntil(() => game.read("shield") > 60, game.chaseRock);
      game.press("start");
      return !game.press("start") && game.read("mode") === PAUSED;
    },
  ],
  [
    2,
    "a dash goes through the wall",
    (game) => {
      game.playUntil(
        () => game.read("ship_x") === 16,
        () => ["left"],
      );
      game.hold(["left", "a"], 2);
      return game.read("ship_x") < 16;
    },
  ],
  [
    3,
    "the score is not decimal",
    (game) => {
      game.reachLevel(3);
      return (game.read("score") & 0xf) > 9;
    },
  ],
  [
    4,
    "level 3 jams the CPU",
    (game) => {
      game.reachLevel(3);
      const frames = game.read("frames");
      game.hold([], 10);
      return game.read("frames") === frames;
    },
  ],
  [
    5,
    "a hit after a dash costs two lives",
    (game) => {
      const lives = game.read("lives");
      game.playUntil(
        () => game.read("lives") !== lives,
        (frame) => [...game.chaseRock(), ...(frame % 2 ? ["a"] : [])],
      );
      return ((lives - game.read("lives")) & 0xff) === 2;
    },
  ],
];

test.for(casesOf(BUGS.slice(0, 1), BUGS.slice(1)))(
  "with BUG=%i, and not without, %s",
  async ([bug, , shows]) => {
    const seen = [];
    for (const folder of [DEMO, buildDemo(bug)]) {
      const game = await powerOn(folder);
      game.press("start");
      game.reachLevel(2);
      seen.push(shows(game));
    }
    expect(seen).toEqual([false, true]);
  },
);
