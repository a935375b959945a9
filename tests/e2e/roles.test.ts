/** Every role against every tool, route and socket message, with a real tab to check the tokens. */
import { readdirSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { mameTools } from "../../relay/local/mame/tools.ts";
import { schemaOf } from "../../worker/base/calls/describe.ts";
import { tools } from "../../worker/tools/index.ts";
import { base64Of, playProbe } from "../support/calls.ts";
import { joinAs, makeLink, openSocket } from "../support/hosting.ts";
import { SLOW } from "../support/page.ts";
import { connectAgent, startRelay } from "../support/relay.ts";
import { probePath, probeRom } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { setUp } from "../support/site.ts";

const OWNERS_OPS = [
  ...["remove", "empty", "rename", "split", "join", "backup", "restore"].map((op) => `library ${op}`),
  ...["scaffold", "run", "reload", "watch", "unwatch", "status"].map((op) => `build ${op}`),
  "platform toolchains",
];
/** What a stranger's request looks like behind a proxy on the relay's own machine. */
const headers = { "X-Forwarded-For": "192.0.2.7" };
const folder = scratchFolder();
let owner;
const links = {};

beforeAll(async () => {
  owner = await setUp({}, ["--mame", "--build"]);
  await playProbe(owner.call, 20);
  for (const role of ["viewer", "player", "agent"]) links[role] = await makeLink(owner.page, role);
  links.stranger = { room: links.agent.room, token: "x".repeat(24) };
});

const baseOf = (role) => `${owner.relay.url}/r/${links[role].room}/${links[role].token}`;

async function request(url, body) {
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers,
  });
  // Tokens that are not an agent's are turned away at a limited rate.
  if (response.status === 429)
    return new Promise((resolve) => setTimeout(resolve, 150)).then(() => request(url, body));
  return { status: response.status, text: await response.text() };
}

describe.each(["viewer", "player", "stranger"])("a %s", (role) => {
  test("can call no tool", async () => {
    for (const { name } of tools)
      expect((await request(`${baseOf(role)}/tool/${name}`, {})).status, name).toBe(403);
    expect(
      (await request(`${baseOf(role)}/mcp`, { jsonrpc: "2.0", id: 1, method: "tools/list" })).status,
    ).toBe(403);
  });
});

describe("an agent link", () => {
  test("is refused exactly the owner's ops, and has no MAME", async () => {
    const refused = [];
    for (const { name, ops } of tools) {
      for (const op of Object.keys(ops)) {
        const args = {
          op: op || undefined,
          machine: "none-such",
          ...(name === "library" && ["remove", "rename", "split", "join"].includes(op) && { rom: "probe" }),
          ...(op === "rename" && { title: "Mine" }),
          ...(op === "join" && { into: "probe" }),
          ...(op === "scaffold" && { path: folder, platform: "nes" }),
        };
        if ((await request(`${baseOf("agent")}/tool/${name}`, args)).status === 403)
          refused.push(`${name} ${op}`);
      }
    }
    expect(refused.toSorted()).toEqual(OWNERS_OPS.toSorted());
    expect(readdirSync(folder)).toEqual([]);
    for (const { name } of mameTools)
      expect((await request(`${baseOf("agent")}/tool/${name}`, {})).status, name).toBe(404);
  });

  test("reads and writes no path, through any op", async () => {
    const { call } = await connectAgent(baseOf("agent"), { requestInit: { headers } });
    await call("loadMedia", { base64: base64Of(probeRom("nes")) });
    await call("frame", { op: "step", frames: 20 });
    await call("symbols", { op: "define", name: "first", address: 0 });
    await call("romPatch", { op: "write", offset: 16, hex: "01" });
    const path = probePath("nes").replace("probe.nes", "none-such/file.zip");
    const extras = {
      "build scaffold": { platform: "nes" },
      "memory read": { address: 0 },
      "regression diverge": { other: path },
      "romPatch read": { offset: 0 },
      "romPatch write": { offset: 0 },
      "symbols export": { path: `${path}.sym` },
    };
    const tried = [];
    for (const { name, ops } of tools) {
      for (const [op, declared] of Object.entries(ops)) {
        const label = `${name} ${op}`;
        // A short run's link needs no file.
        if (!("path" in schemaOf(declared).properties) || label === "timeline link") continue;
        await expect(call(name, { op: op || undefined, path, ...extras[label] }), label).rejects.toThrow(
          /owner/,
        );
        tried.push(label);
      }
    }
    expect(tried.length).toBeGreaterThan(15);
  });

  test("cannot take a local session's name", async () => {
    const sessionId = owner.transport.sessionId;
    const response = await fetch(`${baseOf("agent")}/tool/host`, {
      method: "POST",
      headers: { ...headers, "Mcp-Session-Id": sessionId },
    });
    expect((await response.json()).error).toMatch(/No ROM loaded/);
  });
});

