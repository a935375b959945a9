import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decodePng } from "../../worker/formats/pictures/read-png.ts";
import { NES_PROBE, rompath } from "../mame/support.ts";
import { button, playsPast, SLOW } from "../support/page.ts";
import { COMMAND, connectAgent, connectStdio, runCommand, startRelay } from "../support/relay.ts";
import { scratchFolder } from "../support/scratch.ts";
import { setUp } from "../support/site.ts";
import { casesOf, slowTest } from "../support/tier.ts";

const names = async ({ client }) => (await client.listTools()).tools.map(({ name }) => name);

/** The MAMEs whose command line names a folder. */
function mamesIn(folder) {
  const commandOf = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8");
    } catch {
      return "";
    }
  };
  return readdirSync("/proc").filter(
    (pid) => commandOf(pid).includes(folder) && commandOf(pid).includes("-autoboot_script"),
  );
}

test("without --mame the tools are not listed, and a call says how to turn them on", async () => {
  const agent = await connectAgent((await startRelay()).url);
  expect(await names(agent)).not.toContain("mame_launch");
  await expect(agent.call("mame_launch")).rejects.toThrow(/--mame/);
});

slowTest("the list narrows, and suits real clients", async () => {
  const { url } = await startRelay(["--mame"]);
  const [all, mame, consoles] = await Promise.all(
    ["", "?tools=mame", "?tools=console"].map((query) => connectAgent(url, { path: `/mcp${query}` })),
  );
  expect([...(await names(consoles)), ...(await names(mame))]).toEqual(await names(all));
  expect(await names(mame)).toEqual(expect.arrayContaining(["ping", "capture_leaf_io", "mame_debug"]));
  await expect(connectAgent(url, { path: "/mcp?tools=mane" })).rejects.toThrow(/Did you mean/);
  expect(all.client.getInstructions().length).toBeLessThanOrEqual(2048);
  for (const { description, inputSchema } of (await all.client.listTools()).tools) {
    expect(description.length).toBeLessThanOrEqual(2048);
    expect(JSON.stringify(inputSchema)).not.toMatch(/"(const|exclusiveMinimum|propertyNames)":/);
  }
  const listed = execFileSync(process.execPath, [COMMAND, "tools", "--names", "--category", "mame"], {
    encoding: "utf8",
  });
  expect(listed.trim().split("\n")).toEqual(await names(mame));
  expect(await runCommand(["tools", "--category", "nope"]).exited).toBe(1);
});

test("each session has its own MAME with no tab, and none outlives a killed relay", async () => {
  const cwd = scratchFolder();
  const relay = await startRelay(["--mame"], { cwd, env: { MAME_ROMPATH: rompath() } });
  const [first, second, third] = await Promise.all([1, 2, 3].map(() => connectAgent(relay.url)));
  await first.call("mame_launch", { system: "pacman", paused: true });
  await second.call("mame_launch", { system: "superman", paused: true });
  await third.call("mame_launch", { system: "pacman", paused: true });
  expect((await first.call("mame_session_status")).system).toMatch(/Pac-Man/);
  const runOnce = () => first.call("mame_run_frames", { frames: 3 }, { _meta: { "romtab/callId": "k" } });
  await Promise.all([runOnce(), runOnce()]);
  await runOnce();
  expect((await first.call("mame_session_status")).frame).toBe(3);
  await third.transport.terminateSession();
  await expect.poll(() => mamesIn(cwd).length, SLOW).toBe(2);

  first.call("mame_exec_lua_live", { code: "while true do end" }).catch(() => {});
  third.call("run_lua_inline", { system: "pacman", lua: "while true do end" }).catch(() => {});
  await expect.poll(() => mamesIn(cwd).length, SLOW).toBe(3);
  await relay.kill("SIGKILL");
  await expect.poll(() => mamesIn(cwd), SLOW).toEqual([]);
  expect(readdirSync(cwd)).toEqual([".mame_mcp"]);
});

slowTest(
  "a stdio client's MAME has its own variables, and is a machine on another relay's page",
  async () => {
    const { relay, page } = await setUp();
    const cwd = scratchFolder();
    const env = { MAME_SYSTEM: "pacman", MAME_ROMPATH: rompath() };
    const flags = ["--mame", "--tools", "mame", "--port", relay.port];
    const agent = await connectStdio(flags, { cwd, env, name: "porter" });
    expect(await names(agent)).not.toContain("loadMedia");
    await agent.call("mame_launch", { paused: true });
    await agent.call("mame_run_frames", { n: 30 });
    expect(existsSync(join(cwd, ".mame_mcp"))).toBe(true);

    await page
      .getByRole("list", { name: "Machines" })
      .getByText(/MAME · porter/)
      .waitFor();
    await page.getByText("mame_run_frames").waitFor();
    const colours = async () =>
      new Set(decodePng(await page.locator(".screen canvas").screenshot()).pixels).size;
    await expect.poll(colours, SLOW).toBeGreaterThan(1);

    await button(page.locator(".toolbar"), "Play").click();
    await playsPast(page, 40);
    const port = async () =>
      (await agent.call("mame_exec_lua_live", { code: 'return M.ioport.ports[":IN0"]:read() & 0x21' }))
        .result;
    await page.keyboard.down("ArrowUp");
    await expect.poll(port, SLOW).toBe(0x20);
    await button(page, "Coin 1").hover();
    await page.mouse.down();
    await expect.poll(port, SLOW).toBe(0);

    await page.mouse.up();
    await button(page, /^Close Pac-Man/).click();
    await button(page, "Close it").click();
    await button(page, /Play the demo/).waitFor();
    await agent.call("mame_launch");
    await playsPast(page, 0);
    await agent.client.close();
    await button(page, /Play the demo/).waitFor();
  },
);

test.each(casesOf(["mame_resume"], ["mame_pause"]))(
  "NVRAM outlives a relay that is killed after %s",
  async (last) => {
    const cwd = scratchFolder();
    const launch = async () => {
      const relay = await startRelay(["--mame"]);
      const { call } = await connectAgent(relay.url);
      await call("mame_launch", { system: "nes", media: { cart: NES_PROBE }, cwd, paused: true });
      await call("mame_run_frames", { n: 10 });
      return { relay, call };
    };
    const { relay, call } = await launch();
    await call("mame_write_memory", { addr: 0x14, hex: "42" });
    await call("mame_run_frames", { n: 2 });
    // With frames this slow, the relay dies in the middle of one, and the next relay is up before MAME has gone.
    await call("mame_exec_lua_live", {
      code: 'emu.register_frame_done(function() os.execute("sleep 1") end)',
    });
    await call(last);
    await relay.kill("SIGKILL");
    expect((await (await launch()).call("mame_read_memory", { addr: 0x6000, len: 1 })).hex).toBe("42");
  },
);
