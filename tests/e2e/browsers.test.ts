/** What differs in other browsers than Chromium. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect } from "vitest";
import which from "which";
import { readHex } from "../support/calls.ts";
import { onStop } from "../support/cleanup.ts";
import { button, SLOW } from "../support/page.ts";
import { probesFor } from "../support/probes.ts";
import { connectAgent, launchBrowser, startRelay } from "../support/relay.ts";
import { probePath, ROOT } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { slowTest } from "../support/tier.ts";

/** Takes connections and drops them, as a relay that is down would. `requests` has each one's first bytes. */
async function droppingServer(port = 0) {
  const requests = [];
  const server = createServer((socket) => {
    socket.on("error", () => {});
    socket.once("data", (data) => requests.push(String(data)) && socket.destroy());
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  onStop(() => server.close());
  return { requests, port: server.address().port, close: () => server.close() };
}

async function openInFirefox(url) {
  const profile = scratchFolder();
  // A proxy that leads nowhere keeps Firefox's own services off the network. Loopback bypasses it.
  const settings = {
    "network.proxy.type": 1,
    "network.proxy.socks": "127.0.0.1",
    "network.proxy.socks_port": (await droppingServer()).port,
    "network.proxy.failover_direct": false,
  };
  writeFileSync(
    join(profile, "user.js"),
    Object.entries(settings)
      .map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});`)
      .join("\n"),
  );
  const program = which.sync("firefox-esr", { nothrow: true }) ?? "firefox";
  const firefox = spawn(program, ["--headless", "--no-remote", "--profile", profile, url], {
    stdio: "ignore",
    env: { ...process.env, HOME: profile },
  });
  const exited = once(firefox, "exit");
  onStop(() => firefox.kill() && exited);
}

slowTest(
  "Firefox runs the cores, by call and in real time, and opens no socket until the relay is back",
  async () => {
    const relay = await startRelay();
    await openInFirefox(relay.url);
    await expect
      .poll(async () => (await (await fetch(`${relay.url}/healthz`)).json()).tabs, { timeout: 60_000 })
      .toBe(1);

    const { call } = await connectAgent(relay.url);
    const oneForEachCore = new Map(probesFor().map((probe) => [probe.platform.core, probe])).values();
    for (const { platform, bootFrames, scratch, echo } of oneForEachCore) {
      await call("loadMedia", { path: probePath(platform.id) });
      await call("frame", { op: "step", frames: bootFrames });
      await call("memory", { op: "write", address: scratch, hex: "5a" });
      await call("host", { op: "resume" });
      await expect.poll(() => readHex(call, echo), SLOW).toBe("5a");
    }
    const { frame } = await call("host", { op: "pause" });

    await relay.kill();
    const absent = await droppingServer(Number(relay.port));
    await expect.poll(() => absent.requests.length, SLOW).toBeGreaterThan(8);
    expect(absent.requests.filter((request) => /upgrade: websocket/i.test(request))).toEqual([]);
    absent.close();
    await startRelay(["--port", relay.port]);
    expect(await call("host")).toMatchObject({ frame });
  },
  300_000,
);

const SAFARI =
  "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Safari/605.1.15";

slowTest("an HTTPS page says when the browser keeps it from a relay", async () => {
  const [browser, { port }] = [await launchBrowser(), await droppingServer()];
  const context = await browser.newContext({ userAgent: SAFARI, serviceWorkers: "block" });
  await context.route("https://site.test/**", (route) => {
    const path = new URL(route.request().url()).pathname.replace(/\/$/, "/index.html");
    return route.fulfill({ path: join(ROOT, "dist/web", path) }).catch(() => route.fulfill({ status: 404 }));
  });
  await context.routeWebSocket("wss://site.test/**", (socket) => socket.close());
  const page = await context.newPage();
  await page.goto("https://site.test/");
  await button(page, "No relay").click();
  const reasons = {
    [`127.0.0.1:${port}`]: /Safari does not let an HTTPS page reach a relay on this machine/,
    "relay.test:7331": /do not let an HTTPS page reach relay.test:7331 without HTTPS/,
  };
  for (const [address, reason] of Object.entries(reasons)) {
    await page.getByLabel("The relay's address").fill(address);
    await button(page, "Connect").click();
    await page.getByRole("dialog").getByText(reason).waitFor();
  }
  await page.reload();
  await button(page, "Forget that relay").click();
  await page.getByText(/HTTPS page/).waitFor({ state: "detached" });
});
