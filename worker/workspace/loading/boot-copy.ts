import { equalBytes } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import { sha1Hex } from "../../base/hash.ts";
import { withFixedChecksums } from "../../engine/media/checksums.ts";
import { identify } from "../../engine/media/identify.ts";
import { currentSave } from "../../engine/saves/saves.ts";
import {
  games,
  loadedSymbols,
  machines as machineRecords,
  marks,
  runs,
  workingCopies,
} from "../../engine/storage/records.ts";
import { newRun } from "../../engine/storage/runs.ts";
import { rebased } from "../../features/patching/edit-history.ts";
import { readStoredCopy } from "../../features/patching/stored-copies.ts";
import { platformById, platforms } from "../../platforms/index.ts";
import type { WorkspaceContext } from "../context.ts";
import { addRom } from "../library/add-rom.ts";
import { checkedMachine } from "../machines.ts";

/** Powers on a machine's working copy as a revision of its game, with right checksums, as a player would get it. */
export async function bootCopy(context: WorkspaceContext, args: { machine?: string }) {
  const { batch, machines } = context;
  const { machine = "" } = checkedMachine(context, args.machine) ?? {};
  const before = await runs.get((await machineRecords.get(machine))?.run ?? "");
  if (!before) throw new CallError("No game is loaded. Call loadMedia first.", 409);
  const copy = await readStoredCopy(before);
  if (!copy)
    throw new CallError(
      'The ROM has not been edited since it was loaded. To restart it, use host op "reset".',
      409,
    );
  const platform = platformById(before.platform);
  const revisions = (await games.get(before.game))?.revisions ?? [];
  const { name = before.title, base = before.sha1 } =
    revisions.find(({ sha1 }) => sha1 === before.sha1) ?? {};
  // A copy that was reverted is the original again, wrong checksums and all.
  const fixed =
    sha1Hex(copy.bytes) === base
      ? { bytes: copy.bytes, notes: [] }
      : await withFixedChecksums(platform, copy.bytes);
  const rom = identify({ name, bytes: fixed.bytes }, platforms, platform);
  const unpatched = { rom: { platform, bytes: copy.rom, extension: before.extension, notes: [] }, name };
  const { game, revision } = await addRom(batch, { rom, name, unpatched, near: before.game });

  const battery = before.isScratch
    ? { bytes: before.battery, clock: before.clock, realTime: before.realTime }
    : await currentSave(game.id);
  const { coreOptions, isScratch, isReplay } = before;
  const run = { ...newRun({ game, revision }, context.session, battery, coreOptions), isScratch, isReplay };
  const symbols = await loadedSymbols.get(before.game, before.sha1);
  if (symbols) loadedSymbols.put(batch, [game.id, run.sha1], symbols);
  workingCopies.put(batch, [run.id], {
    size: rom.bytes.length,
    edits: [],
    savedAt: Date.now(),
    claims: copy.claims,
    history: rebased(copy.history, copy.bytes, rom.bytes),
  });
  const started = await machines.start(run, rom.bytes);
  // The revision now holds the edits, unless loading it left some out.
  if (started.machine === machine && equalBytes(rom.bytes, fixed.bytes))
    workingCopies.update(batch, [before.id], (stored) => stored && { ...stored, bootedAs: run.id });
  const left = (await marks.keys(before.id)).length > 0 && started.machine === machine;
  const notes = left
    ? [`The marks stay with the run before. loadMedia with "run": "${before.id}" opens it.`]
    : [];
  return {
    ...started,
    sha1: run.sha1,
    game: game.id,
    run: run.id,
    notes: [...fixed.notes, ...rom.notes, ...started.notes, ...notes],
  };
}
