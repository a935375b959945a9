/** What makes the page installable, and lets it work offline. */
import { readFileSync } from "node:fs";
import type { VitePWAOptions } from "vite-plugin-pwa";
import { cores } from "../../worker/cores/index.ts";
import { platforms } from "../../worker/platforms/index.ts";
import { CORE_CACHE } from "../app/offline/cache-names.ts";

/** An installed app would take these over from the programs that most people mean by them. */
const AMBIGUOUS_EXTENSIONS = ["bin", "md", "o", "rom", "crt", "tap"];

/** A query that names each core's build, so that upgrading one core leaves the others in browsers' caches. */
export function coresBuild(): string {
  const stampOf = (name: string) => readFileSync(`public/cores/${name}.stamp`, "utf8").slice(0, 10);
  return cores.map(({ name }) => `${name}=${stampOf(name)}`).join("&");
}

const extensions = new Set(
  platforms
    .flatMap((platform) => platform.extensions)
    .filter((extension) => !AMBIGUOUS_EXTENSIONS.includes(extension)),
);

export const appManifest: Partial<VitePWAOptions> = {
  registerType: "prompt",
  injectRegister: false,
  manifest: {
    name: "romtab",
    short_name: "romtab",
    description:
      "Retro consoles in a browser tab that an AI agent and a person play, test and debug together.",
    display: "standalone",
    theme_color: "#5b3df5",
    background_color: "#121019",
    icons: [
      { src: "icon-192.png", sizes: "192x192", type: "image/png" },
      { src: "icon-512.png", sizes: "512x512", type: "image/png" },
      { src: "icon-maskable.png", sizes: "512x512", type: "image/png", purpose: "maskable" },
    ],
    launch_handler: { client_mode: "focus-existing" },
    file_handlers: [
      {
        action: "./",
        accept: { "application/octet-stream": [...extensions].map((extension) => `.${extension}`) },
      },
    ],
  },
  workbox: {
    globPatterns: ["index.html", "icon.svg", "assets/*", "demo/*.{nes,dbg,s,inc}", "cores/fceumm.{js,wasm}"],
    maximumFileSizeToCacheInBytes: 8 * 1024 * 1024,
    clientsClaim: true,
    inlineWorkboxRuntime: true,
    ignoreURLParametersMatching: [/^v$/],
    // The relay's other routes are not the page.
    navigateFallbackAllowlist: [/\/livestream$/],
    runtimeCaching: [
      {
        urlPattern: /\/cores\/\w+\.(js|wasm)\?v=/,
        handler: "CacheFirst",
        options: { cacheName: CORE_CACHE },
      },
    ],
  },
};
