/** What a hosted relay does by itself, the same on Node and on Cloudflare's runtime. */
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { beforeAll, describe, expect, test } from "vitest";
import { hostingLimits } from "../../worker/base/limits.ts";
import { joinAs, openSocket, simulatedTab, startPublic, startWorkerd } from "../support/hosting.ts";
import { SLOW } from "../support/page.ts";
import { COMMAND, connectAgent, connectModern, runCommand } from "../support/relay.ts";
import { slowTest } from "../support/tier.ts";

const post = (url, body = "{}", headers = {}) => fetch(url, { method: "POST", body, headers });
const casts = (guest) => guest.heard.filter(({ type }) => type === "cast");

describe.each([
  ["Node", startPublic],
  ["workerd", startWorkerd],
])("on %s", (_, start) => {
  let url;
  beforeAll(async () => {
    ({ url } = await start());
  });

  test("loopback is nobody special: there is no default room, log or subprocess", async () => {
    for (const path of ["/mcp", "/tool/host", "/tool/mame_launch"])
      expect((await post(url + path)).status, path).toBe(404);
    for (const path of ["/log", "/documentation", "/arcade"])
      expect((await fetch(url + path)).status, path).toBe(404);
    expect(await (await openSocket(`${url}/tab`)).closed).toMatch(/^4404/);
    const { headers } = await fetch(url);
    expect([headers.get("Content-Security-Policy"), headers.get("Referrer-Policy")]).toEqual([
      expect.stringContaining("default-src 'self'"),
      "no-referrer",
    ]);
  });

  test("old and new MCP clients reach their own room, and one room's secrets open no other", async () => {
    const [one, two] = [await simulatedTab(url), await simulatedTab(url)];
    const old = await connectAgent(one.base);
    const { client: modern } = await connectModern(`${two.base}/mcp`);
    expect(await old.call("host", { op: "list" })).toEqual({ room: one.room, op: "list" });
    expect(JSON.parse((await modern.callTool({ name: "host", arguments: {} })).content[0].text)).toEqual({
      room: two.room,
    });
    expect((await modern.listTools()).tools).toEqual((await old.client.listTools()).tools);

    expect((await post(`${url}/r/${one.room}/${two.token}/tool/host`)).status).toBe(403);
    const impostor = await openSocket(`${url}/r/${one.room}/tab`);
    impostor.send({ type: "hello", storage: "simulated", takeOver: true, secret: "a guess" });
    expect(await impostor.closed).toMatch(/^1007/);
    const [guestOfOne, guestOfTwo] = [
      await joinAs(url, one.room, one.token),
      await joinAs(url, two.room, two.token),
    ];
    for (const tab of [one, two]) tab.send({ type: "cast", kind: "stage", body: Buffer.from(tab.room) });
    await expect
      .poll(
        () =>
          [guestOfOne, guestOfTwo].map((guest) => casts(guest).map(({ body }) => String(Buffer.from(body)))),
        SLOW,
      )
      .toEqual([[one.room], [two.room]]);
  });

  test("a slow viewer misses pictures, holds nobody up, and catches up with the latest", async () => {
    const tab = await simulatedTab(url);
    let count = 0;
    const quick = await joinAs(url, tab.room, tab.token, {
      onMessage: ({ type }, { send }) => type === "cast" && send({ type: "seen", count: ++count }),
    });
    const slow = await joinAs(url, tab.room, tab.token);
    await expect.poll(() => slow.heard.length, SLOW).toBe(1);
    for (let picture = 1; picture <= 60; picture++) {
      tab.send({ type: "cast", kind: "picture", body: Uint8Array.of(picture) });
      await expect.poll(() => count, { interval: 1 }).toBe(picture);
    }
    expect(casts(slow).length).toBeLessThan(30);
    slow.send({ type: "seen", count: casts(slow).length });
    await expect.poll(() => casts(slow).at(-1).body[0], SLOW).toBe(60);
    tab.socket.close();
    await quick.closed;
  });

  test("past each limit the refusal names it", async () => {
    const tab = await simulatedTab(url, { answers: false });
    const guests = [];
    for (let at = 0; at <= hostingLimits.guests; at++) {
      guests.push(await joinAs(url, tab.room, tab.token));
      await expect.poll(() => guests[at].heard.length, { interval: 2 }).toBe(1);
    }
    expect(guests.at(-1).heard[0].reason).toMatch(/32 guests/);
    guests[0].send({ type: "note", text: "x".repeat(10_000) });
    expect(await guests[0].closed).toMatch(/^1009/);
    for (let at = 0; at < 400; at++) guests[1].send({ type: "seen", count: 0 });
    await guests[1].closed;
    expect(guests[1].heard.at(-1).reason).toMatch(/120 messages a second/);
    for (const guest of guests) guest.socket.close();

    const guesses = await Promise.all(
      Array.from({ length: 60 }, () => post(`${url}/r/${tab.room}/${"x".repeat(24)}/tool/host`)),
    );
    expect(new Set(guesses.map(({ status }) => status))).toEqual(new Set([403, 429]));
    await expect.poll(async () => (await fetch(`${tab.base}/openapi.json`)).status, SLOW).toBe(200);
    const abort = new AbortController();
    const calls = Array.from({ length: hostingLimits.pendingCalls + 1 }, () =>
      fetch(`${tab.base}/tool/host`, { method: "POST", signal: abort.signal }),
    );
    expect((await (await Promise.any(calls)).json()).error).toMatch(/64 calls under way/);
    abort.abort();
  });
});

slowTest("a relay has only so many rooms, forgets empty ones, and logs no token", async () => {
  const relay = await startPublic(["--max-rooms", "2", "--verbose"]);
  const [first] = [await simulatedTab(relay.url), await simulatedTab(relay.url)];
  await post(`${first.base}/tool/host`);
  expect(await (await simulatedTab(relay.url)).closed).toMatch(/^1013 .*2 rooms/);
  first.socket.close();
  await expect
    .poll(async () => (await post(`${(await simulatedTab(relay.url)).base}/tool/host`)).status, SLOW)
    .toBe(200);
  expect(relay.output).toMatch(/host 200/);
  expect(relay.output).not.toContain(first.token);
});

test("a public relay refuses what only an owner could want", async () => {
  const command = runCommand(["--public", "--public-url", "https://relay.test", "--mame", "--port", "0"]);
  expect([await command.exited, command.output]).toEqual([1, expect.stringMatching(/no owner.*--mame/)]);
});

slowTest("stdio serves a client of revision 2026-07-28", async () => {
  const { client } = await connectModern(
    new StdioClientTransport({
      command: process.execPath,
      args: [COMMAND, "stdio", "--mame", "--no-open", "--port", "0"],
    }),
  );
  expect((await client.callTool({ name: "ping", arguments: { echo: 1 } })).content[0].text).toBe(
    '{"pong":true,"echo":1}',
  );
});
