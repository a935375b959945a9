/** Clients of MCP revision 2026-07-28, which has no sessions. Unless a test names them, they all give the same name. */

import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { beforeAll, describe, expect, test } from "vitest";
import { rompath } from "../mame/support.ts";
import { base64Of } from "../support/calls.ts";
import { makeLink } from "../support/hosting.ts";
import { COMMAND, commandEnv, connectModern, launchBrowser, openPage, startRelay } from "../support/relay.ts";
import { probeRom } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { isFull, slowTest } from "../support/tier.ts";

const rom = (platform) => ({ base64: base64Of(probeRom(platform)) });
const STEP = { op: "step" };
const urls = {};
let relay;
const start = (...flags) =>
  startRelay(["--mame", ...flags], { cwd: scratchFolder(), env: { MAME_ROMPATH: rompath() } });

async function restart() {
  await relay.kill("SIGKILL");
  relay = await start("--port", relay.port);
}

beforeAll(async () => {
  relay = await start();
  const page = await openPage(await launchBrowser(), relay.url, { serviceWorkers: "block" });
  urls.HTTP = `${relay.url}/mcp`;
  urls["an agent link"] = (await makeLink(page, "agent")).link;
});

describe.each(isFull ? ["HTTP", "an agent link"] : ["HTTP"])("over %s", (way) => {
  const connect = (name) => connectModern(urls[way], name);

  test("clients with different names each reach their own machine", async () => {
    const [a, b] = [await connect("ann"), await connect("bob")];
    const [first, second] = [await a.call("loadMedia", rom("nes")), await b.call("loadMedia", rom("gb"))];
    expect(await a.call("frame", STEP)).toMatchObject({ machine: first.machine, frame: 1 });
    expect(await b.call("frame", STEP)).toMatchObject({ machine: second.machine, frame: 1 });
  });

  test("twins that call in turn, or at once, each reach their own machine", async () => {
    const twins = [await connect("twin"), await connect("twin")];
    const all = (make) => Promise.all(twins.map(make));
    await all(({ client }) => client.listTools());
    const loaded = await all(({ call }, at) => call("loadMedia", rom(["nes", "gb"][at])));
    const at = (frame) => loaded.map(({ machine }) => ({ machine, frame }));
    expect([await twins[0].call("frame", STEP), await twins[1].call("frame", STEP)]).toMatchObject(at(1));
    expect(await all(({ call }) => call("frame", STEP))).toMatchObject(at(2));
    expect(await twins[1].call("loadMedia", rom("nes"))).toMatchObject(at(0)[1]);
    expect(await twins[0].call("host")).toMatchObject(at(2)[0]);
  });

  slowTest("twins that cannot be told apart are refused, and go on by naming their machines", async () => {
    const [a, b] = [await connect("level"), await connect("level")];
    const first = await a.call("loadMedia", rom("nes"));
    await a.call("host");
    await a.call("host");
    const second = await b.call("loadMedia", rom("gb"));
    for (const _ of [1, 2]) await b.client.listTools(undefined, { cacheMode: "refresh" });
    for (const { call } of [a, b])
      await expect(call("frame", STEP)).rejects.toThrow(
        new RegExp(`cannot tell.*"machine".*${first.machine} .*${second.machine} `),
      );
    const third = await b.call("loadMedia", rom("nes"));
    expect(new Set([first, second, third].map(({ machine }) => machine)).size).toBe(3);
    expect(await a.call("host", { machine: first.machine })).toMatchObject({ platform: "nes", frame: 0 });
    const again = await b.call("loadMedia", { ...rom("nes"), machine: second.machine });
    expect(again.machine).toBe(second.machine);
    expect((await b.call("host")).machine).toBe(second.machine);
  });

  test("a client that takes the place of one that has gone needs no machine's name", async () => {
    for (const platform of ["nes", "gb"]) {
      const { client, call } = await connect("successor");
      const { machine } = await call("loadMedia", rom(platform));
      for (const frame of [1, 2]) expect(await call("frame", STEP)).toMatchObject({ machine, frame });
      await client.close();
    }
  });

  slowTest(
    "twins whose counts differ each reach their own machine, and a lone client's second game replaces its first, through a restart",
    async () => {
      const [a, b, lone] = [await connect("apart"), await connect("apart"), await connect("lone")];
      const first = await a.call("loadMedia", rom("nes"));
      const steps = await Promise.all(Array.from({ length: 24 }, () => a.call("frame", STEP)));
      expect(new Set(steps.map(({ machine }) => machine))).toEqual(new Set([first.machine]));
      await expect(b.call("frame", STEP)).rejects.toThrow(/No ROM loaded/);
      const second = await b.call("loadMedia", rom("gb"));
      const own = await lone.call("loadMedia", rom("nes"));
      await restart();
      expect(await a.call("frame", STEP)).toMatchObject({ machine: first.machine, frame: 25 });
      expect(await b.call("frame", STEP)).toMatchObject({ machine: second.machine, frame: 1 });
      expect(await lone.call("frame", STEP)).toMatchObject({ machine: own.machine, frame: 1 });
      expect(await lone.call("loadMedia", rom("gb"))).toMatchObject({ machine: own.machine });
      expect(await lone.call("host")).toMatchObject({ machine: own.machine, platform: "gb" });
    },
  );
});

