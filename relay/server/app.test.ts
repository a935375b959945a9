import { describe, expect, test } from "vitest";
import { version } from "../../package.json";
import { describeTool } from "../../worker/base/calls/describe.ts";
import { guide } from "../../worker/tools/guide.ts";
import { tools } from "../../worker/tools/index.ts";
import { Dispatcher } from "../rooms/calls/dispatcher.ts";
import { CallLog } from "../rooms/calls/log.ts";
import { Room } from "../rooms/room.ts";
import { RoomDirectory } from "../rooms/shared/room-directory.ts";
import { createApp } from "./app.ts";

const catalog = { guide, tools: tools.map(describeTool) };
const MCP_HEADERS = { "Content-Type": "application/json", Accept: "application/json, text/event-stream" };

/** The app, with a tab that keeps what it is sent and answers each call with its arguments. */
function relay({ peer = "127.0.0.1", answers = true } = {}) {
  const room = new Room({ idleMs: 1000, waitMs: 10, howToOpen: () => "" });
  const log = new CallLog(false);
  const filesIn =
    () =>
    async ({ path }) => ({ ok: true, path, bytes: new Uint8Array() });
  const dispatcher = new Dispatcher({ catalog, room, log, idleMs: 1000, filesIn });
  const trust = { token: "secret", allowedOrigins: ["https://static.example"], peerAddress: () => peer };
  const app = createApp({
    dispatcher,
    log,
    trust,
    rooms: new RoomDirectory({ catalog, urls: () => [] }),
    upgradeWebSocket: () => (c) => c.text("socket"),
    site: (_, next) => next(),
  });
  const tab = {
    sent: [],
    mayUseFiles: true,
    close() {},
    send(message) {
      tab.sent.push(message);
      if (message.type !== "call" || !answers) return;
      const images = [{ mimeType: "image/png", bytes: Uint8Array.of(1) }];
      queueMicrotask(() =>
        room.receive(tab, {
          type: "result",
          id: message.call.id,
          outcome: { ok: true, value: message.call.args, images },
        }),
      );
    },
  };
  room.receive(tab, { type: "hello", storage: "s", takeOver: false });
  const get = (path, headers) => app.request(`http://127.0.0.1:7331${path}`, { headers });
  const post = (path, body, headers) =>
    app.request(`http://127.0.0.1:7331${path}`, {
      method: "POST",
      headers,
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
  const rpc = (message, headers) =>
    post("/mcp", { jsonrpc: "2.0", ...message }, { ...MCP_HEADERS, ...headers });
  return { room, tab, get, post, rpc };
}

test.each([
  ["127.0.0.1", {}, 200],
  ["::1", { Host: "localhost:7331", Origin: "http://127.0.0.1:7331" }, 200],
  ["127.0.0.1", { Host: "rebound.example:7331" }, 403],
  ["127.0.0.1", { Origin: "https://elsewhere.example" }, 403],
  ["127.0.0.1", { Origin: "http://127.0.0.1:8000" }, 403],
  ["127.0.0.1", { Origin: "null" }, 403],
  ["127.0.0.1", { Origin: "https://static.example" }, 403],
  ["127.0.0.1", { "X-Forwarded-For": "192.0.2.1" }, 401],
  ["192.0.2.1", {}, 401],
  ["192.0.2.1", { Authorization: "Bearer wrong" }, 401],
  ["192.0.2.1", { Host: "desk:7331", Authorization: "Bearer secret" }, 200],
  ["192.0.2.1", { Authorization: "Bearer secret", Origin: "https://elsewhere.example" }, 403],
])("from %s with %j: %i", async (peer, headers, status) => {
  expect((await relay({ peer }).get("/healthz", headers)).status).toBe(status);
});

describe("/mcp", () => {
  const call = { id: 1, method: "tools/call", params: { name: "host", arguments: { a: 1 } } };

  test("answers plain JSON, under any session id, and a stream only for progress", async () => {
    const { rpc, tab } = relay();
    const response = await rpc(call, { "Mcp-Session-Id": "never seen" });
    expect((await response.json()).result).toEqual({
      content: [
        { type: "text", text: '{"a":1}' },
        { type: "image", mimeType: "image/png", data: "AQ==" },
      ],
    });
    expect(tab.sent.at(-1).call.session).toBe("never seen");
    const streamed = await rpc({ ...call, params: { ...call.params, _meta: { progressToken: 1 } } });
    expect(streamed.headers.get("Content-Type")).toBe("text/event-stream");
  });

  test("passes a cancellation on, from the call's own session alone", async () => {
    const { rpc, tab } = relay({ answers: false });
    void rpc(call, { "Mcp-Session-Id": "a" });
    await expect.poll(() => tab.sent.at(-1).type).toBe("call");
    const cancel = { method: "notifications/cancelled", params: { requestId: 1 } };
    for (const session of ["b", "a"]) await rpc(cancel, { "Mcp-Session-Id": session });
    await expect.poll(() => tab.sent.slice(2)).toEqual([{ type: "cancel", id: tab.sent[1].call.id }]);
  });

  test("gives its errors as JSON-RPC", async () => {
    const { post, get } = relay();
    expect((await (await post("/mcp", "{", MCP_HEADERS)).json()).error.code).toBe(-32700);
    expect((await (await post("/mcp", "null", MCP_HEADERS)).json()).jsonrpc).toBe("2.0");
    expect((await (await get("/mcp", { Origin: "https://elsewhere.example" })).json()).jsonrpc).toBe("2.0");
    expect((await get("/mcp")).status).toBe(405);
  });

  test("stays within what clients accept", async () => {
    const { rpc } = relay();
    const params = {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "x", version: "1" },
    };
    const initialized = await rpc({ id: 1, method: "initialize", params });
    expect(initialized.headers.get("Mcp-Session-Id")).toHaveLength(21);
    expect((await initialized.json()).result.instructions.length).toBeLessThanOrEqual(2048);
    const listed = (await (await rpc({ id: 2, method: "tools/list" })).json()).result.tools;
    expect(listed.length).toBeLessThanOrEqual(26);
    expect(JSON.stringify(listed).length).toBeLessThanOrEqual(40_000);
    expect(JSON.stringify(listed)).not.toMatch(/"(const|exclusiveMinimum|propertyNames|\$ref)"/);
    for (const { name, description, inputSchema } of listed) {
      expect(description.length, name).toBeLessThanOrEqual(2048);
      expect(Object.keys(inputSchema)).toEqual(["type", "properties", "required"]);
    }
  });
});

test("/tool gives the same object, and the log keeps only sizes", async () => {
  const { post, get } = relay();
  expect(await (await post("/tool/host", { op: "status", name: "private" })).json()).toMatchObject({
    name: "private",
    images: [{ base64: "AQ==" }],
  });
  expect((await post("/tool/host", "[]")).status).toBe(400);
  expect((await (await post("/tool/hots", {})).json()).error).toMatch(/Did you mean "host"/);
  expect(await (await get("/log")).text()).not.toMatch(/private/);
  expect(await (await get("/log?limit=1")).json()).toMatchObject({
    count: 1,
    verbose: false,
    records: [{ tool: "hots", status: 404 }],
  });
});

test("a tab gets a file only during a call", async () => {
  const { room, tab, post } = relay({ answers: false });
  void post("/tool/host", {});
  await expect.poll(() => tab.sent.at(-1).type).toBe("call");
  for (const [request, id] of [tab.sent[1].call.id, "other"].entries())
    room.receive(tab, { type: "file", id, request, file: { op: "read", path: "a" } });
  await expect
    .poll(() => Object.fromEntries(tab.sent.slice(2).map(({ request, reply }) => [request, reply.ok])))
    .toEqual({ 0: true, 1: false });
});

test("the skill asks for the token only where it is needed, and never holds it", async () => {
  const skillFor = async (peer) => (await relay({ peer }).get("/romdev-skill.md?token=secret")).text();
  expect(await skillFor("192.0.2.1")).toContain("Bearer $ROMTAB_TOKEN");
  expect(await skillFor("192.0.2.1")).not.toContain("secret");
  expect(await skillFor("127.0.0.1")).not.toContain("ROMTAB_TOKEN");
});

test("the reference pages all come from the catalog", async () => {
  const { get } = relay();
  expect(Object.keys((await (await get("/openapi.json")).json()).paths)).toEqual(
    tools.map(({ name }) => `/tool/${name}`),
  );
  const skill = await (await get("/romdev-skill.md")).text();
  expect(skill).toMatch(new RegExp(`^---\nname: romtab\n[^]*version: "${version}"`));
  expect(skill).toContain(guide);
});
