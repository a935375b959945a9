import { shellCommand } from "../../../worker/base/shell.ts";

const json = (value: object) => JSON.stringify(value, null, 2);

export const CLIENTS: Record<string, { where: string; setUp(url: string): string }> = {
  "Claude Code": {
    where: "Run this in your project.",
    setUp: (url) => shellCommand("claude", "mcp", "add", "--transport", "http", "romtab", url),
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
    setUp: (url) => shellCommand("curl", url.replace(/\/mcp(?=\?|$)/, "/tool/host"), "-d", '{"op": "list"}'),
  },
};
