/** Serves the page from its sources with hot reload, and passes the relay's routes on to a relay that it starts. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "vite";

const RELAY_ROUTES =
  "^/(mcp|tool|tab|r|healthz|token|log|documentation|openapi\\.json|romdev-skill\\.md)([/?]|$)";

const args = process.argv.slice(2);
const relay = spawn(process.execPath, ["dist/relay/romtab.js", "--no-open", ...args], {
  stdio: ["ignore", "pipe", "inherit"],
});
relay.on("exit", (code) => process.exit(code ?? 1));
process.on("exit", () => relay.kill());

const banner = String(await once(relay.stdout, "data"));
process.stdout.write(banner.replace(/^ +(Page|Live feed) .*\n/gm, ""));
const target = /http:\/\/127\.0\.0\.1:\d+/.exec(banner)?.[0];
if (!target) process.exit();

// The page has a port of its own, and so a library of its own, which unfinished code cannot damage.
const server = await createServer({
  // The config imports worker/, which tsx can load and Vite's own loader warns about.
  configLoader: "native",
  logLevel: "info",
  clearScreen: false,
  server: {
    host: "127.0.0.1",
    open: !args.includes("--no-open"),
    // Host and Origin pass unchanged, so the relay still refuses the pages of other sites.
    proxy: { [RELAY_ROUTES]: { target, ws: true } },
  },
  // A package that Vite finds only when a Worker asks for it would reload the page in the middle of a call.
  optimizeDeps: { entries: ["index.html", "worker/main.ts"] },
});
await server.listen();
server.printUrls();
