import { defineConfig, type Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import { appManifest, coresBuild } from "./web/build/app-manifest.ts";

/** The glue of 7-Zip imports Node's `module` on a path that no browser takes. */
const withoutNodeModule = (): Plugin => ({
  name: "without-node-module",
  enforce: "pre",
  resolveId: (id) => (id === "module" ? { id, external: true } : undefined),
});

export default defineConfig({
  // So that the site works from any path.
  base: "./",
  logLevel: "warn",
  oxc: { jsx: { importSource: "preact" } },
  define: { "import.meta.env.CORES_BUILD": JSON.stringify(coresBuild()) },
  plugins: [withoutNodeModule(), VitePWA(appManifest)],
  worker: { format: "es", plugins: () => [withoutNodeModule()] },
  build: {
    outDir: "dist/web",
    target: "es2023",
    chunkSizeWarningLimit: 1000,
    license: { fileName: "licences.md" },
  },
});
