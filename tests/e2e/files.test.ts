/** Files as users reach them: the built relay and commands, both SDKs' clients, Chromium and MAME. */

import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  Client as ModernClient,
  StreamableHTTPClientTransport as ModernTransport,
} from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { beforeAll, expect, test } from "vitest";
import { folderUntilStop, onStop } from "../support/cleanup.ts";
import {
  connectAgent,
  connectStdio,
  launchBrowser,
  openPage,
  runToEnd,
  startRelay,
} from "../support/relay.ts";
import { probePath, probeRom, ROOT } from "../support/roms.ts";
import { slowTest } from "../support/tier.ts";

const SOURCE = "int main(void) {}\n";
const FLAGS = ["--mame", "--build"];
let relay, page, home;

beforeAll(async () => {
  home = folderUntilStop();
  relay = await startRelay(FLAGS, { cwd: home });
  page = await openPage(await launchBrowser(), relay.url);
});

async function restartRelay() {
  await relay.kill("SIGKILL");
  relay = await startRelay([...FLAGS, "--port", relay.port], { cwd: home });
}

function project(platform = "nes") {
  const folder = folderUntilStop();
  copyFileSync(probePath(platform), join(folder, `game.${platform}`));
  writeFileSync(join(folder, "main.c"), SOURCE);
  return { folder, at: (name) => join(folder, name) };
}

const answerOf = async (client, name, args) =>
  JSON.parse((await client.callTool({ name, arguments: args })).content[0].text);

const CLIENTS = {
  async "2025"(listRoots) {
    const client = new Client({ name: "old", version: "1" }, { capabilities: { roots: {} } });
    client.setRequestHandler(ListRootsRequestSchema, listRoots);
    await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", relay.url)));
    return client;
  },
  async "2026"(listRoots, name = "new") {
    const options = { capabilities: { roots: {} }, versionNegotiation: { mode: { pin: "2026-07-28" } } };
    const client = new ModernClient({ name, version: "1" }, options);
    client.setRequestHandler("roots/list", listRoots);
    await client.connect(new ModernTransport(new URL("/mcp", relay.url)));
    return client;
  },
};

test.each(Object.keys(CLIENTS))(
  "a %s client's relative paths start in its first root that is a folder",
  async (era) => {
    const { folder, at } = project();
    let roots = [at("gone"), at("main.c"), folder, home];
    let asked = 0;
    const client = await CLIENTS[era](() => {
      asked++;
      return { roots: roots.map((root) => ({ uri: pathToFileURL(root).href })) };
    });
    onStop(() => client.close());
    const call = (name, args) => answerOf(client, name, { ...args, machine: era });
    const shoot = async (path) => (await call("frame", { op: "stepAndShot", frames: 5, path })).path;
    expect((await call("loadMedia", { path: "game.nes" })).platform).toBe("nes");
    expect([await shoot(undefined), await shoot(at("whole.png")), asked]).toEqual([
      undefined,
      at("whole.png"),
      1,
    ]);
    expect((await call("loadMedia", { path: "../none.nes" })).error).toContain(`start in "${folder}"`);
    expect((await answerOf(client, "config_check", {})).cwd).toBe(folder);

    await restartRelay();
    expect(await shoot("a.png")).toBe(at("a.png"));
    roots = [];
    expect(await shoot(`${era}.png`)).toBe(join(home, `${era}.png`));
  },
);

slowTest(
  "twins of revision 2026-07-28 that both have roots keep to their own folders and machines",
  async () => {
    const twins = [];
    for (const platform of ["nes", "gb"]) {
      const { folder, at } = project(platform);
      const client = await CLIENTS["2026"](() => ({ roots: [{ uri: pathToFileURL(folder).href }] }), "twin");
      onStop(() => client.close());
      twins.push({ platform, at, call: (name, args) => answerOf(client, name, args) });
    }
    for (const { platform, call } of twins) await call("loadMedia", { path: `game.${platform}` });
    for (const frame of [1, 2, 3])
      for (const { platform, at, call } of twins) {
        expect(await call("frame", { op: "stepAndShot", path: "a.png" })).toMatchObject({
          frame,
          path: at("a.png"),
        });
        expect((await call("host", {})).platform).toBe(platform);
      }
  },
);

test("romtab knows its own file, and the loaded ROM, after a restart and a reload", async () => {
  const { at } = project("gb");
  const { call } = await connectAgent(relay.url);
  await call("loadMedia", { path: at("game.gb") });
  await call("frame", { op: "stepAndShot", frames: 30, path: at("a.png") });
  await restartRelay();
  await page.reload();
  const { images } = await call("frame", { op: "screenshot", scale: 2, path: at("a.png") });
  expect(readFileSync(at("a.png")).equals(images[0])).toBe(true);
  await expect(call("frame", { op: "screenshot", path: at("main.c") })).rejects.toThrow(/did not write it/);
  const dump = { op: "read", address: 0, path: at("game.gb"), overwrite: true };
  await expect(call("memory", dump)).rejects.toThrow(/loaded ROM/);
});

