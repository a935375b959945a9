import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { keepReplacedState } from "../../relay/local/mame/nvram/replaced-states.ts";
import { scratchFolder } from "../support/scratch.ts";
import { slowTest } from "../support/tier.ts";
import { launched, liveCaller, SYSTEMS } from "./live-support.ts";
import { NES_PROBE } from "./support.ts";

const [, pacman, nes] = SYSTEMS;
const SAVED = 0x6000;
const DAY_MS = 86_400_000;

afterEach(() => vi.useRealTimers());

function waitDays(days) {
  const now = Date.now();
  vi.useFakeTimers({ toFake: ["Date"], now: now + days * DAY_MS });
}

/** A session with the NES probe, which copies its scratch byte to battery RAM. */
function player(call) {
  return {
    async launch(more = {}) {
      const { nvram } = await call("mame_launch", { system: "nes", media: nes.media, paused: true, ...more });
      await call("mame_run_frames", { n: 10 });
      return { ...nvram, saved: (await call("mame_read_memory", { addr: SAVED, len: 1 })).hex };
    },
    async save(hex) {
      await call("mame_write_memory", { addr: nes.scratch, hex });
      await call("mame_run_frames", { n: 2 });
    },
    stop: async () => (await call("mame_session_stop")).nvram,
  };
}

test("NVRAM outlives a stop, a launch in its place and its relay, and an old one comes back", async () => {
  const { call, live } = liveCaller();
  const game = player(call);
  await game.launch();
  await game.save("41");
  const first = await game.stop();
  expect(first).toEqual({ kept: expect.stringMatching(/^nes-/), current: true });
  expect(await game.launch({ debug: true })).toMatchObject({ from: first.kept, saved: "41" });
  await game.save("42");
  expect(await game.launch()).toMatchObject({ saved: "42", others: [{ id: first.kept, was: "replaced" }] });
  await game.save("43");
  await call("mame_resume");
  await live.close();

  const later = player(liveCaller().call);
  expect((await later.launch()).saved).toBe("43");
  expect(await later.stop()).toBeUndefined();
  expect((await later.launch({ nvram: first.kept })).saved).toBe("41");
  expect((await later.launch()).saved).toBe("41");
  await expect(later.launch({ nvram: "blnk" })).rejects.toThrow(/Did you mean "blank"/);
});

test("NVRAM outlives a stop in the middle of endless Lua that prints", async () => {
  const { call, context, lua } = liveCaller();
  const game = player(call);
  await game.launch();
  await game.save("41");
  const code = 'io.open("looping", "w"):close() while true do print(1) end';
  const ended = expect(lua(code)).rejects.toThrow(/was stopped/);
  await expect.poll(() => readdirSync(context.directory), { timeout: 30_000 }).toContain("looping");
  await game.stop();
  await ended;
  expect((await game.launch()).saved).toBe("41");
});

slowTest("a second session's and a blank start's are kept beside, for 30 days", async () => {
  const { callWith } = liveCaller();
  const [a, b] = ["a", "b"].map((session) => player(callWith({ session })));
  const { saved: blank } = await a.launch();
  await b.launch();
  await Promise.all([a.save("41"), b.save("42")]);
  const [first, second] = await Promise.all([a.stop(), b.stop()]).then((ends) =>
    ends.sort((x, y) => y.current - x.current),
  );
  expect([first.current, second.current]).toEqual([true, false]);
  expect(second.note).toMatch(/Another session.*kept beside/);

  expect((await a.launch({ nvram: "blank" })).saved).toBe(blank);
  await a.save("43");
  expect((await a.stop()).current).toBe(false);
  waitDays(29);
  expect(await a.launch()).toMatchObject({
    from: first.kept,
    others: [{ was: "beside" }, { id: second.kept }],
  });
  await a.save("44");
  await a.stop();
  waitDays(29);
  expect(await a.launch()).toMatchObject({ saved: "44", others: [{ id: first.kept }] });
  await a.stop();
  waitDays(400);
  expect((await a.launch()).saved).toBe("44");
  await a.stop();
  expect(readdirSync(process.env.ROMTAB_NVRAM_DIR).length).toBe(1);
});

slowTest("another ROM at the same path does not get it, and nor does a one-shot tool", async () => {
  const { call } = liveCaller();
  const game = player(call);
  const media = { cart: join(scratchFolder(), "game.nes") };
  copyFileSync(NES_PROBE, media.cart);
  const { saved: blank } = await game.launch({ media });
  await game.save("41");
  const { kept } = await game.stop();
  await call("mame_screenshot", { system: "nes", media, frames: 5 });
  expect(readdirSync(process.env.ROMTAB_NVRAM_DIR)).toEqual([kept]);

  writeFileSync(media.cart, readFileSync(NES_PROBE).fill(0x77, 0x3000, 0x3001));
  expect(await game.launch({ media })).toMatchObject({
    saved: blank,
    others: [{ id: kept, was: "another build's" }],
  });
  expect((await game.launch({ media, nvram: kept })).saved).toBe("41");
});

slowTest("a DIP switch stays where it was put", async () => {
  const { call, launch } = liveCaller();
  const lives = async () =>
    (await call("mame_inspect", { op: "dips" })).dips.find(({ name }) => name === "Lives").setting;
  await launch("pacman");
  await call("mame_inspect", { op: "setDip", name: "Lives", setting: "5" });
  await launch("pacman");
  expect(await lives()).toBe("5");
  await call("mame_inspect", { op: "setDip", name: "Lives", setting: "3" });
  await launch("pacman");
  expect(await lives()).toBe("3");
});

test("a state that is saved over stays for 30 days", async () => {
  const path = join(scratchFolder(), "level.sta");
  expect(await keepReplacedState(path)).toBeUndefined();
  const kept = [];
  for (const content of ["a", "b", "c"]) {
    writeFileSync(path, content);
    kept.push(await keepReplacedState(path));
    waitDays(20);
  }
  expect(() => readFileSync(kept[0])).toThrow(/ENOENT/);
  expect(kept.slice(1).map((copy) => readFileSync(copy, "utf8"))).toEqual(["b", "c"]);
});

test("mame_save_state names the state that it replaced, and that one loads", async () => {
  const { call, run } = await launched(pacman, 5);
  await call("mame_save_state", { name: "one" });
  await run(5);
  const { replaced } = await call("mame_save_state", { name: "one" });
  await call("mame_load_state", { name: replaced });
  expect((await call("mame_session_status")).frame).toBe(5);
});
