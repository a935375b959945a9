/**
 * Boots every game of `ROMTAB_COLLECTION` that is for one of romtab's consoles, and plays it until it draws. Results are
 * kept by ROM in the folder `ROMTAB_SWEEP`, so a second sweep plays only what has changed or did not draw. That folder
 * also gets contact sheets of the games that did not.
 */
import { createHash } from "node:crypto";
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { COLLECTION, collectionFiles, openFile } from "../../tests/corpus/collection.ts";
import { boot, loadCore, runFrames } from "../../tests/support/cores.ts";
import { scratchFolder } from "../../tests/support/scratch.ts";
import { Device } from "../../worker/cores/libretro/api.ts";
import { readPicture } from "../../worker/cores/libretro/frame-buffer.ts";
import { bootCore } from "../../worker/engine/emulator/boot-core.ts";
import { SymbolTable } from "../../worker/engine/symbols/symbol-table.ts";
import { causesOfBlankScreen } from "../../worker/features/verify/blank-screen/diagnose.ts";
import { isBlank } from "../../worker/features/verify/blank-screen/is-blank.ts";
import { contactSheet } from "../../worker/formats/pictures/contact-sheet.ts";
import { blankPicture, shrink } from "../../worker/formats/pictures/picture.ts";
import { encodePng } from "../../worker/formats/pictures/png.ts";
import { toCoreInput } from "../../worker/platforms/contract/controls.ts";
import { startingOptions } from "../../worker/platforms/contract/starting-options.ts";
import { report } from "../measure.ts";

const FRAMES = 900;
const FRAMES_A_LOOK = 20;
const DRAWN_FRAMES = 3;
/** A game that is still blank by now may be waiting for a button. */
const FIRST_PRESS = 300;
const BUTTONS = ["start", "run", "a", "i", "1", "fire", "button1"];
/** A C64 is never blank at its prompt, and a disk or tape takes thousands of frames, so those are only booted. */
const SLOW_MEDIA = ["d64", "tap"];
const PROMPT_COLOURS = 2;
const PASSED = ["drew", "only booted"];
const SHOTS_A_SHEET = 48;

function hasDrawn(picture, platform) {
  return !isBlank(picture) && (!platform.keyboard || new Set(picture.pixels).size > PROMPT_COLOURS);
}

async function play(core, { platform, extension }) {
  const picture = () =>
    core.frameBuffer
      ? readPicture(core.heap.bytes.buffer, core.frameBuffer, core.environment.reported.pixelFormat)
      : blankPicture(1, 1);
  const buttons = BUTTONS.filter((name) => name in platform.ports[0].buttons);
  for (let frame = 0; frame < FRAMES; frame += FRAMES_A_LOOK) {
    const isPressed = frame >= FIRST_PRESS && frame % (3 * FRAMES_A_LOOK) === 0;
    const held = isPressed ? [buttons[(frame / FRAMES_A_LOOK) % 2] ?? buttons[0]] : [];
    core.hold(toCoreInput(platform, [held]));
    for (let left = FRAMES_A_LOOK; left > 1; left--) core.run(left > DRAWN_FRAMES);
    if (SLOW_MEDIA.includes(extension)) return { outcome: "only booted" };
    // Some games draw only in every other frame.
    const drewBefore = hasDrawn(picture(), platform);
    core.run();
    if (drewBefore || hasDrawn(picture(), platform)) return { outcome: "drew" };
  }
  return { outcome: "stayed blank", picture: shrink(picture(), 136) };
}

/**
 * The bare core boots in a fraction of the time that a machine with snapshots takes. A game that stays blank on it is
 * played again as `loadMedia` would start it, and gets the causes that `verify` would name.
 */
async function examine(rom) {
  const { platform, bytes, extension, assumed } = rom;
  const options = { ...platform.coreOptions, ...assumed?.coreOptions };
  const devices = platform.ports.map(({ device }) => device ?? Device.JOYPAD);
  const binary = await loadCore(platform.core.name);
  const quick = await play(await bootCore(platform, binary, { bytes, extension, options, devices }), rom);
  if (!quick.picture) return quick;
  const emulator = await boot(platform, bytes, (await startingOptions(rom)).coreOptions);
  const result = await play(emulator.core, rom);
  if (!result.picture) return result;
  const stepper = { run: (frames) => runFrames(emulator, frames) };
  const causes = await causesOfBlankScreen({ emulator, symbols: new SymbolTable() }, stepper);
  return { ...result, detail: `${causes.map(({ cause }) => cause).join(", ")}: ${causes[0].seen}` };
}

export async function run() {
  if (!COLLECTION) return console.log("Set ROMTAB_COLLECTION to a checkout of Sterophonick/Homebrew-Hub.");
  const folder = process.env.ROMTAB_SWEEP ?? scratchFolder();
  mkdirSync(folder, { recursive: true });
  const log = join(folder, "results.tsv");
  const lines = readFileSync(log, { encoding: "utf8", flag: "a+" }).split("\n");
  const known = new Map(lines.map((line) => line.split("\t", 2)));
  const wanted = process.env.PLATFORMS?.split(",");
  const files = collectionFiles().filter(({ platforms }) =>
    platforms?.some((id) => wanted?.includes(id) ?? true),
  );
  const counts = new Map();
  const shots = [];
  for (const { path, platforms } of files) {
    const { rom, error } = await openFile(path);
    let result = { outcome: rom ? "taken for another platform" : "refused", detail: error };
    if (platforms.includes(rom?.platform.id)) {
      const key = `${rom.platform.id} ${createHash("sha1").update(rom.bytes).digest("hex")}${rom.assumed ? JSON.stringify(rom.assumed.coreOptions) : ""}`;
      if (PASSED.includes(known.get(key))) result = { outcome: known.get(key) };
      else {
        result = await examine(rom).catch(({ message }) => ({
          outcome: "failed in the core",
          detail: message,
        }));
        appendFileSync(log, `${key}\t${result.outcome}\t${path}\t${result.detail ?? ""}\n`);
      }
    }
    const { outcome, detail = "", picture } = result;
    counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
    if (picture) shots.push({ picture, label: basename(path) });
    if (!PASSED.includes(outcome)) console.log(`  ${outcome}: ${path} ${detail}`);
  }
  for (let at = 0; at < shots.length; at += SHOTS_A_SHEET)
    writeFileSync(
      join(folder, `blank-${at + 1}.png`),
      encodePng(contactSheet(shots.slice(at, at + SHOTS_A_SHEET))),
    );
  for (const [outcome, count] of counts)
    report(`files that ${outcome}`, count, { detail: `of ${files.length}` });
}
