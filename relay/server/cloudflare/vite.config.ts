import { readFileSync } from "node:fs";
import { defineConfig } from "vite";

export default defineConfig({
  publicDir: false,
  logLevel: "warn",
  define: { CATALOG: readFileSync("dist/catalog.json", "utf8") },
  build: { ssr: "relay/server/cloudflare/worker.ts", outDir: "dist/cloudflare", target: "es2023" },
  ssr: { target: "webworker", noExternal: true, resolve: { conditions: ["workerd", "worker", "browser"] } },
});
