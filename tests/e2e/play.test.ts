import { expect, test } from "vitest";
import { decodePng } from "../../worker/formats/pictures/read-png.ts";
import { readHex } from "../support/calls.ts";
import { button, frameShown, pause, playDemo, playsPast, SLOW, saveSlot } from "../support/page.ts";
import { choose, downloaded, drop } from "../support/page-files.ts";
import { probePath, probeRom } from "../support/roms.ts";
import { PHONE, setUp } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

async function playing(platform = "nes", context = {}) {
  const stage = await setUp(context);
  await choose(stage.page, /Open a ROM/, probePath(platform));
  await playsPast(stage.page, 20);
  const holds = (...held) =>
    expect.poll(async () => (await stage.call("host")).held.slice(0, held.length), SLOW).toEqual(held);
  return { ...stage, holds };
}

slowTest("the keyboard reaches the game, and a remapped key is remembered", async () => {
  const { page, call, holds } = await playing();
  await page.keyboard.down("Enter");
  await expect.poll(() => readHex(call, "$18"), SLOW).toBe("10");
  await page.keyboard.up("Enter");
  await holds([]);

  await button(page, "Controls").click();
  await page.getByRole("tab", { name: "Controller 2" }).click();
  await button(page, "Keyboard for A: None").click();
  await page.keyboard.press("x");
  await page.reload();
  await button(page, /go on|Take the controls/).click();
  await page.keyboard.down("x");
  await holds([], ["a"]);
});

slowTest("two gamepads are two players, and one that the browser does not know is set up first", async () => {
  const { page, holds } = await playing("genesis");
  await page.evaluate(() => {
    const pad = (id, down, axes) => ({
      id,
      axes,
      mapping: "standard",
      buttons: Array.from({ length: 16 }, (_, at) => ({ pressed: at === down })),
    });
    navigator.getGamepads = () => [pad("One", 1, [0, 0]), null, pad("Two", 9, [-1, 0])];
    dispatchEvent(new Event("gamepadconnected"));
  });
  await holds(["c"], ["start", "left"]);

  // A cheap USB pad: the D-pad is a hat on axis 2, the left shoulder is an axis that rests at -1, and Start is button 3.
  const [REST, UP, RIGHT, DOWN, DOWN_LEFT, LEFT] = [9 / 7, -1, -3 / 7, 1 / 7, 3 / 7, 5 / 7];
  const show = ({ down, hat = REST, trigger = -1 } = {}) =>
    page.evaluate(
      ([down, axes]) => {
        const buttons = Array.from({ length: 10 }, (_, at) => ({ pressed: at === down }));
        navigator.getGamepads = () => [{ id: "USB pad", mapping: "", buttons, axes }];
      },
      [down, [0, 0, hat, trigger]],
    );
  await show({ down: 9 });
  await page.evaluate(() => dispatchEvent(new Event("gamepadconnected")));
  await holds([], []);
  await show();
  await button(page, "Set it up").click();
  await page.getByText("Step 1 of").waitFor();
  const presses = [
    ...[UP, DOWN, LEFT, RIGHT].map((hat) => ({ hat })),
    ...[2, 1, 9, 0].map((down) => ({ down })),
  ];
  for (const [step, press] of [...presses, { trigger: 1 }].entries()) {
    await show(press);
    await page.getByText(`Step ${step + 2} of`).waitFor();
    await show();
  }
  for (const _ of ["right shoulder", "Select"]) await button(page, "Skip").click();
  await expect
    .poll(async () => {
      await show();
      await page.waitForTimeout(50);
      await show({ down: 3 });
      await page.waitForTimeout(50);
      return page.getByText("Step 13 of").count();
    }, SLOW)
    .toBe(1);
  await button(page, "Finish").click();
  await holds(["start"]);
  await show({ down: 2, hat: DOWN_LEFT });
  await holds(["b", "down", "left"]);
  await show({ trigger: 1 });
  await holds(["x"]);
});

