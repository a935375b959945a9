import { cpSync } from "node:fs";
import { defineConfig } from "vite";
import manifest from "../package.json" with { type: "json" };

export default defineConfig({
  publicDir: false,
  logLevel: "warn",
  plugins: [
    { name: "mame-lua", writeBundle: () => cpSync("relay/mame/lua", "dist/lua", { recursive: true }) },
  ],
  build: {
    ssr: true,
    rolldownOptions: { input: ["relay/romtab.ts", "web/build/playtest-site.ts"] },
    outDir: "dist/relay",
    target: "node20",
  },
  // What the relay shares with the page is bundled, as those libraries are not installed beside it.
  ssr: { noExternal: true, external: Object.keys(manifest.dependencies) },
});
