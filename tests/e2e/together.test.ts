import { expect, test } from "vitest";
import { button, frameShown, playsPast, SLOW } from "../support/page.ts";
import { connectAgent } from "../support/relay.ts";
import { probePath } from "../support/roms.ts";
import { setUp } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

async function withAgent(context) {
  const stage = await setUp(context);
  await stage.call("loadMedia", { path: probePath("nes") });
  await stage.call("frame", { op: "stepAndShot", frames: 30 });
  return stage;
}

slowTest("the connect panel gives a set-up that works", async () => {
  const { page, relay } = await setUp({ permissions: ["clipboard-read", "clipboard-write"] });
  await button(page, /Connect an agent/).click();
  await page.getByText("This tab is connected").waitFor();
  await page.getByRole("tab", { name: "VS Code" }).click();
  await button(page, /Copy the set-up/).click();
  const { url } = JSON.parse(await page.evaluate(() => navigator.clipboard.readText())).servers.romtab;
  expect((await (await connectAgent(url, { path: "" })).call("host", { op: "list" })).machines).toEqual([]);
  await relay.kill();
  await page.getByText("cannot reach a relay").waitFor();
});

slowTest(
  "two agents' machines are listed and watched side by side, and the feed is in a second tab too",
  async () => {
    const { page, relay } = await withAgent();
    const other = await connectAgent(relay.url, { name: "other-agent" });
    await other.call("loadMedia", { path: probePath("gb") });
    await other.call("input", { op: "press", buttons: ["strat"] }).catch(() => {});
    const machines = page.getByRole("list", { name: "Machines" });
    await machines.getByText(/m1 · test-agent/).waitFor();
    await machines.getByText(/m2 · other-agent/).waitFor();
    await button(page, /side by side/).click();
    await expect.poll(() => page.locator(".screen canvas").count(), SLOW).toBe(2);
    await other.transport.terminateSession();

    const stream = await page.context().newPage();
    await stream.goto(`${relay.url}/livestream`);
    await stream.getByAltText("The picture from frame stepAndShot").waitFor();
    await stream.getByText(/other-agent \S+ disconnected/).waitFor();
    await stream.getByLabel("Session").selectOption({ index: 2 });
    await stream.getByText(/Did you mean "start"/).waitFor();
    expect(await stream.getByText("frame stepAndShot").count()).toBe(0);
    expect(await stream.locator(".toolbar").count()).toBe(0);
  },
);

test("the person takes the controls in the middle of a call, and the agent hears what happened", async () => {
  const { page, call } = await withAgent();
  let started;
  const running = new Promise((resolve) => {
    started = resolve;
  });
  const long = call("frame", { op: "step", frames: 5_000_000 }, { onprogress: started });
  await running;
  await button(page, "Take the controls").click();
  const { stopped, frame } = await long;
  expect(stopped).toBe("person");
  await button(page, "Pause").waitFor();
  await page.keyboard.press("x", { delay: 100 });
  await playsPast(page, (await frameShown(page)) + 40);
  expect((await call("host", { op: "pause" })).meanwhile).toMatchObject({
    fromFrame: frame,
    personPressed: { a: 1 },
  });
});

slowTest("a playtest brings back the person's notes, frames and pictures", async () => {
  const { page, call } = await withAgent();
  await call("playtest", { op: "open", prompt: "Is <b>this</b> fun?" });
  const waiting = call("playtest", { op: "wait" });
  await page.locator(".playtest").getByText("Is <b>this</b> fun?").waitFor();
  await button(page, "Take the controls").click();
  await playsPast(page, 60);
  await page.getByLabel("Note").fill("Too green");
  await button(page, "Pin note").click();
  await page.getByText(/Pinned to frame/).waitFor();
  const frame = await frameShown(page);
  await button(page, "Hand back").click();
  const result = await waiting;
  expect(result).toMatchObject({
    state: "done",
    framesPlayed: frame - 30,
    notes: [{ frame, text: "Too green" }],
  });
  expect(result.images).toHaveLength(2);
});

slowTest("the memory panel shows changes, finds a variable, watches it and writes", async () => {
  const { page, call } = await withAgent();
  await page.getByRole("tab", { name: "Memory" }).click();
  await page.locator(".hex td").first().waitFor();
  await button(page, "New search").click();
  await page.getByText(/places left/).waitFor();
  await call("frame", { op: "step", frames: 3 });
  const { hex } = await call("memory", { op: "read", address: 0x10, length: 1 });
  await page.locator(".hex .changed", { hasText: hex }).first().waitFor();
  await page.getByLabel("Value", { exact: true }).fill("3");
  await button(page, "Went up").click();
  await page.getByText(/^\d places? left/).waitFor();
  await button(page, "Watch 0x0010").click();
  await page.getByLabel("Address in hex").fill("$10");
  await page.getByLabel("Bytes to write").fill("c8");
  await button(page, "Go or write").click();
  await page.getByRole("table", { name: "Watches" }).getByText("200").waitFor();
});
