import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { version } from "../../package.json";
import {
  COMMAND,
  connectAgent,
  connectStdio,
  launchBrowser,
  openPage,
  runCommand,
  startRelay,
} from "../support/relay.ts";
import { probePath, ROOT } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { casesOf, slowTest } from "../support/tier.ts";

test("--version and --help answer without listening", async () => {
  const [versions, help] = [runCommand(["--version"]), runCommand(["--help"])];
  expect([await versions.exited, await help.exited, versions.output.trim()]).toEqual([0, 0, version]);
  expect(help.output).toMatch(/--headless/);
});

test("the built command runs by itself, as it must after npm link", () => {
  expect(execFileSync(COMMAND, ["--version"], { encoding: "utf8" }).trim()).toBe(version);
});

slowTest(
  "npm run dev serves the page from its sources, and an agent reaches it",
  async () => {
    const dev = runCommand(["tsx", "web/build/dev.ts", "--no-open", "--port", "0"], {
      command: "--import",
      cwd: ROOT,
      env: { NO_COLOR: "1" },
    });
    await expect.poll(() => dev.output, { timeout: 60_000 }).toMatch(/Local: +\S+/);
    const page = await openPage(await launchBrowser(), /Local: +(\S+)/.exec(dev.output)[1]);
    await page.getByText("Ready for agents").waitFor({ timeout: 180_000 });
    expect(await page.locator('script[src="/@vite/client"]').count()).toBe(1);
    const { call } = await connectAgent(/MCP +(\S+)/.exec(dev.output)[1], { path: "" });
    expect((await call("loadMedia", { path: probePath("nes") })).platform).toBe("nes");
  },
  300_000,
);

test.each([
  [["--port=abc"], {}, /--port is "abc"/],
  [[], { PORT: "70000" }, /PORT is "70000"/],
  [["--prot", "1"], {}, /Did you mean "--port"/],
  [["stdoi"], {}, /Did you mean "stdio"/],
  [["--port=0", "--headless"], { ROMTAB_BROWSER: "/no/such" }, /not a program/],
])("%j exits 1 with the fix", async (args, env, message) => {
  const command = runCommand(["--no-open", ...args], { env });
  expect(await command.exited).toBe(1);
  expect(command.output).toMatch(message);
  expect(command.output).not.toMatch(/\/mcp/);
});

test.each(casesOf(["SIGINT"], ["SIGTERM"]))(
  "a flag beats PORT, a busy port is refused, and %s ends the relay cleanly",
  async (signal) => {
    const relay = await startRelay([], { env: { PORT: "nonsense" } });
    const second = runCommand(["--no-open"], { env: { PORT: relay.port } });
    expect(await second.exited).toBe(1);
    expect(second.output).toMatch(/in use.*--port/);
    expect(await relay.kill(signal)).toBe(0);
  },
);

slowTest("with no tab the tools are listed, and a call says how to open one", async () => {
  const relay = await startRelay();
  const { client, call } = await connectAgent(relay.url);
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("loadMedia");
  await expect(call("host")).rejects.toThrow(`Open ${relay.url}/`);
  expect(await (await fetch(`${relay.url}/healthz`)).json()).toEqual({
    ok: true,
    version,
    sessions: 1,
    tabs: 0,
  });
});

test("the socket checks Host and Origin, and outlives a bad message", async () => {
  const relay = await startRelay();
  const connect = (options) =>
    new Promise((resolve) => {
      const socket = new WebSocket(`ws://127.0.0.1:${relay.port}/tab`, options);
      socket.on("unexpected-response", (_, response) => resolve(response.statusCode));
      socket.on("open", () => socket.send("nonsense"));
      socket.on("close", resolve).on("error", () => {});
    });
  expect(await connect({ origin: "https://elsewhere.example" })).toBe(403);
  expect(await connect({ headers: { Host: "elsewhere.example" } })).toBe(403);
  expect(await connect({ origin: relay.url })).toBe(1007);
  expect((await fetch(`${relay.url}/healthz`)).status).toBe(200);
});

slowTest("a body past the limit gets a JSON-RPC 413 before it is sent", async () => {
  const relay = await startRelay();
  const response = await new Promise((resolve) => {
    request(`${relay.url}/mcp`, { method: "POST", headers: { "Content-Length": 65 << 20 } }, resolve)
      .on("error", () => {})
      .write("{");
  });
  expect(response.statusCode).toBe(413);
  expect(JSON.parse(Buffer.concat(await response.toArray()))).toMatchObject({
    jsonrpc: "2.0",
    error: { message: /64 MB/ },
  });
});

slowTest(
  "stdio joins a relay, keeps its own directory, and takes the relay's place when that goes",
  async () => {
    const [profile, cwd] = [scratchFolder(), scratchFolder()];
    copyFileSync(probePath("nes"), join(cwd, "mine.nes"));
    const flags = ["--headless", "--profile", profile];
    const relay = await startRelay(flags);
    const { call } = await connectStdio(["--build", "--port", relay.port, ...flags], { cwd });
    await call("loadMedia", { path: "mine.nes" });
    await call("frame", { op: "step", frames: 5 });
    const scaffold = () => call("build", { op: "scaffold", platform: "nes", path: "game" });
    await expect(scaffold()).rejects.toThrow("--build");
    await relay.kill();
    expect((await call("frame", { op: "stepAndShot" })).frame).toBe(6);
    await scaffold();
    expect((await call("build", { op: "run", path: "game" })).rom).toBe(join(cwd, "game/build/game.nes"));
  },
);