test("over HTTP each has its own live MAME, by name where the relay cannot tell", async () => {
  const [a, b] = [await connectModern(urls.HTTP, "mame"), await connectModern(urls.HTTP, "mame")];
  const first = await a.call("mame_launch", { system: "pacman", paused: true });
  expect((await a.call("mame_run_frames", { n: 2 })).frame).toBe(2);
  const second = await b.call("mame_launch", { system: "superman", paused: true });
  expect((await b.call("mame_session_status")).system).toMatch(/Superman/);
  expect((await a.call("mame_session_status")).system).toMatch(/Pac-Man/);
  expect((await b.call("config_check")).system).toBe("superman");
  expect((await a.call("config_check")).system).toBe("pacman");
  await b.client.listTools(undefined, { cacheMode: "refresh" });
  await expect(a.call("mame_session_stop")).rejects.toThrow(`${first.machine} (pacman)`);
  expect(await a.call("mame_session_status", { machine: first.machine })).toMatchObject({
    system: expect.stringMatching(/Pac-Man/),
    frame: 2,
  });
  expect((await b.call("config_check", { machine: second.machine })).system).toBe("superman");
  expect((await b.call("mame_run_frames", { n: 1, machine: second.machine })).frame).toBe(1);
  await expect(b.call("mame_pause", { machine: "m1" })).rejects.toThrow(/Unknown live MAME/);
  const { tools } = await a.client.listTools();
  expect(tools.find(({ name }) => name === "mame_pause").inputSchema.properties).toHaveProperty("machine");
  for (const { machine } of [first, second]) await a.call("mame_session_stop", { machine });
});

slowTest("over stdio twins keep apart in step, on consoles and in MAME", async () => {
  const connect = () =>
    connectModern(
      new StdioClientTransport({
        command: process.execPath,
        args: [COMMAND, "stdio", "--mame", "--no-open", "--port", relay.port],
        cwd: scratchFolder(),
        env: { ...commandEnv(), MAME_ROMPATH: rompath() },
      }),
    );
  const [a, b] = await Promise.all([connect(), connect()]);
  await a.call("loadMedia", rom("nes"));
  await b.call("loadMedia", rom("gb"));
  expect([(await a.call("host")).platform, (await b.call("host")).platform]).toEqual(["nes", "gb"]);
  await a.call("mame_launch", { system: "pacman", paused: true });
  await expect(b.call("mame_session_status")).rejects.toThrow(/No live MAME/);
});