test("a page on another origin, though it is the tab, cannot build", async () => {
  const Origin = "https://static.example";
  const { url } = await startRelay(["--build", "--allow-origin", Origin]);
  const tab = await openSocket(`${url}/tab`, { headers: { Origin } });
  const heard = (wanted) => tab.heard.find(({ type }) => type === wanted);
  const args = { op: "scaffold", platform: "nes", path: folder };
  tab.send({ type: "hello", storage: "s", takeOver: false });
  tab.send({ type: "build", request: 1, session: "person", args });
  await expect.poll(() => heard("buildReply")?.reply.status, SLOW).toBe(403);
  expect(heard("welcome").builds).toBe(false);
  // Not even during an owner's call.
  const owners = fetch(`${url}/tool/build`, { method: "POST", body: JSON.stringify(args) });
  await expect.poll(() => heard("call"), SLOW).toBeDefined();
  const { id } = heard("call").call;
  tab.send({ type: "workshop", id, request: 2, asked: args });
  await expect.poll(() => heard("workshopReply")?.reply.status, SLOW).toBe(403);
  tab.send({ type: "result", id, outcome: heard("workshopReply").reply });
  expect([(await owners).status, readdirSync(folder)]).toEqual([403, []]);
});

test("a guest's address reaches the page, and none of the owner's routes", async () => {
  const { url } = owner.relay;
  const expected = {
    "/": 200,
    "/icon.svg": 200,
    "/log": 401,
    "/healthz": 401,
    "/documentation": 401,
    "/openapi.json": 401,
    "/romdev-skill.md": 401,
    "/livestream": 401,
    "/demo/demo.nes": 401,
    "/mcp": 401,
    "/tool/host": 401,
  };
  for (const [path, status] of Object.entries(expected))
    expect((await request(url + path)).status, path).toBe(status);
  for (const path of ["/tab", "/arcade", `/r/${links.agent.room}/tab`])
    await expect(openSocket(url + path, { headers }), path).rejects.toThrow(/401/);
  expect((await request(`${baseOf("agent")}/log`)).status).toBe(404);
  await expect(
    openSocket(`${url}/r/${links.viewer.room}/guest`, { headers: { Origin: "https://elsewhere.example" } }),
  ).rejects.toThrow(/403/);
});

test.each([
  ["viewer", "admitted", [[], []]],
  ["player", "admitted", [[], ["a"]]],
  ["agent", "dismissed", [[], []]],
  ["stranger", "dismissed", [[], []]],
])("on the guests' socket a %s is %s, and presses only what is granted", async (role, answer, held) => {
  await owner.page.getByRole("button", { name: /m1 · / }).click();
  await owner.call("host", { op: "resume" });
  const guest = await joinAs(owner.relay.url, links[role].room, links[role].token, { headers });
  await expect.poll(() => guest.heard[0]?.type, SLOW).toBe(answer);
  for (const port of [0, 1]) guest.send({ type: "buttons", port, buttons: ["a", "no such"] });
  guest.send({ type: "note", text: `From a ${role}` });
  if (answer === "admitted")
    await expect.poll(() => guest.heard.find(({ type }) => type === "said")?.text, SLOW).toMatch(/Pinned/);
  await expect.poll(async () => (await owner.call("host")).held, SLOW).toEqual(held);
  const notes = (await owner.call("timeline")).marks.map(({ note }) => note);
  expect(notes.includes(`Sam: From a ${role}`)).toBe(answer === "admitted");
  // It says no more, as if its network had dropped.
  await expect.poll(async () => (await owner.call("host")).held, SLOW).toEqual([[], []]);
});

test.each([
  "hello",
  "result",
  "progress",
  "file",
  "workshop",
  "build",
  "cast",
  "toGuest",
  "revoked",
  "arcade",
])("a guest cannot say the tab's %s", async (type) => {
  const guest = await joinAs(owner.relay.url, links.player.room, links.player.token, { headers });
  guest.send({ type });
  expect(await guest.closed).toMatch(/^1007/);
});
