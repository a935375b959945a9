/**
 * How well the library tells a rebuild from another game. `ROMTAB_ROMS` is a folder of different games, of which it
 * pairs up to 24 on each platform.
 */
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildProject } from "../../relay/local/building/build.ts";
import { STARTER_PLATFORMS, scaffold } from "../../relay/local/building/scaffold.ts";
import { scratchFolder } from "../../tests/support/scratch.ts";
import { identify } from "../../worker/engine/media/identify.ts";
import { shareOfSketchIn, sketchOf } from "../../worker/engine/timeline/rom-sketch.ts";
import { platforms } from "../../worker/platforms/index.ts";
import { rebuildSimilarity } from "../../worker/workspace/library/similarity.ts";
import { report } from "../measure.ts";

const dist = new URL("../../relay/local/building/", import.meta.url);
const GAMES_A_PLATFORM = 24;
const LARGEST_BYTES = 600_000;

const romAt = (path) => identify({ name: path, bytes: readFileSync(path) }, platforms);

/** With variables of its own, so that code and data both move. */
const newFunction = (_, n) =>
  `unsigned char table${n}[4] = {1, ${n}}, total${n};\nunsigned char added${n}(unsigned char x) { if (x > ${n + 3}) total${n} += table${n}[x & 3] * ${n + 2}; else total${n} ^= x + ${n * 5}; return total${n}; }\n`;

async function rebuiltStarters() {
  const told = new Map([1, 10, 40].map((functions) => [functions, 0]));
  const leastShares = new Map();
  for (const platform of STARTER_PLATFORMS) {
    const directory = scratchFolder();
    await scaffold(platform, directory, dist);
    const build = async () => romAt((await buildProject({ path: "." }, { directory, dist })).rom);
    const [first, main] = [await build(), join(directory, "main.c")];
    const source = readFileSync(main, "utf8");
    for (const [length, count] of told) {
      writeFileSync(main, Array.from({ length }, newFunction).join("") + source);
      const rebuilt = await build();
      if (rebuildSimilarity(first, rebuilt) > 0) told.set(length, count + 1);
      const share = shareOfSketchIn(sketchOf(first.bytes), rebuilt.bytes);
      leastShares.set(length, Math.min(share, leastShares.get(length) ?? 1));
    }
  }
  for (const [functions, count] of told)
    report(`starters told as rebuilt, with ${functions} more functions`, count, {
      detail: `of ${STARTER_PLATFORMS.length}`,
    });
  for (const [functions, share] of leastShares)
    report(`least percent of a starter's sketch found, with ${functions} more functions`, share * 100);
}

function differentGames(folder) {
  const byPlatform = new Map(platforms.map((platform) => [platform, []]));
  for (const path of readdirSync(folder, { recursive: true })
    .sort()
    .map((name) => join(folder, name))) {
    if (statSync(path).size > LARGEST_BYTES) continue;
    try {
      const rom = romAt(path);
      byPlatform.get(rom.platform).push({ ...rom, path });
    } catch {
      // The folder may hold anything besides ROMs.
    }
  }
  const pairs = [...byPlatform.values()].flatMap((all) => {
    const games = all.slice(0, GAMES_A_PLATFORM);
    return games.flatMap((a, at) => games.slice(0, at).map((b) => [a, b]));
  });
  const joined = pairs.filter(([a, b]) => rebuildSimilarity(a, b) > 0 || rebuildSimilarity(b, a) > 0);
  report("pairs of files taken for one game", joined.length, { detail: `of ${pairs.length}` });
  for (const [a, b] of joined) console.log(`  ${a.path} and ${b.path}`);
}

export async function run() {
  await rebuiltStarters();
  if (process.env.ROMTAB_ROMS) differentGames(process.env.ROMTAB_ROMS);
}
