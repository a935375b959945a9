import { computed, signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { showShare } from "../sharing/show-share.tsx";
import { Copyable, Form } from "../shell/controls.tsx";
import { showDialog } from "../shell/dialog.tsx";
import { Tabs } from "../shell/tabs.tsx";
import { owner } from "../tab/tab.ts";
import { parseRelayAddress, pointAtRelay, relayUrl, siteUrl } from "./address.ts";

export const linkState = computed(() => owner.value?.link.value?.state.value ?? "offline");

const json = (value: object) => JSON.stringify(value, null, 2);

const CLIENTS: Record<string, { where: string; setUp(url: string): string }> = {
  "Claude Code": {
    where: "Run this in your project.",
    setUp: (url) => `claude mcp add --transport http romtab ${url.includes("?") ? `"${url}"` : url}`,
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
  blocked: "This tab cannot reach the relay.",
  offline: "This tab cannot reach a relay. Playing works without one; an agent needs it.",
};

const LOCKED =
  "The relay asks for its token. Open the page by the address that romtab printed, which holds it.";

type Access = { kind: "open" | "locked" } | { kind: "token"; token: string };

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

/** The page's cookie does an agent no good, so its address must hold the token wherever the relay asks for one. */
async function askForAccess(): Promise<Access> {
  if (relayUrl.value.origin !== location.origin) return { kind: "open" };
  const response = await fetch(new URL("token", relayUrl.value)).catch(() => undefined);
  if (response?.status === 401) return { kind: "locked" };
  const token = (await response?.json().catch(() => undefined))?.token;
  return typeof token === "string" ? { kind: "token", token } : { kind: "open" };
}

async function switchRelay(address: string): Promise<void> {
  const sharing = owner.value?.sharing;
  if (parseRelayAddress(address).href !== relayUrl.value.href)
    await sharing?.grants.stayOn(sharing.relay.value);
  pointAtRelay(address);
}

function Connect({ first }: { first: Access }) {
  const state = linkState.value;
  const relay = relayUrl.value;
  const [access, setAccess] = useState(first);
  useEffect(() => void askForAccess().then(setAccess), [state, relay]);
  const url = new URL(`mcp${relay.search}`, relay);
  if (access.kind === "token") url.searchParams.set("token", access.token);
  return (
    <div class="stack">
      <p role="status">
        <span class={state === "connected" ? "dot on" : "dot"} />{" "}
        {access.kind === "locked" && state === "offline" ? LOCKED : STATES[state]}{" "}
        {state === "blocked" && owner.value?.link.value?.refusal.value}
      </p>
      <ClientSetUp url={url.href} />
      {url.searchParams.has("token") && (
        <p class="quiet">
          This address holds the relay's token, which opens your files. Give others a link from Share.
        </p>
      )}
      <details open={state === "offline" || state === "blocked"}>
        <summary>Use another relay</summary>
        <p class="quiet">Start one that lets this page in, then give its address.</p>
        <Copyable text={`romtab --no-open --allow-origin ${location.origin}`} label="the relay's command" />
        <Form onSubmit={({ address = "" }) => switchRelay(address)}>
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

export async function showConnect(): Promise<void> {
  if (linkState.value === "hosted") void showShare();
  else showDialog("Connect an agent", <Connect first={await askForAccess()} />);
}
