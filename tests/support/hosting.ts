/** The relays that can hold a shared room, and a tab and a guest with no browser. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { decode, encode } from "@msgpack/msgpack";
import { nanoid } from "nanoid";
import { WebSocket } from "ws";
import { roomIdOf } from "../../worker/base/protocol/guests.ts";
import { folderUntilStop, onStop } from "./cleanup.ts";
import { startRelay } from "./relay.ts";
import { ROOT } from "./roms.ts";
import { staticHost } from "./site.ts";

export const startPublic = (flags = []) =>
  startRelay(["--public", "--public-url", "http://relay.test", ...flags]);

/** The built Worker in Cloudflare's own runtime, with the bindings of wrangler.json. */
export async function startWorkerd() {
  const wrangler = JSON.parse(readFileSync(join(ROOT, "wrangler.json")));
  const [{ name, class_name }] = wrangler.durable_objects.bindings;
  const assets = await staticHost(join(ROOT, wrangler.assets.directory), "");
  const folder = folderUntilStop();
  copyFileSync(join(ROOT, wrangler.main), join(folder, "worker.js"));
  const config = `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [
        (name = "assets", external = (address = "${new URL(assets.origin).host}", http = ())),
        (name = "relay", worker = (
          modules = [(name = "worker.js", esModule = embed "worker.js")],
          compatibilityDate = "${wrangler.compatibility_date}",
          durableObjectNamespaces = [(className = "${class_name}", uniqueKey = "rooms")],
          durableObjectStorage = (inMemory = void),
          bindings = [(name = "${name}", durableObjectNamespace = "${class_name}"), (name = "${wrangler.assets.binding}", service = "assets")]))],
      sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "relay")]);`;
  writeFileSync(join(folder, "config.capnp"), config);
  const program = createRequire(import.meta.url)("workerd").default;
  const child = spawn(program, ["serve", "config.capnp", "--control-fd=3"], {
    cwd: folder,
    stdio: ["ignore", "ignore", "pipe", "pipe"],
  });
  const exited = once(child, "exit");
  onStop(() => child.kill("SIGKILL") && exited);
  const failed = child.stderr.toArray().then((pieces) => Promise.reject(new Error(pieces.join(""))));
  failed.catch(() => {});
  const { port } = JSON.parse(await Promise.race([once(child.stdio[3], "data"), failed]));
  return { url: `http://127.0.0.1:${port}`, port };
}

/** `heard` keeps each message unless `onMessage` takes them. */
export async function openSocket(url, { onMessage, headers } = {}) {
  const socket = new WebSocket(url.replace("http", "ws"), { headers });
  const peer = {
    socket,
    heard: [],
    send: (message) => socket.send(encode(message)),
    closed: new Promise((resolve) => socket.on("close", (code, reason) => resolve(`${code} ${reason}`))),
  };
  socket.on("message", (data) =>
    onMessage ? onMessage(decode(data), peer, data.length) : peer.heard.push(decode(data)),
  );
  onStop(() => socket.terminate());
  await once(socket, "open");
  socket.on("error", () => {});
  return peer;
}

/** Has one token for everything, and answers each call with its room's id and the arguments. */
export async function simulatedTab(url, { secret = nanoid(), headers, answers = true } = {}) {
  const [room, token] = [roomIdOf(secret), nanoid(24)];
  let welcome;
  const welcomed = new Promise((resolve) => {
    welcome = resolve;
  });
  const onMessage = (message, { send }) => {
    const result = (id, value) =>
      send({
        type: "result",
        id,
        outcome: value ? { ok: true, value, images: [] } : { ok: false, status: 403, error: "No." },
      });
    if (message.type === "welcome") welcome();
    if (message.type === "vouch") result(message.id, message.token === token && {});
    if (message.type === "call" && answers) result(message.call.id, { room, ...message.call.args });
    if (message.request?.type === "join")
      send({ type: "toGuest", guest: message.guest, reply: { type: "admitted", ports: [] } });
  };
  const tab = await openSocket(`${url}/r/${room}/tab`, { onMessage, headers });
  tab.send({ type: "hello", storage: "simulated", takeOver: false, secret });
  await Promise.race([welcomed, tab.closed]);
  return { ...tab, room, token, base: `${url}/r/${room}/${token}` };
}

export async function joinAs(url, room, token, options) {
  const guest = await openSocket(`${url}/r/${room}/guest`, options);
  guest.send({ type: "join", token, name: "Sam" });
  return guest;
}

/** Makes a link in the Share dialog, which is left closed. */
export async function makeLink(page, role) {
  await page.getByRole("button", { name: /^Share/ }).click();
  await page.getByRole("button", { name: `New ${role} link` }).click();
  await page.getByText(/^No relay answers/).waitFor({ state: "detached" });
  const link = await page.getByRole("list", { name: "Links" }).locator("pre").first().textContent();
  await page.keyboard.press("Escape");
  const [, room, token] = /(?:#live=|\/r\/)([\w-]+)[./]([\w-]+)/.exec(link);
  return { link, room, token };
}
