/** Two browsers, each with a library of its own and a machine called m1, and one relay. */

import { expect } from "vitest";
import { button, frameShown, pause } from "../support/page.ts";
import { playRom } from "../support/page-files.ts";
import { connectAgent, connectModern, openPage, startRelay } from "../support/relay.ts";
import { probePath, probeRom } from "../support/roms.ts";
import { setUp } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

const STEP = { op: "step" };
const TOOK_OVER = /another browser took over.*"Take over".*here\.m1/;

async function personPlaying(browser, url) {
  const page = await openPage(browser, url, { serviceWorkers: "block" });
  await page.getByText(/Another browser|Ready for agents/).waitFor();
  await playRom(page, "theirs.gb", probeRom("gb"), 1);
  await pause(page);
  return page;
}

async function takeOver(page) {
  await button(page, "Take over").click();
  await page.getByText("Another browser").waitFor({ state: "detached" });
}

function withNoSession(url) {
  return async (tool, args = {}) => {
    const value = await (
      await fetch(`${url}/tool/${tool}`, { method: "POST", body: JSON.stringify(args) })
    ).json();
    if (value.error) throw new Error(value.error);
    return value;
  };
}

slowTest(
  "no kind of agent drives the other person's machine, and each goes on with its own afterwards",
  async () => {
    const { relay, browser, page, call } = await setUp();
    const agents = [call, withNoSession(relay.url), (await connectModern(`${relay.url}/mcp`)).call];
    for (const agent of agents) await agent("loadMedia", { path: probePath("nes") });
    const idle = await connectAgent(relay.url);
    const other = await personPlaying(browser, relay.url);
    await takeOver(other);
    const { frame } = await idle.call("host");

    const allAreRefused = async () => {
      for (const agent of agents) {
        await expect(agent("frame", STEP)).rejects.toThrow(TOOK_OVER);
        await expect(agent("frame", { ...STEP, machine: "m1" })).rejects.toThrow(TOOK_OVER);
        await expect(agent("host", { op: "unload", machine: "m1" })).rejects.toThrow(TOOK_OVER);
        await expect(agent("loadMedia", { path: probePath("nes"), machine: "m1" })).rejects.toThrow(
          TOOK_OVER,
        );
      }
    };
    await allAreRefused();
    await relay.kill("SIGKILL");
    await startRelay(["--port", relay.port]);
    await allAreRefused();
    expect(await idle.call("host")).toMatchObject({ machine: "m1", platform: "gb", frame });

    await call("loadMedia", { path: probePath("nes") });
    expect(await call("frame", { op: "step", frames: 7 })).toMatchObject({ machine: "m2", frame: 7 });
    await expect(call("frame", { ...STEP, machine: "m1" })).rejects.toThrow(TOOK_OVER);
    await agents[1]("host", { machine: "here.m1" });
    expect(await agents[1]("frame", STEP)).toMatchObject({ machine: "m1", frame: frame + 1 });

    await takeOver(page);
    const moved = [expect.stringMatching(/Another browser has the relay now/)];
    expect(await call("frame", STEP)).toMatchObject({ machine: "m1", frame: 1, notes: moved });
    expect(await agents[1]("frame", STEP)).toMatchObject({ machine: "m2", frame: 1, notes: moved });
    expect(await agents[2]("frame", STEP)).toMatchObject({ machine: "m3", frame: 1 });
    // It had joined the other person's game, and not this one's.
    await expect(idle.call("frame", STEP)).rejects.toThrow(TOOK_OVER);
  },
);

slowTest("a call that is under way, and is sent again, is not applied in the other browser", async () => {
  const { relay, browser, call } = await setUp();
  const other = await personPlaying(browser, relay.url);
  await call("loadMedia", { path: probePath("nes") });
  const long = ["frame", { op: "step", frames: 100_000, machine: "m1" }];
  const _meta = { "romtab/callId": "once" };
  let taking;
  const onprogress = () => {
    taking ??= takeOver(other);
  };
  await expect(call(...long, { _meta, onprogress })).rejects.toThrow(/Another browser took over/);
  await taking;
  const frame = await frameShown(other);
  await expect(call(...long, { _meta })).rejects.toThrow(TOOK_OVER);
  expect(await frameShown(other)).toBe(frame);
});

slowTest(
  "an agent is refused even where the first browser and its relay had gone before the second came",
  async () => {
    const { relay, browser, page, call } = await setUp();
    const agents = [call, (await connectModern(`${relay.url}/mcp`)).call];
    for (const agent of agents) await agent("loadMedia", { path: probePath("nes") });
    await page.context().close();
    await relay.kill("SIGKILL");
    await startRelay(["--port", relay.port]);
    await personPlaying(browser, relay.url);
    for (const agent of agents) await expect(agent("frame", STEP)).rejects.toThrow(TOOK_OVER);
    for (const agent of [await connectAgent(relay.url), await connectModern(`${relay.url}/mcp`, "later")])
      expect((await agent.call("host")).platform).toBe("gb");
  },
);
