/** Puts a build on a machine: from power-on, or in place of the build before. */

import type { Answer } from "../../base/calls/declare.ts";
import { groupBy } from "../../base/group-by.ts";
import { sha1Hex } from "../../base/hash.ts";
import { currentSave } from "../../engine/saves/saves.ts";
import { Batch } from "../../engine/storage/database.ts";
import { loadedSymbols, type Run } from "../../engine/storage/records.ts";
import { newRun } from "../../engine/storage/runs.ts";
import { carryBreakpoints } from "../../features/debugger/breakpoints/carry.ts";
import type { BuildSymbols } from "../../features/rebuilds/carry-events.ts";
import { cartridgeOf, loadBeside, loadFiles } from "../../features/symbols/load-symbols.ts";
import { startingOptions } from "../../platforms/contract/starting-options.ts";
import type { MachineSummary, WorkspaceContext } from "../context.ts";
import { addRom } from "../library/add-rom.ts";
import { hasWrites } from "./carry-over.ts";
import type { BuiltRom } from "./compile.ts";

/** The same default as `frame` op `verify` has. */
const VERIFY_FRAMES = 60;

export type Loaded = Answer & { machine: string; game: string; frame: number; sha1: string; notes: string[] };

async function loadSymbols(
  { files }: WorkspaceContext,
  batch: Batch,
  revision: Pick<Run, "game" | "sha1">,
  { prepared: { rom }, path, report }: BuiltRom,
): Promise<{ symbolFiles?: string[]; notes: string[] }> {
  const cartridge = cartridgeOf(rom.platform, rom.bytes);
  if (!report?.symbols.length) return loadBeside({ batch, files }, revision, path, cartridge);
  const { loaded, notes } = await loadFiles({ batch, files }, revision, path, cartridge, report.symbols);
  return { symbolFiles: loaded.map(({ name }) => name), notes };
}

/** The symbols commit early, because the Worker reads them from storage. They are harmless if the rest fails. */
async function storeSymbols(context: WorkspaceContext, run: Run, builtRom: BuiltRom) {
  const names = new Batch();
  const symbols = await loadSymbols(context, names, run, builtRom);
  await names.commit();
  return symbols;
}

/** Like `Promise.all`, but a failure waits for the other half, so that no machine is booting when the call is undone. */
async function both<First, Second>(first: Promise<First>, second: Promise<Second>): Promise<[First, Second]> {
  await Promise.allSettled([first, second]);
  return Promise.all([first, second]);
}

function hasMovedLabel({ from, to }: BuildSymbols): boolean {
  const before = groupBy(
    from.flatMap(({ labels }) => labels),
    ({ name }) => name,
  );
  return to.some(({ labels }) =>
    labels.some(
      ({ name, address, isConstant }) =>
        !isConstant && before.get(name)?.every((old) => old.address !== address),
    ),
  );
}

export async function loadAfresh(context: WorkspaceContext, builtRom: BuiltRom, frames = 0): Promise<Loaded> {
  const { batch, machines } = context;
  const { rom } = builtRom.prepared;
  const added = await addRom(batch, builtRom.prepared);
  const { game } = added;
  const options = await startingOptions(rom);
  const run = newRun(added, context.session, await currentSave(game.id), options.coreOptions);
  const before = machines.list();
  const [started, symbols] = await both(machines.start(run, rom.bytes), storeSymbols(context, run, builtRom));
  const replaced = before.find((other) => other.machine === started.machine && other.game === game.id);
  if (replaced) await carryBreakpoints(batch, { ...replaced, id: replaced.run }, run);
  const { platform, title, sha1 } = run;
  const notes = [...rom.notes, ...(added.isNew ? added.notes : []), ...started.notes, ...symbols.notes];
  notes.push(...options.notes);
  const loaded = { ...started, platform, title, sha1, game: game.id, ...symbols, notes };
  if (frames === 0) return loaded;
  const shot = await machines.callStarted("frame", "stepAndShot", { frames, scale: 1 });
  const { machine, frame, images, screenHash, ...verify } = await machines.callStarted("frame", "verify", {
    frames: VERIFY_FRAMES,
  });
  return { ...loaded, ...shot, verdict: verify.verdict, verify: { ...verify, verdict: undefined }, notes };
}

export async function loadInPlace(
  context: WorkspaceContext,
  builtRom: BuiltRom,
  { machine, game, run: oldRun, sha1: previous, frame }: MachineSummary,
  options: { screenshot: boolean; timeBudget?: number },
): Promise<Loaded> {
  const { batch, machines } = context;
  const { rom } = builtRom.prepared;
  const sha1 = sha1Hex(rom.bytes);
  const added = await addRom(batch, builtRom.prepared);
  const run = newRun(added, context.session, undefined);
  const changed = sha1 !== previous;
  const isWritten = await hasWrites(oldRun);
  const filesOf = async (revision: string) =>
    (isWritten && (await loadedSymbols.get(game, revision))?.files) || [];
  const from = await filesOf(previous);
  // The symbols are loaded for the same ROM too, because editing a comment moves source lines without changing it.
  const storing = storeSymbols(context, run, builtRom);
  const moves = storing.then(async () => ({ from, to: await filesOf(sha1) }));
  // Variables that no code uses can move while the ROM stays the same.
  if (!changed && !hasMovedLabel(await moves))
    return { machine, frame, game, sha1, changed, ...(await storing) };
  const [replayed] = await both(machines.revise(run, rom.bytes, options, moves), moves);
  const symbols = await storing;
  const notes = [...rom.notes, ...replayed.notes, ...symbols.notes];
  return { ...replayed, game: run.game, sha1, changed, previous, ...symbols, notes };
}
