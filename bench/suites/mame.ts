import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { mameProgram } from "../../relay/local/mame/setup/command.ts";
import { resolveSetup } from "../../relay/local/mame/setup/resolve.ts";
import { runProgram } from "../../relay/local/subprocess/program.ts";
import { buildSets, NES_PROBE } from "../../tests/mame/sets/build.ts";
import { folderUntilStop } from "../../tests/support/cleanup.ts";
import { connectAgent, startRelay } from "../../tests/support/relay.ts";
import { median, medians, report, timeOf } from "../measure.ts";

const ROUNDS = 5;
const EMULATED_SECONDS = 20;
const SYSTEMS = [
  { system: "superman", counter: 0xf00000 },
  { system: "pacman", counter: 0x4c00 },
  { system: "nes", counter: 0x10, media: { cart: NES_PROBE } },
];

/** Emulated seconds a second. */
async function ownSpeed(machine) {
  const env = { ...process.env, EMULATED_SECONDS: String(EMULATED_SECONDS) };
  const script = fileURLToPath(new URL("../mame-alone.lua", import.meta.url));
  const setup = resolveSetup({ env, directory: machine.cwd }, machine);
  const { stdout } = await runProgram(await mameProgram(setup, ["-autoboot_script", script]), 120_000);
  return Number(/speed ([\d.]+)/.exec(stdout)[1]);
}

async function measureSpeed(call, machine, counter) {
  const code = "return M.screens:at(1).frame_period";
  const n = Math.round(EMULATED_SECONDS / (await call("mame_exec_lua_live", { code })).result);
  const speedOf = async (tool, args) => EMULATED_SECONDS / ((await timeOf(() => call(tool, args))) / 1000);
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    rounds.push({
      own: await ownSpeed(machine),
      frames: await speedOf("mame_run_frames", { n }),
      until: await speedOf("mame_run_until", { condition: `u16[${counter}] < 0`, maxFrames: n }),
    });
  }
  const compare = (what, name, goal) => {
    const [ours, own] = [name, "own"].map((key) =>
      Math.round((median(rounds.map((round) => round[key])) * n) / EMULATED_SECONDS),
    );
    const ratio = median(rounds.map((round) => round[name] / round.own));
    report(`${machine.system}: ${what} / MAME alone`, ratio, {
      ...goal,
      detail: `${ours} and ${own} frames/s`,
    });
  };
  compare("mame_run_frames", "frames", { least: 0.9 });
  compare("mame_run_until", "until");
}

async function measureRead(client, call, { system }, addr) {
  const actions = { ping: () => client.ping(), read: () => call("mame_read_memory", { addr, len: 16 }) };
  await medians(300, actions);
  const { ping, read } = await medians(700, actions);
  const detail = `${read.toFixed(2)} ms and ${ping.toFixed(2)} ms`;
  report(`${system}: mame_read_memory / ping`, read / ping, { most: 1.5, detail });
}

export async function run() {
  const folder = folderUntilStop();
  const rompath = buildSets(folder);
  const { client, call } = await connectAgent(
    (await startRelay(["--mame"], { env: { ROMTAB_NVRAM_DIR: join(folder, "nvram") } })).url,
  );
  for (const { counter, ...chosen } of SYSTEMS) {
    const machine = { ...chosen, rompath, cwd: folder };
    await call("mame_launch", { ...machine, paused: true });
    await call("mame_run_frames", { n: 60 });
    await measureRead(client, call, machine, counter);
    await measureSpeed(call, machine, counter);
  }
}
