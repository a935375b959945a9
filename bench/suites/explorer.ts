/**
 * The demo's planted bugs against the explorer and against uniform random input, false alarms, and the cost of coverage.
 * SEEDS, FRAMES and CLEAN_FRAMES size it; 0 frames skips that part. COVERAGE=0 searches without it.
 */
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { corpusPath, GAMES } from "../../tests/corpus/files.ts";
import { folderUntilStop } from "../../tests/support/cleanup.ts";
import { boot, loadCore, readBytes, runFrames } from "../../tests/support/cores.ts";
import { DEMO, DEMO_ROM } from "../../tests/support/demo.ts";
import { CoverageTracer } from "../../worker/features/explorer/coverage-tracer.ts";
import { Random } from "../../worker/features/explorer/random.ts";
import { SEGMENT_FRAMES } from "../../worker/features/explorer/rollout.ts";
import { nes } from "../../worker/platforms/nes/index.ts";
import { chosenPlatforms, medians, report, romFor, stage } from "../measure.ts";

const { env } = process;
const SEEDS = (env.SEEDS ?? "1,2,3").split(",").map(Number);
const BUGS = [1, 2, 3, 4, 5];
const FRAMES = Number(env.FRAMES ?? 60_000);
const CLEAN_FRAMES = Number(env.CLEAN_FRAMES ?? 6000);
const SECONDS = 3600;

const VARIABLES = { mode: 0x16, lives: 0x17, score: 0x18, level: 0x19, ship_x: 0x1b, ship_y: 0x1c };
/** The game's rules. */
const INVARIANTS = [
  "mode != 1 || (ship_x >= 16 && ship_x <= 224 && ship_y >= 40 && ship_y <= 192) || prev(mode) != 1",
  "(score & 15) <= 9",
  "prev(lives) - lives <= 1 && lives <= 3",
];
/** For each bug, the kind or the invariant that shows it. */
const SIGNS = [undefined, "hang", INVARIANTS[0], INVARIANTS[1], "crash", INVARIANTS[2]];
/** Where most of the bugs begin. */
const FIRST_BUGGY_LEVEL = 2;

/** With all the bugs at once, so that one search measures them all. */
function build() {
  const folder = folderUntilStop();
  cpSync(DEMO, folder, { recursive: true });
  const source = join(folder, "demo.s");
  const planted = readFileSync(source, "utf8").replace(
    /^\.if BUG (=|<>) \d/gm,
    (_, test) => `.if ${Number(test === "=")}`,
  );
  writeFileSync(source, planted);
  execFileSync("make", ["--silent", "--always-make", "-C", folder]);
  return join(folder, "demo.nes");
}

/** Each button is down with probability one half in each frame. Returns the first frame that `isSeen`. */
async function playUniformly(path, seed, isSeen) {
  const emulator = await boot(nes, await readBytes(path));
  const random = new Random(seed);
  const read = () => {
    const { bytes } = emulator.bus.region("ram");
    return Object.fromEntries(Object.entries(VARIABLES).map(([name, address]) => [name, bytes[address]]));
  };
  for (let frame = 1, unpolled = 0; frame <= FRAMES; frame++) {
    const before = read();
    emulator.hold([Object.keys(nes.ports[0].buttons).filter(() => random.chance(0.5)), []]);
    unpolled = emulator.runFrame() ? 0 : unpolled + 1;
    if (frame > 10 && isSeen(read(), before, unpolled)) return frame;
  }
  return undefined;
}

function showsBug(now, before, unpolled) {
  const isOutside = now.mode === 1 && before.mode === 1 && (now.ship_x < 16 || now.ship_y < 40);
  return isOutside || (now.score & 15) > 9 || before.lives - now.lives > 1 || now.lives > 3 || unpolled > 240;
}

function reportFound(who, frames) {
  const found = frames.filter((frame) => frame !== undefined).length;
  const detail = frames.map((frame) => frame ?? "missed").join(", ");
  report(`${who}, runs of ${frames.length} that found it`, found, { detail });
}

async function reportCost(platform) {
  const plain = await boot(platform, romFor(platform.id).bytes);
  const run = {
    ...plain.cartridge,
    platform: platform.id,
    core: platform.core.name,
    coreVersion: platform.core.version,
  };
  const code = await CoverageTracer.boot(loadCore, run, plain.rom);
  runFrames(plain, 4 * SEGMENT_FRAMES);
  code.restore(plain.snapshot(), plain.mods);
  const { off, on } = await medians(9, {
    off: () => runFrames(plain, SEGMENT_FRAMES),
    on() {
      code.clearCoverage();
      runFrames(code.emulator, SEGMENT_FRAMES);
    },
  });
  report(`${platform.id}: a frame with coverage, over one without`, on / off, { unit: "x" });
}

export async function run() {
  for (const platform of chosenPlatforms()) await reportCost(platform);
  const { call } = await stage();
  const explore = (args) =>
    call(
      "explore",
      { shrink: false, coverage: env.COVERAGE !== "0", timeBudget: SECONDS, ...args },
      { timeout: SECONDS * 1000 },
    );
  const exploreDemo = async (path, args) => {
    await call("loadMedia", { path });
    for (const [name, address] of Object.entries(VARIABLES))
      await call("symbols", { op: "define", name, address, type: "u8" });
    return explore({ invariants: INVARIANTS, ...args });
  };

  if (FRAMES > 0) {
    const path = build();
    const searches = [];
    for (const seed of SEEDS) {
      const { findings, instructionsCovered } = await exploreDemo(path, { frames: FRAMES, seed });
      console.log(
        `  seed ${seed}: ${instructionsCovered} instructions; ${findings.map(({ detail }) => detail).join(" ")}`,
      );
      searches.push(findings);
    }
    for (const bug of BUGS) {
      const shows = ({ expression, kind }) => (expression ?? kind) === SIGNS[bug];
      reportFound(
        `bug ${bug}: explorer`,
        searches.map((findings) => findings.find(shows)?.foundAfter),
      );
    }
    const uniform = [];
    const isProgress = (now, ...rest) => now.level >= FIRST_BUGGY_LEVEL || showsBug(now, ...rest);
    for (const seed of SEEDS) uniform.push(await playUniformly(path, seed, isProgress));
    reportFound(`any bug, or level ${FIRST_BUGGY_LEVEL}: uniform input`, uniform);
  }

  if (CLEAN_FRAMES === 0) return;
  const reportAlarms = (name, { findings, framesRun, framesChecking, screens, note }) => {
    const seen = `${framesRun} + ${framesChecking} frames, ${screens} screens${note ? ", took no input" : ""}`;
    const detail = [seen, ...findings.map(({ frame, detail }) => `frame ${frame}: ${detail}`)].join("; ");
    report(`${name}: alarms`, findings.length, { most: 0, detail });
  };
  reportAlarms("clean demo", await exploreDemo(DEMO_ROM, { frames: 5 * CLEAN_FRAMES }));
  for (const [file, platform] of GAMES) {
    const path = corpusPath(file);
    if (!path || !chosenPlatforms().some(({ id }) => id === platform)) continue;
    await call("loadMedia", { path });
    reportAlarms(file, await explore({ frames: CLEAN_FRAMES }));
  }
}
