import { chmodSync, cpSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { defineConfig } from "vite";
import manifest from "../package.json" with { type: "json" };

export default defineConfig({
  publicDir: false,
  logLevel: "warn",
  plugins: [
    {
      name: "relay-files",
      writeBundle() {
        for (const folder of ["mame/lua", "building/starters", "building/runtimes", "editor/vscode"]) {
          const copy = `dist/${basename(folder)}`;
          // A file left from an older build would be written into every new project.
          rmSync(copy, { recursive: true, force: true });
          cpSync(`relay/local/${folder}`, copy, { recursive: true });
        }
        // `npm link` makes the command executable only once, and each build replaces the file.
        chmodSync(manifest.bin.romtab, 0o755);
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
