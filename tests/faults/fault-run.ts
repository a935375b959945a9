/** Four agents play while the parts under them are killed. Then the same calls are made in peace, and compared. */
import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { platformById } from "../../worker/platforms/index.ts";
import { stopAll } from "../support/cleanup.ts";
import { connectAgent } from "../support/relay.ts";
import { probePath } from "../support/roms.ts";
import { startRig } from "./rig.ts";

const PLATFORMS = ["nes", "gb", "sms", "atari2600"];
const MOST_ATTEMPTS = 200;
/** What a kill may cause. Any other error is a fault of romtab's. */
const INTERRUPTED =
  /fetch failed|terminated|Worker (failed|hung)|before this call was answered|No romtab tab/;

function seeded(seed) {
  let count = 0;
  return (below) => createHash("sha1").update(`${seed} ${count++}`).digest().readUInt32LE() % below;
}

/** Most have several parts, and all move the frame or the journal, so that half a call or a second one shows. */
function nextCall({ platform, region, log }, random) {
  const names = Object.keys(platformById(platform).ports[0].buttons);
  const step = () => ({ buttons: [names[random(names.length)]], frames: 1 + random(20) });
  const calls = [
    ["state", { op: "save", name: "kept" }],
    ["state", { op: "load", name: "kept" }],
    ["frame", { op: "step", frames: 1 + random(60) }],
    ["frame", { op: "stepAndShot" }],
    ["input", { op: "press", ...step() }],
    ["input", { op: "sequence", steps: [step(), step(), step()] }],
    ["memory", { op: "write", region, offset: 100 + random(8), hex: (16 + random(240)).toString(16) }],
  ];
  return calls[log.length === 0 ? 0 : random(calls.length)];
}

/** Its journal's position, its picture and its RAM. */
async function standing(call, region) {
  const { frame, index } = await call("timeline");
  const { screenHash } = await call("frame", { op: "screenshot" });
  const { hex } = await call("memory", { op: "read", region, length: 128 });
  return { frame, index, screenHash, hex };
}

async function untilAnswered(action, onFailure = () => {}) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await action();
    } catch (error) {
      if (attempt === MOST_ATTEMPTS || !INTERRUPTED.test(error.message)) throw error;
      await onFailure();
      await sleep(100);
    }
  }
}

async function start(url, platform) {
  const { call } = await connectAgent(url);
  await call("loadMedia", { path: probePath(platform), machine: platform });
  const { regions } = await call("memory", { op: "regions" });
  return { platform, call, region: regions.find(({ kind }) => kind === "ram").name, log: [] };
}

async function play(agent, random, isOver) {
  const { call, region, log } = agent;
  while (!isOver()) {
    const [tool, args] = nextCall(agent, random);
    const entry = { tool, args, ambiguities: [] };
    const _meta = { "romtab/callId": log.length };
    entry.answer = await untilAnswered(
      () => call(tool, entry.args, { _meta }),
      async () => entry.ambiguities.push(await untilAnswered(() => standing(call, region))),
    );
    log.push(entry);
  }
  agent.end = await untilAnswered(() => standing(call, region));
}

/** An id in the bin is random, so only whether there is one can be compared. */
const withoutIds = (answer) => ({ ...answer, undo: answer.undo !== undefined });

async function compare({ platform, log, end }, url) {
  const { call, region } = await start(url, platform);
  const faults = [];
  for (const [at, { tool, args, answer, ambiguities }] of log.entries()) {
    const before = ambiguities.length > 0 && (await standing(call, region));
    if (!isDeepStrictEqual(withoutIds(await call(tool, args)), withoutIds(answer)))
      return [`${platform}: the answer to call ${at} (${tool}) differs, so a call was lost or applied twice`];
    const after = before && (await standing(call, region));
    if (ambiguities.some((seen) => ![before, after].some((whole) => isDeepStrictEqual(whole, seen))))
      faults.push(`${platform}: call ${at} (${tool}) was applied in part`);
  }
  if (!isDeepStrictEqual(await standing(call, region), end)) faults.push(`${platform}: it ends differently`);
  return faults;
}

export async function faultRun(kills, seed) {
  const rig = await startRig();
  const agents = [];
  for (const platform of PLATFORMS) agents.push(await start(rig.url, platform));
  const random = seeded(seed);
  const answered = () => agents.reduce((sum, { log }) => sum + log.length, 0);
  let isOver = false;

  async function kill() {
    for (let left = kills, bag = []; left > 0 && !isOver; left--) {
      // Mostly at a call. But one kill in four comes while the last is still being recovered from.
      const from = random(4) === 0 ? -1 : answered();
      while (answered() <= from && !isOver) await sleep(20);
      await sleep(random(500));
      if (bag.length === 0) bag = Object.keys(rig.kills);
      await rig.kills[bag.splice(random(bag.length), 1)[0]](random);
    }
  }
  const parts = [
    kill(),
    ...agents.map((agent) => play(agent, seeded(`${seed} ${agent.platform}`), () => isOver)),
  ];
  await Promise.all(
    parts.map((part) =>
      part.finally(() => {
        isOver = true;
      }),
    ),
  );
  await stopAll();

  const { url } = await startRig();
  const faults = (await Promise.all(agents.map((agent) => compare(agent, url)))).flat();
  const unanswered = agents
    .flatMap(({ log }) => log)
    .filter(({ ambiguities }) => ambiguities.length > 0).length;
  return { calls: answered(), unanswered, faults };
}
