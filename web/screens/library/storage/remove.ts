/** Removes games and runs. They go to the bin, unless storage is too full even for that. */
import { CallError } from "../../../../worker/base/errors.ts";
import type { Game, Run } from "../../../../worker/engine/storage/records.ts";
import { recover, type Undoable } from "../../../actions/undo.ts";
import { callOn, callTool, currentWorkspace } from "../../../tab/person.ts";
import { confirmed } from "../../../ui/dialog.tsx";
import { counted } from "../../../ui/format.ts";
import { offer, say } from "../../../ui/toasts.tsx";
import { overflow, trim } from "./storage.ts";

const STORAGE_FULL = 507;

type Target = { rom: string } | { run: string };

/** Returns the machines that it closed. */
async function unload(holds: (run: Run) => boolean): Promise<string[]> {
  const loaded = currentWorkspace()
    .registry.handles.peek()
    .filter(({ run }) => holds(run));
  for (const machine of loaded) await callOn(machine, "host", { op: "unload" });
  return loaded.map(({ name }) => name);
}

async function remove(what: string, targets: Target[], holds: (run: Run) => boolean): Promise<void> {
  const closed = await unload(holds);
  const closing = closed.length > 0 ? `, and closed ${closed.join(", ")}` : "";
  const binned: string[] = [];
  let permanently = false;
  const removeOne = (target: Target) =>
    callTool<Undoable>("library", { op: "remove", ...target, permanently });
  for (const target of targets) {
    const result = await removeOne(target).catch(async (error) => {
      if (!(error instanceof CallError && error.status === STORAGE_FULL) || permanently) throw error;
      const detail = "Storage is too full to keep anything more in the bin, so this cannot be undone.";
      permanently = await confirmed(`Delete ${what} for good?`, detail, "Delete for good");
      return permanently ? removeOne(target) : undefined;
    });
    if (!result) return;
    if (result.undo !== undefined) binned.push(result.undo);
  }
  const undo = async () => {
    for (const id of binned) await recover(id);
    say("Undone.");
    await trim();
  };
  if (permanently) say(`Deleted ${what} for good${closing}.`);
  else offer(`Moved ${what} to the bin${closing}.`, { Undo: undo });
  if (overflow.peek()) await trim();
}

export function removeGame({ id, title }: Game): Promise<void> {
  return remove(title, [{ rom: id }], (run) => run.game === id);
}

export function removeRuns(ids: string[]): Promise<void> {
  const targets = ids.map((run) => ({ run }));
  return remove(ids.length === 1 ? "the run" : counted(ids.length, "run"), targets, ({ id }) =>
    ids.includes(id),
  );
}
