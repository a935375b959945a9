import { cpSync, rmSync } from "node:fs";
import { defineConfig } from "vite";
import manifest from "../package.json" with { type: "json" };

export default defineConfig({
  publicDir: false,
  logLevel: "warn",
  plugins: [
    { name: "mame-lua", writeBundle: () => cpSync("relay/local/mame/lua", "dist/lua", { recursive: true }) },
    {
      name: "toolchain-files",
      writeBundle() {
        for (const name of ["starters", "runtimes"]) {
          // A file left from an older build would be written into every new project.
          rmSync(`dist/${name}`, { recursive: true, force: true });
          cpSync(`relay/local/building/${name}`, `dist/${name}`, { recursive: true });
        }
      },
    },
  ],
  build: {
    ssr: true,
    license: { fileName: "licences.md" },
    rolldownOptions: { input: ["relay/romtab.ts", "web/build/playtest-site.ts"] },
    outDir: "dist/relay",
    target: "node20",
  },
  // What the relay shares with the page is bundled, as those libraries are not installed beside it.
  ssr: { noExternal: true, external: Object.keys(manifest.dependencies) },
});
