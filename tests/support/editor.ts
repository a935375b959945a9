/** An editor: the protocol's own test client, on a real `romtab dap`. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { DebugClient } from "@vscode/debugadapter-testsupport";
import { onStop } from "./cleanup.ts";
import { COMMAND, commandEnv } from "./relay.ts";

const WAIT_MS = 60_000;

export async function openEditor(flags = [], initialize = {}) {
  const child = spawn(process.execPath, [COMMAND, "dap", ...flags], { env: commandEnv() });
  const exited = once(child, "close");
  onStop(() => {
    child.stdin.end();
    return exited;
  });
  const client = new DebugClient("node", COMMAND, "romtab");
  client.connect(child.stdout, child.stdin);
  const send = async (command, args = {}) => (await client.send(command, args)).body;
  const editor = {
    send,
    exited,
    output: "",
    capabilities: await send("initialize", { adapterID: "romtab", clientName: "Editor", ...initialize }),
    event: async (name) => (await client.waitForEvent(name, WAIT_MS)).body,

    /** Sends `launch` or `attach`, and waits until breakpoints can be set. */
    open: (request, config) => Promise.all([editor.event("initialized"), send(request, config)]),

    /** Does something that ends in a stop, and gives that event with the innermost frame. */
    async stopAfter(action, args = {}) {
      const [stopped] = await Promise.all([
        editor.event("stopped"),
        typeof action === "string" ? send(action, { threadId: 1, ...args }) : action(),
      ]);
      const { stackFrames } = await send("stackTrace", { threadId: 1 });
      return { ...stopped, ...stackFrames[0], stackFrames };
    },

    async breakAt(path, ...breakpoints) {
      return (await send("setBreakpoints", { source: { path }, breakpoints })).breakpoints;
    },

    /** Gives a scope's or a variable's children by name. */
    async children({ variablesReference }) {
      const { variables } = await send("variables", { variablesReference });
      return Object.fromEntries(variables.map((variable) => [variable.name, variable]));
    },

    async scope(name, frameId = 1) {
      return (await send("scopes", { frameId })).scopes.find((scope) => scope.name === name);
    },

    valueOf: async (expression, frameId = 1) => (await send("evaluate", { expression, frameId })).result,
  };
  client.on("output", ({ body }) => {
    editor.output += body.output;
  });
  return editor;
}
