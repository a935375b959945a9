/** A relay behind Debian's nginx, whose requests come from loopback with a loopback Host. */

import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeLink, openSocket } from "../support/hosting.ts";
import { freePort, PASS_WEBSOCKETS, startNginx } from "../support/nginx.ts";
import { button, SLOW } from "../support/page.ts";
import {
  commandEnv,
  connectAgent,
  connectStdio,
  launchBrowser,
  openPage,
  runCommand,
  startRelay,
} from "../support/relay.ts";
import { probePath } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { slowTest } from "../support/tier.ts";

const NO_CACHE = { serviceWorkers: "block" };
const statusOf = async (url, init) => (await fetch(url, { redirect: "manual", ...init })).status;
const stdio = (...flags) => connectStdio(["--no-open", ...flags]);

test("a visitor is not the owner, and the owner's page, agent and links all work", async () => {
  const port = await freePort();
  const proxy = await startNginx(`proxy_pass http://127.0.0.1:${port}; ${PASS_WEBSOCKETS}`);
  const plain = await startNginx(`proxy_pass http://127.0.0.1:${port};`);
  const relay = await startRelay(["--port", `${port}`, "--public-url", proxy.url, "--mame"]);
  for (const { url } of [proxy, plain, relay]) {
    for (const path of ["/mcp", "/tool/host", "/tool/ping"])
      expect(await statusOf(url + path, { method: "POST", body: "{}" }), url + path).toBe(401);
    for (const path of ["/log", "/token", "/healthz?token=wrong"])
      expect(await statusOf(url + path)).toBe(401);
    await expect(openSocket(`${url}/tab`)).rejects.toThrow(/401/);
    expect(await statusOf(`${url}/healthz`, { headers: { Authorization: `Bearer ${relay.token}` } })).toBe(
      200,
    );
  }
  // A proxy may name the relay "localhost", and its visitors must not be sent to their own machine.
  expect(await statusOf(`http://localhost:${port}/`)).toBe(200);

  const browser = await launchBrowser();
  const page = await openPage(browser, relay.url, NO_CACHE);
  await button(page.locator("header"), /agent|relay/i).click();
  await page.getByText(/asks for its token/).waitFor();
  await page.goto(/Page +(\S+)/.exec(relay.output)[1]);
  await button(page.locator("header"), /agent|relay/i).click();
  expect(page.url()).toBe(`${relay.url}/`);
  const [, address] = /romtab "(\S+)"/.exec(await page.getByText(/^claude mcp add/).textContent());
  expect(address).toBe(/MCP +(\S+)/.exec(relay.output)[1]);
  await page.keyboard.press("Escape");
  const { call } = await connectAgent(address, { path: "" });
  await call("loadMedia", { path: probePath("nes") });

  const guest = await openPage(browser, (await makeLink(page, "viewer")).link, NO_CACHE);
  await guest.getByText("frame 0, paused").waitFor();
  const { link } = await makeLink(page, "agent");
  for (const url of [link, link.replace(proxy.url, plain.url)]) {
    const linked = await connectAgent(url, { path: "" });
    expect((await linked.call("host", { op: "list" })).machines).toHaveLength(1);
    await expect(linked.call("loadMedia", { path: probePath("nes") })).rejects.toThrow(/owner/);
  }
});

slowTest(
  "stdio joins a published relay with a hidden browser, and stays published when it takes its place",
  async () => {
    const flags = ["--headless", "--profile", scratchFolder()];
    const relay = await startRelay([...flags, "--public-url", "http://relay.test"]);
    const { call } = await stdio("--port", relay.port, ...flags);
    await call("loadMedia", { path: probePath("nes") });
    await relay.kill();
    expect((await call("frame", { op: "step" })).frame).toBe(1);
    expect(await statusOf(`${relay.url}/healthz`)).toBe(401);
    expect(await statusOf(`${relay.url}/healthz?token=${relay.token}`)).toBe(200);
    const folder = join(commandEnv().XDG_DATA_HOME, "romtab");
    expect(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([0o600]);
  },
);

slowTest("stdio starts a published relay", async () => {
  const port = await freePort();
  const { call } = await stdio("--port", `${port}`, "--public-url", "http://relay.test", "--token", "mine");
  expect(await statusOf(`http://127.0.0.1:${port}/healthz`)).toBe(401);
  const tab = await openSocket(`http://127.0.0.1:${port}/tab?token=mine`, {
    onMessage: ({ call }, { send }) =>
      call &&
      send({ type: "result", id: call.id, outcome: { ok: true, value: { role: call.role }, images: [] } }),
  });
  tab.send({ type: "hello", storage: "s", takeOver: false });
  expect(await call("host")).toEqual({ role: "owner" });
});

slowTest(
  "a relay that was not told of nginx knows it by its habits, and stdio will not take it for published",
  async () => {
    const relay = await startRelay();
    for (const more of ["", PASS_WEBSOCKETS]) {
      const response = await fetch(`${(await startNginx(`proxy_pass ${relay.url}; ${more}`)).url}/log`);
      expect([response.status, (await response.json()).error]).toEqual([
        401,
        expect.stringMatching(/--public-url/),
      ]);
    }
    expect(await statusOf(`${relay.url}/log`)).toBe(200);
    const joiner = runCommand(["stdio", "--port", relay.port, "--public-url", "http://relay.test"]);
    await expect.poll(() => joiner.output, SLOW).toMatch(/started without --public-url/);
  },
);
