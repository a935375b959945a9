/** The built relay as a process, the SDK's client and Chromium: the parts that users run. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  Client as ModernClient,
  StreamableHTTPClientTransport as ModernTransport,
} from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { chromium } from "playwright-core";
import which from "which";
import { findBrowser } from "../../relay/local/browser/find.ts";
import { BROWSER_FLAGS } from "../../relay/local/browser/headless.ts";
import { folderUntilStop, onStop } from "./cleanup.ts";
import { ROOT } from "./roms.ts";

export const COMMAND = join(ROOT, "dist/relay/romtab.js");
/** Chromium's headless shell, where it is installed, starts in a third of the time. */
const quickBrowser = () =>
  process.env.ROMTAB_BROWSER || which.sync("chromium-headless-shell", { nothrow: true }) || findBrowser();
/** For a command that must find the browser as it does for a user. */
export const USUAL_BROWSER = { ROMTAB_BROWSER: process.env.ROMTAB_BROWSER ?? "" };

let dataFolder;

/** A published relay stores its token in the user's data folder, which tests must not share with the user. */
export function commandEnv() {
  if (!existsSync(dataFolder ?? "")) dataFolder = folderUntilStop();
  return {
    ...process.env,
    XDG_DATA_HOME: dataFolder,
    ROMTAB_TOKEN: "",
    PORT: "",
    HOST: "",
    ROMTAB_BROWSER: quickBrowser(),
  };
}

export function runCommand(args, { env = {}, cwd, command: script = COMMAND } = {}) {
  const child = spawn(process.execPath, [script, ...args], {
    cwd,
    env: { ...commandEnv(), ...env },
  });
  const command = { child, output: "", exited: once(child, "close").then(([code]) => code) };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (data) => {
      command.output += data;
    });
  }
  command.kill = (signal = "SIGTERM") => {
    child.kill(signal);
    return command.exited;
  };
  onStop(command.kill);
  return command;
}

export async function runToEnd(args, options) {
  const command = runCommand(args, options);
  return { code: await command.exited, output: command.output };
}

export async function startRelay(args = [], options = {}) {
  const relay = runCommand(["--no-open", "--port", "0", ...args], options);
  const failed = relay.exited.then(() => Promise.reject(new Error(`The relay exited: ${relay.output}`)));
  failed.catch(() => {});
  await Promise.race([once(relay.child.stdout, "data"), failed]);
  const [url, port] = /http:\/\/127\.0\.0\.1:(\d+)/.exec(relay.output);
  return Object.assign(relay, { url, port, token: /Token +(\S+)/.exec(relay.output)?.[1] });
}

/** `call` gives the result's fields and images, or throws its error. */
async function connectClient(transport, name = "test-agent") {
  const client = new Client({ name, version: "1" });
  await client.connect(transport);
  onStop(() => client.close());
  const call = async (name, args = {}, { _meta, ...options } = {}) => {
    const {
      content: [text, ...images],
      isError,
    } = await client.callTool({ name, arguments: args, _meta }, undefined, options);
    const value = JSON.parse(text.text);
    if (isError) throw new Error(value.error);
    return images.length > 0
      ? { ...value, images: images.map(({ data }) => new Uint8Array(Buffer.from(data, "base64"))) }
      : value;
  };
  return { client, transport, call };
}

/** Starts `romtab stdio`, as an agent's client does. */
export function connectStdio(flags, { cwd, env, name } = {}) {
  const args = [COMMAND, "stdio", ...flags];
  const options = { command: process.execPath, args, cwd, env: { ...commandEnv(), ...env } };
  return connectClient(new StdioClientTransport(options), name);
}

/** Thousands of calls would each leave a listener on the transport's one abort signal. */
const withoutSignal = (url, init) => fetch(url, { ...init, signal: null });

export function connectAgent(url, { path = "/mcp", name, ...options } = {}) {
  return connectClient(
    new StreamableHTTPClientTransport(new URL(url + path), { fetch: withoutSignal, ...options }),
    name,
  );
}

/** A client of MCP revision 2026-07-28, which has no sessions. */
export async function connectModern(transport, name = "modern") {
  const client = new ModernClient(
    { name, version: "1" },
    { versionNegotiation: { mode: { pin: "2026-07-28" } } },
  );
  await client.connect(typeof transport === "string" ? new ModernTransport(new URL(transport)) : transport);
  onStop(() => client.close());
  const call = async (name, args = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    const value = JSON.parse(content[0].text);
    if (isError) throw new Error(value.error);
    return value;
  };
  return { client, call };
}

export async function launchBrowser(args = []) {
  const browser = await chromium.launch({
    executablePath: quickBrowser(),
    args: [...BROWSER_FLAGS, ...args],
  });
  onStop(() => browser.close());
  return browser;
}

/** A page with a library of its own. */
export async function openPage(browser, url, options = {}) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

/** A page whose library is on disk, as a user's is. */
export async function openProfile(url, { args = [], profile = folderUntilStop(), ...options } = {}) {
  const context = await chromium.launchPersistentContext(profile, {
    executablePath: findBrowser(),
    args: [...BROWSER_FLAGS, ...args],
    ...options,
  });
  onStop(() => context.close());
  const [page] = context.pages();
  await page.goto(url);
  return page;
}
