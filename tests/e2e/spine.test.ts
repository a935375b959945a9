import { readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { readRegion } from "../../worker/base/memory/bus.ts";
import { screenHash } from "../../worker/formats/pictures/picture.ts";
import { decodePng } from "../../worker/formats/pictures/read-png.ts";
import { playProbe, readHex } from "../support/calls.ts";
import { boot, runFrames } from "../support/cores.ts";
import { plantInCore } from "../support/faulty-roms.ts";
import { colourOnScreen, SLOW } from "../support/page.ts";
import { colourAt } from "../support/probe.ts";
import { probesFor } from "../support/probes.ts";
import { connectAgent, openPage, startRelay, USUAL_BROWSER } from "../support/relay.ts";
import { probePath, probeRom } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { setUp } from "../support/site.ts";
import { casesOf, slowTest } from "../support/tier.ts";

const counter = (call) => readHex(call, 0x10);

function isAlive(pid) {
  try {
    return !/^\d+ \(.*\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

test("an agent plays a ROM by path, and the page shows the same game", async () => {
  const { page, call, relay, transport } = await setUp();
  const fetched = [];
  page.context().on("request", (request) => fetched.push(request.url()));
  await call("loadMedia", { path: `"${pathToFileURL(probePath("nes"))}"` });
  await call("frame", { op: "step", frames: 20 });
  await call("input", { op: "set", buttons: ["Start"] });
  const path = join(scratchFolder(), "new folder/shot.png");
  const { images } = await call("frame", { op: "stepAndShot", path });
  expect(colourAt(decodePng(images[0]), 70, 70)).toBe("green");
  expect(new Uint8Array(readFileSync(path))).toEqual(images[0]);
  expect(await readHex(call, "$18")).toBe("10");
  await expect(call("loadMedia", { path: "no such.nes" })).rejects.toThrow(
    /no such\.nes": there is no such file/,
  );

  const onPage = async () => [await colourOnScreen(page, 0.1), await colourOnScreen(page, 0.31)];
  await expect.poll(onPage, SLOW).toEqual(["red", "green"]);
  await page.getByText("frame stepAndShot").waitFor();
  const cores = fetched.filter((url) => url.includes(".wasm")).map((url) => /(\w+)\.wasm/.exec(url)[1]);
  expect([...new Set(cores)]).toEqual(["fceumm"]);

  await transport.terminateSession();
  const other = await connectAgent(relay.url);
  expect((await other.call("host", { op: "list" })).machines).toEqual([]);
});

test("a platform gives the same RAM and picture in the browser as in Node", async () => {
  const { call } = await setUp({ timezoneId: "Asia/Tokyo" });
  for (const { platform, bootFrames } of probesFor("nes", "gb", "genesis")) {
    const emulator = await boot(platform, probeRom(platform.id));
    runFrames(emulator, bootFrames + 30);
    await call("loadMedia", { path: probePath(platform.id) });
    const stepped = await call("frame", { op: "step", frames: bootFrames + 30 });
    expect(stepped.screenHash, platform.id).toBe(screenHash(emulator.picture()));
    const region = emulator.bus.regions.find(({ kind }) => kind === "ram");
    const { hex } = await call("memory", {
      op: "read",
      region: region.name,
      length: region.bytes.length,
      limit: 1 << 20,
    });
    expect(hex === Buffer.from(readRegion(region)).toString("hex"), platform.id).toBe(true);
  }
}, 180_000);

test("a session goes on through a killed relay, and through a reload in the middle of a call", async () => {
  const { relay, page, call } = await setUp();
  await playProbe(call, 50);
  const before = await counter(call);
  await relay.kill("SIGKILL");
  await startRelay(["--port", relay.port]);
  expect(await counter(call)).toBe(before);

  let reloaded;
  const onprogress = () => {
    reloaded ??= page.reload();
  };
  expect((await call("frame", { op: "step", frames: 256 * 12 }, { onprogress })).frame).toBe(50 + 256 * 12);
  expect(await reloaded).toBeDefined();
  expect(await counter(call)).toBe(before);
});

slowTest("a headless browser that is killed loses nothing, and dies with its relay", async () => {
  const profile = scratchFolder();
  const browserPid = () => Number(readlinkSync(join(profile, "SingletonLock")).split("-").at(-1));
  const relay = await startRelay(["--headless", "--profile", profile], { env: USUAL_BROWSER });
  const { call } = await connectAgent(relay.url);
  await playProbe(call, 50);
  await call("memory", { op: "write", address: 0x10, hex: "ab" });
  process.kill(browserPid(), "SIGKILL");
  expect(await call("memory", { op: "read", address: 0x10, length: 1 })).toMatchObject({
    frame: 50,
    hex: "ab",
  });
  const pid = browserPid();
  await relay.kill("SIGKILL");
  await expect.poll(() => isAlive(pid), SLOW).toBe(false);
});

const [UNREACHABLE, NOP] = [0x00, 0x01];
const TRAP = ["traps", [UNREACHABLE, NOP, NOP, NOP, NOP], /crashed.*back at frame 1,/];
const HANG = ["hangs", [0x03, 0x40, 0x0c, 0, 0x0b], /hung.*back at frame 1,/];
test.each(casesOf([TRAP], [HANG]))("a core that %s costs one call", async (_, code, message) => {
  const { page, call } = await setUp({ serviceWorkers: "block" });
  await plantInCore(page, [...code, NOP, NOP]);
  await call("loadMedia", { path: probePath("nes") });
  await call("frame", { op: "step" });
  await expect(call("frame", { op: "step", frames: 60 })).rejects.toThrow(message);
  expect((await call("frame", { op: "step" })).frame).toBe(2);
});

slowTest("a second tab, and a second browser, each wait until they take over", async () => {
  const { relay, browser, page, call } = await setUp();
  await playProbe(call, 9);
  const second = await page.context().newPage();
  await second.goto(relay.url.replace("127.0.0.1", "localhost"));
  await second.getByRole("button", { name: "Take over" }).click();
  await page.getByText("Another tab is active").waitFor();
  expect((await call("frame", { op: "step" })).frame).toBe(10);

  const stranger = await openPage(browser, relay.url);
  await stranger.getByRole("button", { name: "Take over" }).waitFor();
  expect((await call("host")).frame).toBe(10);
  await stranger.getByRole("button", { name: "Take over" }).click();
  await second.getByText("Another browser").waitFor();
  await expect(call("host")).rejects.toThrow(/No ROM loaded/);
});

slowTest("a tool can be tried on /documentation", async () => {
  const { relay, page } = await setUp();
  const docs = await page.context().newPage();
  await docs.goto(`${relay.url}/documentation`);
  await docs.getByRole("button", { name: "POST /tool/platform" }).click();
  await docs.locator("#platform output").getByText("2A03").waitFor();
  expect(await docs.locator("script[src], link[rel=stylesheet]").count()).toBe(0);
});
