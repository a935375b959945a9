import { signal } from "@preact/signals";
import { Copyable } from "../../ui/controls.tsx";
import { Tabs } from "../../ui/tabs.tsx";

export const json = (value: object) => JSON.stringify(value, null, 2);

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