slowTest(
  "MAME's tools, in the relay or in a stdio beside it, leave a console's loaded ROM alone",
  async () => {
    const { folder, at } = project("sms");
    const agent = await connectAgent(relay.url);
    await agent.call("library", { op: "add", path: at("game.sms") });
    const stdio = await connectStdio(["--mame", "--no-open", "--port", relay.port], { cwd: folder });
    const trace = {
      ranges: [{ start: 0, end: 1 }],
      dryRun: true,
      cwd: folder,
      logPath: "game.sms",
      overwrite: true,
    };
    for (const { call } of [stdio, agent])
      await expect(call("trace_memory_access", trace)).rejects.toThrow(/loaded ROM, which romtab never/);
  },
);

test("a build replaces its own ROM, and neither a linker's file nor a ROM that it did not build", async () => {
  const { at } = project();
  const { call } = await connectAgent(relay.url);
  await call("loadMedia", { path: at("game.nes") });
  const build = (value, more) => {
    writeFileSync(at("main.c"), `int main(void) { return ${value}; }\n`);
    return call("build", { op: "run", path: at("main.c"), platform: "nes", ...more });
  };
  await expect(build(1, { output: "game.nes", overwrite: true })).rejects.toThrow(/loaded ROM/);
  expect([readFileSync(at("game.nes")).equals(probeRom("nes")), existsSync(at("game.map"))]).toEqual([
    true,
    false,
  ]);
  writeFileSync(at("new.map"), "mine");
  await expect(build(1, { output: "new.nes" })).rejects.toThrow(at("new.map"));
  const first = await build(1, { output: "new.nes", overwrite: true });
  expect((await build(2, { output: "new.nes" })).sha1).not.toBe(first.sha1);
});

slowTest("a checksum is mended on disk only in a ROM that the build has just written", async () => {
  const { folder, at } = project("gb");
  const wrong = probeRom("gb").with(0x14e, ~probeRom("gb")[0x14e]);
  writeFileSync(at("game.gb"), wrong);
  writeFileSync(at("Makefile"), "all:\n\tcp game.gb made.gb\n");
  const { call } = await connectAgent(relay.url);
  const { notes } = await call("build", { op: "run", path: folder, output: "game.gb" });
  expect([notes.join(), readFileSync(at("game.gb")).equals(wrong)]).toEqual([
    expect.stringMatching(/only as loaded/),
    true,
  ]);
  for (const _ of ["new", "loaded"]) {
    await call("build", { op: "run", path: folder, output: "made.gb" });
    expect(readFileSync(at("made.gb"))[0x14e]).not.toBe(wrong[0x14e]);
  }
});

slowTest("the commands refuse before they write, and take --overwrite", async () => {
  const { folder, at } = project();
  const run = (...args) => runToEnd(args, { cwd: folder });
  const refusal = (name) => ({
    code: expect.any(Number),
    output: expect.stringMatching(`${at(name)}.*--overwrite`),
  });
  writeFileSync(at("a.playtest.json"), JSON.stringify({ rom: "game.nes", steps: [{ frames: 1 }] }));
  const reports = ["test", "--shard", "2/2", "--junit", "junit.xml", "--report"];
  expect(await run(...reports, "main.c")).toEqual(refusal("main.c"));
  expect(existsSync(at("junit.xml"))).toBe(false);
  expect((await run(...reports, "game.nes", "--overwrite")).output).toMatch(/loaded ROM/);
  expect((await run(...reports, "main.c", "--overwrite")).code).toBe(0);

  expect((await run("pack", "game.nes")).code).toBe(0);
  writeFileSync(at("playtest/index.html"), "edited");
  expect(await run("pack", probePath("gb"))).toEqual(refusal("playtest/index.html"));
  const games = () => readdirSync(at("playtest")).filter((name) => name.startsWith("game."));
  expect(games()).toEqual(["game.nes"]);
  expect((await run("pack", probePath("gb"), "--overwrite")).code).toBe(0);
  expect(games()).toEqual(["game.gb"]);

  mkdirSync(at("found"));
  writeFileSync(at("found/screens.png"), "art");
  const explore = ["explore", "game.nes", "--frames", "200", "--invariant", "frame < 20", "--out", "found"];
  expect(await run(...explore)).toEqual(refusal("found/screens.png"));
  expect(readdirSync(at("found"))).toEqual(["screens.png"]);
});

slowTest("after npm start, relative paths start outside the checkout", async () => {
  const folder = folderUntilStop();
  for (const [INIT_CWD, expected] of [
    [ROOT, join(folder, "romtab-files")],
    [folder, folder],
  ]) {
    const started = await startRelay(["--mame"], {
      cwd: ROOT,
      env: { npm_lifecycle_event: "start", INIT_CWD, HOME: folder },
    });
    const { call } = await connectAgent(started.url);
    expect((await call("config_check")).cwd).toBe(expected);
    expect(started.output).toContain(expected);
  }
});
