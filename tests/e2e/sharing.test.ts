import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { base64Of, playProbe, readHex } from "../support/calls.ts";
import { makeLink, startPublic, startWorkerd } from "../support/hosting.ts";
import {
  button,
  colourOnScreen,
  frameShown,
  playDemo,
  playsPast,
  SLOW,
  seriousFindings,
} from "../support/page.ts";
import { choose, downloaded, drop } from "../support/page-files.ts";
import { connectAgent, launchBrowser, openPage, runCommand, startRelay } from "../support/relay.ts";
import { probePath, probeRom } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { isInstalled, PHONE, setUp, staticHost } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

const NO_CACHE = { serviceWorkers: "block" };
/** In this browser the relay is relay.test, a name whose pages have no secure context. */
const browserForRelay = (port) =>
  launchBrowser([`--host-resolver-rules=MAP relay.test:80 127.0.0.1:${port}`]);

const showsProbe = (page) => expect.poll(() => colourOnScreen(page, 0.31), SLOW).toBe("green");

test("a friend on plain HTTP watches and plays, through a restart and a reload, until the link is revoked", async () => {
  const flags = ["--public-url", "http://relay.test"];
  const relay = await startRelay(flags);
  const browser = await browserForRelay(relay.port);
  const page = await openPage(browser, `${relay.url}/?token=${relay.token}`, NO_CACHE);
  const { call } = await connectAgent(relay.url, { path: `/mcp?token=${relay.token}` });
  await playProbe(call, 20);
  const guest = await openPage(browser, (await makeLink(page, "player")).link);
  expect(await guest.evaluate(() => isSecureContext)).toBe(false);
  await showsProbe(guest);
  await call("memory", { op: "read", address: 0x8000, length: 4 });
  await guest.getByText("memory read").waitFor();
  expect(await guest.locator("body").innerHTML()).not.toMatch(/probes\/|hex/);
  expect(await seriousFindings(guest)).toEqual([]);

  await relay.kill();
  await guest.getByText(/Trying again/).waitFor();
  await startRelay([...flags, "--port", relay.port]);
  await page.reload();
  await button(page, "Take the controls").click();
  await guest.getByText(/Trying again/).waitFor({ state: "detached" });
  await guest.getByLabel("Your name").fill("<i>Kim</i>");
  await button(guest, "Set name").click();
  await button(page, /^Share/).click();
  await page.getByText("Connected: <i>Kim</i>").waitFor();
  await guest.keyboard.down("x");
  const pad2 = () => readHex(call, 0x19);
  await expect.poll(pad2, SLOW).toBe("80");
  expect(await seriousFindings(page)).toEqual([]);

  await button(page, "Revoke the player link").click();
  await guest.getByText(/expired or been revoked/).waitFor();
  await expect.poll(pad2, SLOW).toBe("00");
  expect((await call("timeline", { op: "chart", expressions: ["u8[$19]"] })).series[0].max).toBe(0x80);
});

slowTest("a link says when it works only here, and expires", async () => {
  const { page } = await setUp();
  await page.clock.install();
  await page.reload();
  const { link } = await makeLink(page, "agent");
  const { call } = await connectAgent(link, { path: "" });
  await button(page, /^Share/).click();
  await page.getByText(/only on this machine/).waitFor();
  await page.getByText(/Connected: test-agent/).waitFor();
  await button(page, "New viewer link").click();
  await page.clock.setSystemTime(Date.now() + 25 * 3_600_000);
  await expect(call("host", { op: "list" })).rejects.toThrow(/expired|No romtab tab/);
  await expect.poll(() => page.getByRole("img", { name: /QR/ }).count(), SLOW).toBe(0);
});

slowTest.each([
  ["workerd", startWorkerd],
  ["Node", startPublic],
])(
  "on a hosted relay on %s, under its security policy, an agent plays and a viewer sees and hears",
  async (_, start) => {
    const relay = await start();
    const browser = await browserForRelay(relay.port);
    const page = await openPage(browser, relay.url, NO_CACHE);
    await playDemo(page, 20);
    const viewer = await openPage(browser, (await makeLink(page, "viewer")).link);
    await viewer.evaluate(() => {
      const { copyToChannel } = AudioBuffer.prototype;
      AudioBuffer.prototype.copyToChannel = function (wave, channel) {
        window.loudest = Math.max(window.loudest ?? 0, ...wave);
        copyToChannel.call(this, wave, channel);
      };
    });
    await button(viewer, "Sound").click();
    const { room, token } = await makeLink(page, "agent");
    const { call } = await connectAgent(`${relay.url}/r/${room}/${token}`);
    expect((await call("script", { code: 'press("start"); step(9); read(0x17)' })).result).toBe(3);
    await expect.poll(() => viewer.evaluate(() => window.loudest ?? 0), SLOW).toBeGreaterThan(0.02);
    await drop(page, { "probe.nes": probeRom("nes") });
    await showsProbe(viewer);
  },
);

