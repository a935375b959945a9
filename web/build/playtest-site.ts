/** Makes the static site of `romtab pack`: the built page, one core and one game. */
import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { html } from "hono/html";
import { sha1Hex } from "../../worker/base/hash.ts";
import { BUILD_META, type PackSite } from "../../worker/base/protocol/playtest-build.ts";
import { prepareRom } from "../../worker/engine/media/prepare-rom.ts";
import { PACK_CACHE } from "../app/offline/cache-names.ts";

/** A tester opens no archive and runs no script. */
const NOT_NEEDED = /^(7zz|emscripten-module).*\.wasm$/;

function serviceWorker(files: string[], version: string): string {
  return `const CACHE = \`${PACK_CACHE} \${registration.scope} ${version}\`;
const FILES = ${JSON.stringify(["./", ...files.filter((file) => file !== "index.html")])};
oninstall = (event) => event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(FILES.map((file) => new Request(file, { cache: "reload" })))));
onmessage = ({ data }) => data?.type === "SKIP_WAITING" && skipWaiting();
onactivate = (event) => event.waitUntil((async () => {
  for (const name of await caches.keys()) if (name !== CACHE && name.startsWith(\`${PACK_CACHE} \${registration.scope} \`)) await caches.delete(name);
  await clients.claim();
})());
onfetch = (event) => event.respondWith((async () =>
  (await caches.match(event.request.url.replace(/index\\.html(\\?|$)/, "$1"), { cacheName: CACHE, ignoreSearch: true })) ?? fetch(event.request))());
`;
}

export const packSite: PackSite = async (file, options) => {
  const { rom, name, knownAs } = await prepareRom(file, { platform: options.platform });
  const { core } = rom.platform;
  const title = options.title ?? (rom.title || name.replace(/(?<=.)\.[^.]*$/, ""));
  const build = {
    title,
    file: `game.${rom.extension}`,
    platform: rom.platform.id,
    sha1: sha1Hex(rom.bytes),
    ...(rom.assumed && { knownAs }),
  };
  const read = (path: string) => readFile(join(options.page, path));
  const copied = [
    ...(await readdir(options.page)).filter((path) => path.startsWith("icon") || path === "licences.md"),
    ...(await readdir(join(options.page, "assets")))
      .filter((path) => !NOT_NEEDED.test(path))
      .map((path) => `assets/${path}`),
    ...["js", "wasm", "licence.txt"].map((extension) => `cores/${core.name}.${extension}`),
  ];
  const { file_handlers, ...manifest } = JSON.parse(String(await read("manifest.webmanifest")));
  const head = String(
    html`<meta name="${BUILD_META}" content="${JSON.stringify(build)}"><title>${title}</title>`,
  );
  const files = new Map<string, Uint8Array | string>([
    ...(await Promise.all(copied.map(async (path) => [path, await read(path)] as const))),
    [build.file, rom.bytes],
    ["index.html", String(await read("index.html")).replace(/<title>.*<\/title>/, () => head)],
    [
      "manifest.webmanifest",
      JSON.stringify({
        ...manifest,
        name: title,
        short_name: title,
        description: `A playtest build of ${title}`,
      }),
    ],
  ]);
  const hash = createHash("sha1");
  for (const content of files.values()) hash.update(content);
  files.set("sw.js", serviceWorker([...files.keys()], hash.digest("hex")));
  return {
    ...build,
    files,
    core: core.libraryName,
    licence: core.licence.name,
    commercialUse: core.licence.commercialUse,
  };
};
