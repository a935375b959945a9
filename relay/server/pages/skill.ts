import type { Catalog } from "../../../worker/base/protocol/catalog.ts";
import { shellCommand } from "../../../worker/base/shell.ts";
import { version } from "../../rooms/version.ts";
import { SESSION_HEADER } from "../http/identity.ts";
import { toolAsMarkdown } from "./reference.ts";

const TOKEN_WARNING = " The addresses here hold the relay's token, so keep this file private.";

/** An Agent Skill: saved as `romtab/SKILL.md`, it teaches an agent with a shell to call the tools. */
export function skill({ guide, tools }: Catalog, base: string, token?: string): string {
  const at = (path: string) => `${base}${path}${token ? `?${new URLSearchParams({ token })}` : ""}`;
  const [header, body] = [`${SESSION_HEADER}: my-session`, '{"path": "/absolute/path/game.nes"}'];
  return `---
name: romtab
description: Play, test, debug and mod retro console games (NES, Game Boy, SNES, Genesis and more) in a romtab browser tab. Use when asked to run a ROM, press buttons, take screenshots, or read, search and change a game's memory.
metadata:
  version: "${version}"
---

# romtab

Call a tool by posting its arguments as JSON. Keep one session id of your own choosing for all your calls.${token ? TOKEN_WARNING : ""}

\`\`\`sh
${shellCommand("curl", "-s", at("/tool/loadMedia"), "-H", header, "-d", body)}
\`\`\`

The answer is one JSON object, or \`{"error"}\` with a 4xx or 5xx status. Pictures come as base64 in \`images\`; give \`path\` to have one written to a file. If \`${at("/healthz")}\` gives another version than ${version}, fetch this file again from \`${at("/romdev-skill.md")}\`.

Some tools below name the \`romtab\` command. To install it, run \`npm link\` in romtab's folder.

${guide}

${tools.map(toolAsMarkdown).join("\n\n")}
`;
}
