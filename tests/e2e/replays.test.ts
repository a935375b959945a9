import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { replayLink, runFromLink } from "../../worker/engine/timeline/files/replay-link.ts";
import { playProbe, readHex } from "../support/calls.ts";
import { DEMO_ROM, demoRom } from "../support/demo.ts";
import { makeLink } from "../support/hosting.ts";
import { button, frameShown, SLOW } from "../support/page.ts";
import { asFile, choose, downloaded, drop } from "../support/page-files.ts";
import { connectAgent, openPage, runCommand } from "../support/relay.ts";
import { probePath, probeRom } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { setUp, staticHost } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

slowTest(
  "notes made during a long call are pinned to the frame on screen, and an agent's buttons come up",
  async () => {
    const { relay, browser, page, call } = await setUp();
    await call("loadMedia", { path: DEMO_ROM });
    const guest = await openPage(browser, (await makeLink(page, "viewer")).link);
    await page.getByRole("tab", { name: "Timeline" }).click();
    await guest.getByLabel("Note", { exact: true }).fill("Here");
    await page.getByLabel("A note for this frame").fill("And here");
    await call("input", { op: "set", buttons: ["left"] });
    const long = call("frame", { op: "step", frames: 9_000_000 });
    await expect.poll(() => frameShown(guest), SLOW).toBeGreaterThan(0);
    const before = await frameShown(guest);
    await button(guest, "Pin note").click();
    await button(page, "Mark").click();
    const after = (await frameShown(guest)) + 1200;
    await expect.poll(() => frameShown(guest), SLOW).toBeGreaterThan(after + 1200);
    await button(page, "Take the controls").click();
    expect((await long).stopped).toBe("person");
    await guest.getByText(/Pinned to frame/).waitFor();
    const { marks } = await call("timeline");
    expect(marks.map(({ frame }) => frame >= before && frame <= after)).toEqual([true, true]);
    await expect.poll(async () => (await call("host")).held, SLOW).toEqual([[], []]);

    await button(page, "Pause").click();
    const { room, token } = await makeLink(page, "agent");
    const linked = await connectAgent(`${relay.url}/r/${room}/${token}`);
    await linked.call("input", { op: "set", buttons: ["a"], machine: "m1" });
    await page.reload();
    expect((await call("host")).held).toEqual([["a"], []]);
    await button(page, /^Share/).click();
    await button(page, "Revoke the agent link").click();
    await expect.poll(async () => (await call("host")).held, SLOW).toEqual([[], []]);
  },
);

slowTest("a replay link asks again for another game, and keeps its notice on another build", async () => {
  const { browser, call } = await setUp();
  const host = await staticHost();
  await call("loadMedia", { path: DEMO_ROM });
  await call("frame", { op: "step", frames: 30 });
  const { link } = await call("timeline", { op: "link", site: host.url });
  const rebuilt = asFile("new.nes", demoRom().with(0x3000, 0x55));

  const page = await openPage(browser, link, { serviceWorkers: "block" });
  await choose(page, "Choose the ROM", asFile("demo.nes", probeRom("nes")));
  await page.getByText(/is another game/).waitFor();
  await page.goto(replayLink(host.url, { ...runFromLink(link), sketch: undefined }));
  await page.getByText(/not in the library/).waitFor();
  await choose(page, "Choose the ROM", rebuilt);
  await button(page, "It is the same game").click();
  await page.getByText(/Standing at frame 30/).waitFor();
  await page.reload();
  await page
    .locator(".stage .notice")
    .getByText(/recorded on another ROM/)
    .waitFor();
});

slowTest("the file that Explore saves opens in Tests, by a drop and in romtab test", async () => {
  const { page, call } = await setUp();
  await playProbe(call, 20);
  await call("memory", { op: "write", address: 0x30, hex: "01" });
  await page.getByRole("tab", { name: "Explore" }).click();
  await page.getByLabel(/Must always hold/).fill("u8[0x30] == 1 && u8[0x18] == 0");
  await page.getByLabel("Frames", { exact: true }).fill("120");
  await button(page, "Explore").click();
  const frame = await page.getByRole("table", { name: "Findings" }).locator("td.mono").textContent();
  const file = await downloaded(page, () => button(page, /as a regression file/).click());
  const failure = new RegExp(`frame ${frame}\\b.*invariant`, "i");

  await page.getByRole("tab", { name: "Tests" }).click();
  await choose(page, "Check files", file);
  await page.getByText(failure).waitFor();
  await drop(page, { [file.name]: file.buffer });
  await page.getByRole("dialog").getByText(failure).waitFor();
  await page.keyboard.press("Escape");
  const folder = scratchFolder();
  writeFileSync(join(folder, file.name), file.buffer);
  const command = runCommand(["test", folder]);
  expect([await command.exited, command.output]).toEqual([1, expect.stringMatching(failure)]);

  // The scrubber's right edge comes after the last frame's poke.
  await call("timeline", { op: "seek", frame: 5 });
  await expect.poll(() => frameShown(page), SLOW).toBe(5);
  await page.locator(".scrubber input").press("End");
  await expect.poll(() => readHex(call, 0x30), SLOW).toBe("01");
});

slowTest("an Idempotency-Key serves one call", async () => {
  const { relay } = await setUp();
  const post = async (key, tool, args) => {
    const request = { method: "POST", headers: { "Idempotency-Key": key }, body: JSON.stringify(args) };
    const response = await fetch(`${relay.url}/tool/${tool}`, request);
    return [response.status, (await response.json()).frame];
  };
  await post("load", "loadMedia", { path: probePath("nes") });
  expect(await post("step", "frame", { op: "step", frames: 5 })).toEqual([200, 5]);
  expect(await post("step", "frame", { op: "step", frames: 6 })).toEqual([409, undefined]);
  expect(await post("step", "frame", { frames: 5, op: "step" })).toEqual([200, 5]);
  expect(await post("read", "host", {})).toEqual([200, 5]);
  expect(await post("read", "frame", { op: "step" })).toEqual([409, undefined]);
});
