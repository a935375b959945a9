import { FLAGS } from "./flags.ts";

const flagLines = Object.entries(FLAGS).map(
  ([name, flag]) => `  ${`--${name} ${"value" in flag ? flag.value : ""}`.padEnd(22)}${flag.help}`,
);

export const help = `romtab: retro consoles in a browser tab, for an AI agent and a person together

Usage:
  romtab                Serve the page and the MCP endpoint
  romtab stdio          Speak MCP on stdin and stdout; joins a running relay, or starts one
  romtab dap            Speak the Debug Adapter Protocol on stdin and stdout, for an editor
  romtab explore ROM    Play a game by itself; exits 1 on a crash, a hang or a broken invariant
  romtab pack ROM       Make a static site on which testers play it and report bugs
  romtab tools          List the tools
  romtab test [PATH…]   Play regression files, or those in folders, in a hidden browser

In romtab's own folder, "npm link" installs the romtab command, and "npm start -- FLAGS" serves without it.

Flags:
${flagLines.join("\n")}

ROMDEV_SESSION_IDLE_MS sets how long a machine is idle before it is parked (default 30 minutes).`;
