import { isFull } from "./support/tier.ts";
import "fake-indexeddb/auto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { sha1Hex } from "../worker/base/hash.ts";
import { readRegion } from "../worker/base/memory/bus.ts";
import { bootRun } from "../worker/engine/emulator/boot.ts";
import { encodeState } from "../worker/engine/journal/state-file.ts";
import { captureState } from "../worker/engine/saves/named-states.ts";
import { Batch } from "../worker/engine/storage/database.ts";
import { newRun } from "../worker/engine/storage/runs.ts";
import { poke } from "../worker/engine/timeline/poke.ts";
import { Timeline } from "../worker/engine/timeline/timeline.ts";
import { screenHash } from "../worker/formats/pictures/picture.ts";
import { resolveButtons } from "../worker/platforms/contract/controls.ts";
import { loadCore } from "./support/cores.ts";
import { probesFor } from "./support/probes.ts";
import { probeRom } from "./support/roms.ts";

const FOLLOWED_FRAMES = 6;
const action = fc.record({
  kind: fc.constantFrom(
    "input",
    "input",
    "poke",
    "poke",
    "reset",
    "power",
    "save",
    "load",
    "seek",
    "keyframe",
  ),
  number: fc.nat(255),
  frames: fc.nat(25),
});

function look(timeline) {
  const { emulator } = timeline;
  const ram = emulator.bus.regions
    .filter(({ kind }) => kind === "ram")
    .map((region) => sha1Hex(readRegion(region)));
  return [...ram, sha1Hex(emulator.readBattery()), screenHash(timeline.picture())].join();
}

test.each(probesFor("nes", "gb", "snes", "genesis", "gba"))(
  "$platform.id: a seek equals straight play, and so does each frame after it",
  async ({ platform, scratch, bootFrames }) => {
    const { bytes, extension } = platform.clean(probeRom(platform.id));
    const run = newRun(
      {
        game: { id: "game", title: "", platform: platform.id },
        revision: { sha1: sha1Hex(bytes), extension },
      },
      "agent",
    );
    const [played, straight] = await Promise.all([1, 2].map(() => bootRun(loadCore, run, bytes)));
    const names = Object.keys(platform.ports[0].buttons);
    let runs = 0;

    const holds = async (actions, picks) => {
      const stored = { ...run, id: `${platform.id}-${runs++}` };
      let timeline = await Timeline.open(stored, played);
      let state;
      for (let frame = 0; frame < bootFrames; frame++) timeline.step();
      for (const { kind, number, frames } of actions) {
        const { journal } = timeline;
        if (kind === "input")
          timeline.buttons.hold(
            0,
            resolveButtons(
              platform,
              0,
              names.filter((_, bit) => number & (1 << bit)),
            ),
          );
        if (kind === "poke") poke(timeline, { address: scratch }, Uint8Array.of(number));
        if (kind === "reset" || kind === "power") timeline.apply({ kind: "reset", hard: kind === "power" });
        if (kind === "save") state = encodeState(captureState(timeline));
        if (kind === "load" && state) timeline.loadFile("state", state);
        if (kind === "seek")
          await timeline.seek(
            journal.positionAt(journal.position.branch, Math.max(bootFrames, timeline.frame - number)),
          );
        if (kind === "keyframe") timeline.keyframes.keepExact(journal.position);
        for (let frame = 0; frame < frames; frame++) timeline.step();
      }
      await Batch.of((batch) => timeline.save(batch));
      const end = timeline.journal.position;

      // The same events on a run of its own, which never seeks and so never uses a keyframe.
      const reference = await Timeline.open({ ...run, id: "straight" }, straight);
      const seen = [];
      const events = timeline.journal.eventsBetween({ frame: 0, index: 0 }, end);
      const targets = picks.map((pick) => Math.max(1, end.frame - FOLLOWED_FRAMES - pick));
      while (reference.frame < end.frame) {
        for (const { frame, ...change } of events.filter((event) => event.frame === reference.frame)) {
          if (change.blob) reference.loadFile(change.kind, timeline.store.blob(change.blob));
          else reference.apply(change);
        }
        reference.step();
        if (
          targets.some((target) => reference.frame >= target && reference.frame <= target + FOLLOWED_FRAMES)
        )
          seen[reference.frame] = look(reference);
      }

      timeline = await Timeline.open(stored, played);
      for (const target of targets) {
        for (let frame = target; frame <= target + FOLLOWED_FRAMES; frame++) {
          await timeline.seek(timeline.journal.positionAt(end.branch, frame));
          expect(look(timeline), `frame ${frame}`).toBe(seen[frame]);
        }
      }
    };
    const cases = fc.asyncProperty(
      fc.array(action, { minLength: 14, maxLength: 20 }),
      fc.array(fc.nat(120), { minLength: 3, maxLength: 3 }),
      holds,
    );
    await fc.assert(cases, {
      seed: 5 + platform.name.length,
      numRuns: Number(process.env.ROMTAB_RUNS ?? (isFull ? 2 : 1)),
      endOnFailure: true,
    });
  },
);
