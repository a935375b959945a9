/** The relay takes nothing on trust from a socket or a request. */
import { encode } from "@msgpack/msgpack";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { CallError } from "../../worker/base/errors.ts";
import { roomIdOf } from "../../worker/base/protocol/guests.ts";
import { openSocket } from "../support/hosting.ts";
import { startRelay } from "../support/relay.ts";
import { damagedBytes, damagedJson, damagedText, damagedValue, fuzz } from "./damage.ts";

const SECRET = "a secret of the fuzzer's own room";
const HELLO = { type: "hello", storage: "s", takeOver: true, secret: SECRET };
const bytes = Uint8Array.of(1, 2);
let relay;

beforeAll(async () => {
  relay = await startRelay();
});

const damagedMessages = (samples) =>
  fc.oneof(
    ...samples.flatMap((sample) => [
      damagedBytes(encode(sample)),
      damagedValue(sample).map((value) => encode(value)),
    ]),
  );

/** A pong comes after all that was sent before the ping has been dealt with. */
async function offer(path, first, message) {
  const { socket, send, closed } = await openSocket(`${relay.url}${path}`);
  if (first) send(first);
  socket.send(message);
  socket.ping();
  const ending = await Promise.race([closed, new Promise((done) => socket.once("pong", () => done()))]);
  socket.terminate();
  expect([relay.child.exitCode, relay.output.split("\n").filter((line) => /Error/.test(line))]).toEqual([
    null,
    [],
  ]);
  if (ending === undefined) return;
  expect(ending).toMatch(/^100[07]/);
  throw new CallError(ending);
}

test("a tab's message", async () => {
  const messages = damagedMessages([
    HELLO,
    {
      type: "result",
      id: "a",
      outcome: { ok: true, value: { a: 1 }, images: [{ mimeType: "image/png", bytes }] },
    },
    { type: "progress", id: "a", progress: { done: 1, total: 2 } },
    { type: "file", id: "a", request: 1, file: { op: "read", path: "a", maxBytes: 1 } },
    { type: "workshop", id: "a", request: 1, asked: { op: "toolchains" } },
    { type: "cast", kind: "picture", body: bytes },
    { type: "toGuest", guest: 1, reply: { type: "admitted", ports: [0] } },
  ]);
  await fuzz(fc.tuple(messages, fc.constantFrom("/tab", `/r/${roomIdOf(SECRET)}/tab`)), ([message, path]) =>
    offer(path, HELLO, message),
  );
});

test("a guest's message", async () => {
  const room = `/r/${roomIdOf(`${SECRET} too`)}`;
  (await openSocket(`${relay.url}${room}/tab`)).send({ ...HELLO, secret: `${SECRET} too` });
  const join = { type: "join", token: "t", name: "n" };
  const messages = damagedMessages([
    join,
    { type: "buttons", port: 0, buttons: ["a"] },
    { type: "seen", count: 1 },
  ]);
  await fuzz(messages, (message) => offer(`${room}/guest`, undefined, message));
});

test("an MCP request", async () => {
  const clientInfo = { name: "a", version: "1" };
  const samples = [
    { method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
    { method: "tools/call", params: { name: "none", arguments: { op: "a" }, _meta: { progressToken: 1 } } },
    { method: "notifications/cancelled", params: { requestId: 1 } },
  ].map((request) => JSON.stringify({ jsonrpc: "2.0", id: 1, ...request }));
  const bodies = fc.oneof(...samples.flatMap((text) => [damagedText(text), damagedJson(text)]));
  await fuzz(bodies, async (body) => {
    const headers = { "Content-Type": "application/json", Accept: "application/json, text/event-stream" };
    const response = await fetch(`${relay.url}/mcp`, { method: "POST", headers, body });
    const text = await response.text();
    if (!response.ok)
      throw Object.assign(new Error(JSON.parse(text).error.message), { status: response.status });
  });
});
