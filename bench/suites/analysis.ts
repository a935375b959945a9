/** Following the code of a 4 MB ROM, against that of a 400 KB one. Both are GBA games that are two fifths code. */
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { viewOf } from "../../worker/base/bytes.ts";
import { analyse } from "../../worker/features/analysis/analyse.ts";
import { loadAssembler } from "../../worker/formats/assembler/assemble.ts";
import { platformById } from "../../worker/platforms/index.ts";
import { median, report } from "../measure.ts";

const [CARTRIDGE, UNIT, FUNCTIONS, ROUNDS] = [0x08000000, 0x2000, 40, 3];
const SIZES = { small: 400 * 1024, large: 4000 * 1024 };

/** A unit has a switch and some functions that call each other. It ends by going on to the next, through `link`. */
const SOURCE = `
  push {lr} : cmp r0, #3 : bhi done : lsls r0, r0, #2 : ldr r3, =table : ldr r3, [r3, r0] : mov pc, r3
  ${[0, 1, 2, 3].map((n) => `case${n}: bl f${n} : b done`).join("\n")}
  done: pop {r0} : mov lr, r0 : ldr r3, link : bx r3
  .pool
  .balign 4
  link: .word 0
  table: .word case0, case1, case2, case3
  ${Array.from(
    { length: FUNCTIONS },
    (_, n) => `
  f${n}: push {r4, lr} : ldr r4, =${0x03000000 + n * 64} : movs r2, #8
  loop${n}: ${"ldr r1, [r4, #4] : adds r1, r1, r0 : strh r1, [r4, #8] : lsls r0, r1, #1 : ".repeat(7)} subs r2, #1 : bne loop${n}
  cmp r0, #0 : beq out${n} : bl f${(n + 4) % FUNCTIONS}
  out${n}: pop {r4, pc}
  .pool`,
  ).join("\n")}`;

async function gameOf(size) {
  const assemble = await loadAssembler("arm");
  const rom = new Uint8Array(size);
  for (let at = 0, seed = 1; at < size; at++) {
    seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
    rom[at] = seed >>> 24;
  }
  rom.set(assemble("add r0, pc, #1 : bx r0", { address: CARTRIDGE, mode: { thumb: false } }).bytes);
  const { bytes, labels } = assemble(SOURCE, { address: CARTRIDGE + 8, mode: { thumb: true } });
  const view = viewOf(rom);
  const [link, table] = [labels.link - CARTRIDGE, labels.table - CARTRIDGE];
  for (let start = 0; start < size; start += UNIT) {
    rom.set(bytes, start + 8);
    // The literal that holds the table's address is just before the link.
    for (const at of [link - 4, table, table + 4, table + 8, table + 12])
      view.setUint32(start + at, view.getUint32(start + at, true) + start, true);
    view.setUint32(start + link, CARTRIDGE + ((start + UNIT) % size) + 9, true);
  }
  return rom;
}

/** It runs in a process of its own, so that nothing else is in its heap. */
async function measure(size) {
  const platform = platformById("gba");
  await analyse({ rom: await gameOf(8 * UNIT), platform });
  const rom = await gameOf(size);
  const held = () => {
    gc();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return heapUsed + arrayBuffers;
  };
  const [before, started] = [held(), process.cpuUsage()];
  const program = await analyse({ rom, platform });
  program.referencesInto(0, 1);
  program.referencesFrom(0);
  const ms = process.cpuUsage(started).user / 1000;
  const bytes = held() - before;
  const found = rom.reduce((sum, _, offset) => sum + Number(program.kindAt(offset) === "found"), 0);
  console.log(JSON.stringify({ ms, bytes, found }));
}

export async function run() {
  const once = (size) =>
    JSON.parse(
      execFileSync(process.execPath, [
        ...process.execArgv,
        "--expose-gc",
        fileURLToPath(import.meta.url),
        size,
      ]),
    );
  const rounds = Array.from({ length: ROUNDS }, () => [once(SIZES.small), once(SIZES.large)]);
  const both = (field) => [0, 1].map((which) => median(rounds.map((round) => round[which][field])));
  const [[smallMs, largeMs], [smallBytes, largeBytes], found] = ["ms", "bytes", "found"].map(both);
  report("Analysing 4 MB, against 400 KB: processor time", largeMs / smallMs, {
    most: 10,
    detail: `${Math.round(smallMs)} and ${Math.round(largeMs)} ms, for ${found.join(" and ")} instructions`,
  });
  report("The same: memory that the result holds", largeBytes / smallBytes, {
    most: 10,
    detail: `${(smallBytes / 1e6).toFixed(1)} and ${(largeBytes / 1e6).toFixed(1)} MB`,
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await measure(Number(process.argv[2]));
