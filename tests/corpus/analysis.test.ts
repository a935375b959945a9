/** Analyses each game after half a second of play, and checks that against what longer play then shows. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { analyse } from "../../worker/features/analysis/analyse.ts";
import { Logged } from "../../worker/formats/code-log/code-log.ts";
import { platformById } from "../../worker/platforms/index.ts";
import { offsetsOf } from "../analysis/assembled.ts";
import { loggedBy, mash } from "../analysis/logs.ts";
import { useWorkspace } from "../support/workspace.ts";
import { corpusPath, GAMES } from "./files.ts";

const tab = useWorkspace();

/** The least share of the code that runs later which must be found. The lower ones call banks that only play shows. */
const RECALL = {
  "nes/thwaite.nes": 0.97,
  "gb/tobu.gb": 0.5,
  "gbc/ucity.gbc": 0.99,
  "gba/anguna.gba": 0.85,
  "snes/uwol.sfc": 0.99,
  "genesis/airstriker.md": 0.99,
  "sms/gravitybeam.sms": 0.99,
  "gg/sega_tween.gg": 0.99,
  "pce/bughunt.pce": 0.6,
  "a2600/oystron.a26": 0.99,
  "a7800/worm.a78": 0.97,
  "c64/climber.prg": 0.95,
};

/** A stretch of reads that goes over this many instructions which ran says nothing of what the rest of it is. */
const SWEPT_INSTRUCTIONS = 32;

/** Airstriker follows a null pointer, and so reads its first 3 KB, with its interrupts' handlers. */
function isSwept({ flags }, offset) {
  let [start, end] = [offset, offset];
  while (flags[start - 1] & Logged.DATA) start--;
  while (flags[end] & Logged.DATA) end++;
  return flags.subarray(start, end).filter((flag) => flag & Logged.OPCODE).length >= SWEPT_INSTRUCTIONS;
}

test.for(GAMES.filter(([file]) => file in RECALL))("%s", async ([file, id], { skip }) => {
  skip(!corpusPath(file));
  const [call, platform] = [tab.session("agent"), platformById(id)];
  const rom = platform.clean(new Uint8Array(readFileSync(corpusPath(file)))).bytes;
  await tab.load(call, file, rom);
  await call("frame", { op: "step", frames: 30 });
  const early = await analyse({ rom, platform, log: await loggedBy(call, rom.length) });
  await mash(call, platform, 700);
  const log = await loggedBy(call, rom.length);
  const late = await analyse({ rom, platform, log });

  const ranLater = offsetsOf(late, "ran").filter((offset) => early.kindAt(offset) !== "ran");
  const recalled = ranLater.filter((offset) => early.kindAt(offset) === "found");
  expect(recalled.length / ranLater.length).toBeGreaterThan(RECALL[file]);
  const map = platform.addressMap(rom);
  const found = offsetsOf(early, "found");
  // Code that is copied to RAM is read as data on the way.
  const inPlace = found.filter((offset) => map.runsFromRam || map.isRom(early.addressOf(offset)));
  const refuted = inPlace.filter(
    (offset) =>
      late.kindAt(offset) !== "ran" &&
      (log.flags[offset] & Logged.CODE || (log.flags[offset] & Logged.DATA && !isSwept(log, offset))),
  );
  expect(refuted.length / found.length).toBeLessThan(0.001);
});
