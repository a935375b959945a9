/** Every flag, with what `--help` says of it. `value` names the argument of one that takes any. */
export const FLAGS = {
  port: { type: "string", value: "N", help: "Port to listen on (PORT; default 7331)" },
  host: {
    type: "string",
    value: "ADDRESS",
    help: "Listen here as well as on loopback (HOST). Callers there need the token",
  },
  token: { type: "string", value: "TEXT", help: "The owner's token (ROMTAB_TOKEN; by default a random one)" },
  "allow-origin": {
    type: "string",
    multiple: true,
    value: "URL",
    help: "Let a page from this origin be the tab, without file access",
  },
  "no-open": { type: "boolean", help: "Do not open the page in a browser" },
  headless: { type: "boolean", help: "Run the page in a hidden Chromium or Chrome (ROMTAB_BROWSER)" },
  profile: { type: "string", value: "DIR", help: "That browser's profile (default: one for each port)" },
  mame: { type: "boolean", help: "Turn on the MAME tools, which can run any program, for the owner" },
  tools: { type: "string", value: "SET", help: "stdio: list only the console or the mame tools" },
  category: { type: "string", value: "SET", help: "tools: only console, mame, one-shot or live" },
  names: { type: "boolean", help: "tools: print names alone" },
  verbose: { type: "boolean", help: "Print each call" },
  help: { type: "boolean", short: "h", help: "Print this" },
  version: { type: "boolean", short: "v", help: "Print the version" },
} as const;
