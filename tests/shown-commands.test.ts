import { fileURLToPath, pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { ownCommand } from "../relay/local/subprocess/own-command.ts";
import { skill } from "../relay/server/pages/skill.ts";
import { CLIENTS } from "../web/screens/connect/clients.ts";
import { argumentsIn, SHELLS } from "./support/shells.ts";

describe.each(SHELLS)("pasted into %s", (shell) => {
  test.each([
    ["http://127.0.0.1:7331", ""],
    ["http://[::1]:7331", ""],
    ["https://mcp.example", "?token=a*b&tools=$HOME!"],
  ])("the Connect dialog's commands reach %s/mcp%s", (origin, query) => {
    const pasted = (client) => argumentsIn(shell, CLIENTS[client].setUp(`${origin}/mcp${query}`));
    expect(pasted("Claude Code").at(-1)).toBe(`${origin}/mcp${query}`);
    expect(pasted("HTTP")).toEqual([`${origin}/tool/host${query}`, "-d", '{"op": "list"}']);
  });

  test("the skill's command takes the token from the environment", () => {
    const [command] = /^curl .*/m.exec(skill({ guide: "", tools: [] }, "http://[::1]:7331", true));
    const [, address, , header, , body, , token] = argumentsIn(shell, command, { ROMTAB_TOKEN: "a b" });
    expect([address, token]).toEqual(["http://[::1]:7331/tool/loadMedia", "Authorization: Bearer a b"]);
    expect([header, Object.keys(JSON.parse(body))]).toEqual(["Mcp-Session-Id: my-session", ["path"]]);
  });

  test.each(["/plain/", "/My Games (2)/", "/it's $HOME `x`/"])("a hint finds romtab in %s", (folder) => {
    const dist = pathToFileURL(folder);
    expect(argumentsIn(shell, ownCommand(dist, "--build"))).toEqual([
      `${fileURLToPath(dist)}relay/romtab.js`,
      "--build",
    ]);
  });
});