slowTest("two thumbs play on a phone", async () => {
  const { page, holds } = await playing("pce", PHONE);
  const [cross, key] = await Promise.all([
    page.locator(".cross").boundingBox(),
    page.locator(".key", { hasText: "II" }).boundingBox(),
  ]);
  const touches = await page.context().newCDPSession(page);
  const touchPoints = [
    { x: cross.x + cross.width - 20, y: cross.y + 20 },
    { x: key.x + 25, y: key.y + 25 },
  ];
  await touches.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
  await holds(["ii", "up", "right"]);
  await touches.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await holds([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

slowTest("a console's switches and a computer's keys can be pressed", async () => {
  const { page, holds } = await playing("atari2600");
  await button(page, "Select").hover();
  await page.mouse.down();
  await holds(["select"]);
  await page.mouse.up();
  await drop(page, { "probe.prg": probeRom("c64") });
  await button(page, "Use my keys as its keyboard").click();
  await button(page, "Pause").waitFor();
  await page.keyboard.down('"');
  const askHost = () => page.request.post(new URL("/tool/host", page.url()).href, { data: {} });
  await expect.poll(async () => (await (await askHost()).json()).held[0], SLOW).toEqual(["2", "leftShift"]);
});

test("pause, frame advance, rewind, states, reset and screenshot", async () => {
  const { page, call } = await playing();
  const counter = () => readHex(call, 0x10);
  await button(page, "Fast-forward").click();
  await playsPast(page, 300);
  await button(page, "Slow motion").click();
  expect(await button(page, "Fast-forward").getAttribute("aria-pressed")).toBe("false");
  const paused = await pause(page);
  await page.keyboard.press(".");
  await expect.poll(() => frameShown(page), SLOW).toBe(paused + 1);

  const saved = await counter();
  await saveSlot(page);
  await page.keyboard.down("Backspace");
  await expect.poll(() => frameShown(page), SLOW).toBeLessThan(paused - 10);
  await page.keyboard.up("Backspace");
  await button(page.locator(".toolbar"), "Play").waitFor();
  await page.getByRole("tab", { name: "States" }).click();
  await button(page, "Load slot 1").click();
  await page.getByText("Loaded slot 1.").waitFor();
  expect(await counter()).toBe(saved);
  expect(
    await button(page, "Load slot 1")
      .locator("img")
      .evaluate((image) => image.naturalWidth),
  ).toBe(256);

  const state = await downloaded(page, () => button(page, "Export slot 1").click());
  await button(page, "Switch off and on").click();
  await expect.poll(async () => (await call("frame", { op: "screenshot" })).notes, SLOW).toBeDefined();
  await choose(page, "Import a state", state);
  await page.getByText("Loaded the state into probe.").waitFor();
  expect(await counter()).toBe(saved);
  const shot = await downloaded(page, () => button(page, "Screenshot").click());
  expect(decodePng(shot.buffer)).toMatchObject({ width: 256, height: 240 });
});

slowTest(
  "the screen has the console's shape, at whole multiples if asked, and goes full screen",
  async () => {
    const { page } = await playing("gg");
    const size = () => page.locator(".screen canvas").boundingBox();
    expect((await size()).width / (await size()).height).toBeCloseTo(4 / 3, 2);
    expect((await size()).height % 144).not.toBe(0);
    await button(page, "Settings").click();
    await page.getByLabel("Scaling").selectOption("integer");
    await page.getByLabel("Aspect ratio").selectOption("square");
    await page.keyboard.press("Escape");
    const { width, height } = await size();
    expect([Math.round(width) % 160, height % 144]).toEqual([0, 0]);
    await page.keyboard.press("f");
    await page.waitForFunction(() => document.fullscreenElement?.className === "stage");
  },
);

slowTest("the demo sounds through a worklet, and runs as well when sound is blocked", async () => {
  const { page } = await setUp();
  await page.addInitScript(() => {
    const { connect } = AudioWorkletNode.prototype;
    AudioWorkletNode.prototype.connect = function (target) {
      window.analyser = connect.call(this, this.context.createAnalyser());
      return connect.call(this, target);
    };
  });
  await page.reload();
  await playDemo(page, 20);
  await page.keyboard.press("Enter", { delay: 100 });
  await page.waitForFunction(() => {
    const samples = new Float32Array(2048);
    window.analyser?.getFloatTimeDomainData(samples);
    return Math.max(...samples) - Math.min(...samples) > 0.02;
  });
  await page.evaluate(() => globalThis.analyser.context.suspend());
  await playsPast(page, (await frameShown(page)) + 90);
});
