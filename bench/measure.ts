import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { corpusPath, GAMES } from "../tests/corpus/files.ts";
import { connectAgent, openProfile, startRelay } from "../tests/support/relay.ts";
import { probePath, probeRom } from "../tests/support/roms.ts";
import { platforms } from "../worker/platforms/index.ts";
import { REPORTS_HEAP } from "./memory.ts";

export async function timeOf(action) {
  const started = performance.now();
  await action();
  return performance.now() - started;
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** The median time of each action. They take turns, so that a noisy moment falls on all alike. */
export async function medians(rounds, actions) {
  const times = Object.fromEntries(Object.keys(actions).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, action] of Object.entries(actions)) times[name].push(await timeOf(action));
  }
  return Object.fromEntries(Object.entries(times).map(([name, values]) => [name, median(values)]));
}

export function report(what, value, { least, most, unit = "", detail = "" } = {}) {
  const goal = least !== undefined ? `at least ${least}` : most !== undefined ? `at most ${most}` : "";
  const missed = Number.isNaN(value) || value < least || value > most ? ", MISSED" : "";
  const shown = Number.isInteger(value) ? value : value.toFixed(2);
  console.log(`${what}: ${shown}${unit}${goal && ` (goal: ${goal}${missed})`}${detail && `  [${detail}]`}`);
}

/** The yardstick: frames that are all drawn and sounded, as when any may be the last. A long step is quicker. */
export function wholeFrames(call, maxFrames) {
  return call("runUntil", { condition: "0", maxFrames });
}

/** A public game where ROMTAB_CORPUS has one, and otherwise the probe. */
export function romFor(platform) {
  const [game] = GAMES.find(([, id]) => id === platform) ?? [];
  const path = (game && corpusPath(game)) ?? probePath(platform);
  return { path, bytes: new Uint8Array(readFileSync(path)) };
}

/** The GBA probe, grown by bytes that do not compress. */
export function largeRom(folder, megabytes) {
  const path = join(folder, `${megabytes}.gba`);
  writeFileSync(
    path,
    Buffer.concat([probeRom("gba"), randomBytes(megabytes * 2 ** 20)], Math.round(megabytes * 2 ** 20)),
  );
  return path;
}

/** A relay, a page whose library is on disk, and an agent. */
export async function stage(flags = [], context = { serviceWorkers: "block" }) {
  const relay = await startRelay(flags, REPORTS_HEAP);
  const page = await openProfile(relay.url, context);
  return { relay, page, ...(await connectAgent(relay.url)) };
}

/** All, or those that PLATFORMS lists. */
export function chosenPlatforms() {
  return platforms.filter(({ id }) => (process.env.PLATFORMS ?? id).split(",").includes(id));
}
