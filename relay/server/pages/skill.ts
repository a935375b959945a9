import type { Catalog } from "../../../worker/base/protocol/catalog.ts";
import { shellCommand } from "../../../worker/base/shell.ts";
import { version } from "../../rooms/version.ts";
import { SESSION_HEADER } from "../http/identity.ts";
import { toolAsMarkdown } from "./reference.ts";

/** People commit their skills, so the file names a variable and never holds the token itself. */
const TOKEN_FLAG = ' -H "Authorization: Bearer $ROMTAB_TOKEN"';
const TOKEN_NOTE = " Every request needs the relay's token, so set `ROMTAB_TOKEN` to it.";

/** An Agent Skill: saved as `romtab/SKILL.md`, it teaches an agent with a shell to call the tools. */
export function skill({ guide, tools }: Catalog, base: string, needsToken: boolean): string {
  const [header, body] = [`${SESSION_HEADER}: my-session`, '{"path": "/absolute/path/game.nes"}'];
  return `---
name: romtab
description: Play, test, debug and mod retro console games (NES, Game Boy, SNES, Genesis and more) in a romtab browser tab. Use when asked to run a ROM, press buttons, take screenshots, or read, search and change a game's memory.
metadata:
  version: "${version}"
---

# romtab

Call a tool by posting its arguments as JSON. Keep one session id of your own choosing for all your calls.${needsToken ? TOKEN_NOTE : ""}

\`\`\`sh
${shellCommand("curl", "-s", `${base}/tool/loadMedia`, "-H", header, "-d", body)}${needsToken ? TOKEN_FLAG : ""}
\`\`\`

The answer is one JSON object, or \`{"error"}\` with a 4xx or 5xx status. Pictures come as base64 in \`images\`; give \`path\` to have one written to a file. If \`${base}/healthz\` gives another version than ${version}, fetch this file again from \`${base}/romdev-skill.md\`.

Some tools below name the \`romtab\` command. To install it, run \`npm link\` in romtab's folder.

${guide}

${tools.map(toolAsMarkdown).join("\n\n")}
`;
}