slowTest(
  "a room on Cloudflare hibernates with its tab and a guest, and loses nothing as it wakes",
  async () => {
    const relay = await startWorkerd();
    const browser = await browserForRelay(relay.port);
    const page = await openPage(browser, relay.url, NO_CACHE);
    let [wakes, sockets] = [0, 0];
    page.on("websocket", (socket) => {
      sockets += Number(socket.url().includes("/r/"));
      socket.on("framereceived", ({ payload }) => (wakes += Number(payload.includes("sayHello"))));
    });
    const { room, token } = await makeLink(page, "agent");
    const { call } = await connectAgent(`${relay.url}/r/${room}/${token}`);
    await call("loadMedia", { base64: base64Of(probeRom("nes")) });
    await call("frame", { op: "step", frames: 20 });
    const guest = await openPage(browser, (await makeLink(page, "viewer")).link);
    await showsProbe(guest);
    // workerd, like Cloudflare, drops a Durable Object after ten quiet seconds.
    const hibernate = () => page.waitForTimeout(13_000);

    await hibernate();
    expect(await call("frame", { op: "step", frames: 5 })).toMatchObject({ frame: 25 });
    await guest.getByText("frame 25, paused").waitFor();
    expect(wakes).toBe(1);

    await hibernate();
    await guest.getByLabel("Note", { exact: true }).fill("Still here");
    await guest.keyboard.press("Enter");
    await guest.getByText("Pinned to frame 25.").waitFor();
    await showsProbe(guest);

    await hibernate();
    await button(page, /^Share/).click();
    await button(page, "Revoke the viewer link").click();
    await guest.getByText(/expired or been revoked/).waitFor();
    expect([wakes, sockets]).toEqual([3, 1]);
  },
  180_000,
);

slowTest("links stay on their relay when the page is pointed at another", async () => {
  const { relay, page } = await setUp();
  const other = await startRelay(["--allow-origin", relay.url]);
  const { link } = await makeLink(page, "agent");
  await button(page, "Ready for agents").click();
  await page.getByText("Use another relay").click();
  await page.getByLabel("The relay's address").fill(other.url);
  await button(page, "Connect").click();
  for (const agent of [await connectAgent(other.url), await connectAgent(link, { path: "" })])
    expect((await agent.call("library")).games).toEqual([]);
});

slowTest("a local page shares through a hosted relay", async () => {
  const [{ page }, hosted] = [await setUp(), await startPublic()];
  await button(page, /^Share/).click();
  await page.getByText("Share through a hosted relay").click();
  await page.getByLabel("The hosted relay's address").fill(hosted.url);
  await button(page, "Use it").click();
  await page.keyboard.press("Escape");
  const { link, room, token } = await makeLink(page, "agent");
  expect(link).toMatch(/^http:\/\/relay\.test\/r\//);
  expect((await (await connectAgent(`${hosted.url}/r/${room}/${token}`)).call("library")).games).toEqual([]);
});

slowTest(
  "a tester plays a packed build offline and reports a bug; the developer and their agent stand at it",
  async () => {
    const [out, title] = [join(scratchFolder(), "site"), 'Zap "<2>" $&'];
    for (const _ of ["first", "again"])
      expect(await runCommand(["pack", probePath("gb"), "--out", out, "--title", title]).exited).toBe(0);
    expect(readdirSync(join(out, "cores")).filter((name) => name.endsWith(".wasm"))).toEqual([
      "gambatte.wasm",
    ]);
    expect(await runCommand(["pack", probePath("gb"), "--out", join(out, "cores")]).exited).toBe(1);

    const { page: developer, browser, call } = await setUp();
    const host = await staticHost(out);
    const phone = await openPage(browser, host.url, PHONE);
    await isInstalled(phone);
    await playsPast(phone, 10);
    host.stop();
    await phone.addInitScript(() =>
      Object.assign(navigator, {
        canShare: () => true,
        share: async ({ files }) => Object.assign(window, { shared: await files[0].text() }),
      }),
    );
    await phone.reload();
    expect(await phone.title()).toBe(title);
    await button(phone, /go on/).tap();
    await phone.keyboard.press("x", { delay: 200 });
    const report = async (way) => {
      await button(phone, "Report a bug").tap();
      await phone.getByLabel("What went wrong?").fill("I fell through the floor");
      await button(phone, way).tap();
      await phone.getByRole("dialog").waitFor({ state: "detached" });
    };
    const file = await downloaded(phone, () => report("Download the report"));
    await report("Send it");
    const frame = Number(file.name.match(/bug at frame (\d+)/)[1]);
    await expect.poll(() => frameShown(phone), SLOW).toBe(frame);

    await drop(developer, { [file.name]: file.buffer });
    await choose(developer, "Choose the ROM", probePath("gb"));
    await developer.getByRole("table", { name: "Marks" }).getByText("I fell through the floor").waitFor();
    await expect.poll(() => frameShown(developer), SLOW).toBe(frame);

    const newer = base64Of(probeRom("gb").with(0x3000, 1));
    const { sha1 } = await call("library", { op: "add", base64: newer, name: "newer.gb" });
    const text = (await phone.evaluate(() => window.shared)).replaceAll("\n", "\r\n");
    const stood = await call("timeline", {
      op: "import",
      base64: base64Of(text),
      rom: sha1,
    });
    expect(stood).toMatchObject({ frame, sha1, notes: [expect.stringMatching(/another ROM/)] });
    expect(stood.marks.at(-1)).toMatchObject({ frame, note: "I fell through the floor" });
  },
);
