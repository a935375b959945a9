import { computed, signal } from "@preact/signals";
import { showShare } from "../sharing/show-share.tsx";
import { Copyable, Form } from "../shell/controls.tsx";
import { showDialog } from "../shell/dialog.tsx";
import { Tabs } from "../shell/tabs.tsx";
import { owner } from "../tab/tab.ts";
import { pointAtRelay, relayUrl, siteUrl } from "./address.ts";

export const linkState = computed(() => owner.value?.link.value?.state.value ?? "offline");

const json = (value: object) => JSON.stringify(value, null, 2);

const CLIENTS: Record<string, { where: string; setUp(url: string): string }> = {
  "Claude Code": {
    where: "Run this in your project.",
    setUp: (url) => `claude mcp add --transport http romtab ${url}`,
  },
  Codex: {
    where: "Add this to ~/.codex/config.toml.",
    setUp: (url) => `[mcp_servers.romtab]\nurl = "${url}"`,
  },
  Cursor: {
    where: "Put this in .cursor/mcp.json.",
    setUp: (url) => json({ mcpServers: { romtab: { url } } }),
  },
  "VS Code": {
    where: "Put this in .vscode/mcp.json.",
    setUp: (url) => json({ servers: { romtab: { type: "http", url } } }),
  },
  HTTP: {
    where: "Any program can call a tool. /documentation lists them all.",
    setUp: (url) => `curl '${url.replace(/\/mcp\b/, "/tool/host")}' -d '{"op": "list"}'`,
  },
};

const STATES = {
  connected: "This tab is connected to the relay, and ready for an agent's calls.",
  refused: "Another browser has the relay. Take over to bring agents' calls here.",
  hosted: "This is a hosted relay, where each agent comes through a link of its own.",
  offline: "This tab cannot reach a relay. Playing works without one; an agent needs it.",
};

const client = signal("Claude Code");

export function ClientSetUp({ url }: { url: string }) {
  const { where, setUp } = CLIENTS[client.value] as (typeof CLIENTS)[string];
  return (
    <Tabs
      label="Client"
      chosen={client}
      tabs={Object.fromEntries(Object.keys(CLIENTS).map((name) => [name, name]))}
    >
      <p class="quiet">{where}</p>
      <Copyable text={setUp(url)} label={`the set-up for ${client.value}`} />
    </Tabs>
  );
}

function Connect() {
  const state = linkState.value;
  const relay = relayUrl.value;
  return (
    <div class="stack">
      <p role="status">
        <span class={state === "connected" ? "dot on" : "dot"} /> {STATES[state]}
      </p>
      <ClientSetUp url={new URL(`mcp${relay.search}`, relay).href} />
      <details open={state === "offline"}>
        <summary>Use another relay</summary>
        <p class="quiet">Start one that lets this page in, then give its address.</p>
        <Copyable text={`romtab --no-open --allow-origin ${location.origin}`} label="the relay's command" />
        <Form onSubmit={({ address = "" }) => pointAtRelay(address)}>
          <input
            name="address"
            aria-label="The relay's address"
            placeholder="http://127.0.0.1:7331"
            defaultValue={relay.href === siteUrl.href ? "" : relay.href}
          />
          <button type="submit">Connect</button>
        </Form>
      </details>
    </div>
  );
}

export function showConnect(): void {
  if (linkState.value === "hosted") void showShare();
  else showDialog("Connect an agent", <Connect />);
}
