import { sayDone, type Undoable } from "../../actions/undo.ts";
import { callOn } from "../../tab/person.ts";
import type { Loaded } from "../../ui/use-async.ts";
import type { MachineHandle } from "../../workspace/machine-handle.ts";
import { useStored } from "../common/use-live.ts";

/** A game's character set: a .tbl file, or what a relative search found. */
export type Table = File | Record<string, number> | undefined;

export type PatchArgs = Record<string, unknown> & { table?: Table; path?: File | string };

/** Calls `romPatch`, and accepts a File wherever the tool takes a path. */
export function callRomPatch<Result>(machine: MachineHandle, args: PatchArgs, signal?: AbortSignal) {
  const files = Object.values(args).filter((value) => value instanceof File);
  const named = Object.entries(args).map(([name, value]) => [
    name,
    value instanceof File ? value.name : value,
  ]);
  return callOn<Result & Undoable>(machine, "romPatch", Object.fromEntries(named), { files, signal });
}

/** Makes a change, and shows `done` with the result's notes. Without `done`, it only offers Undo for lost edits. */
export async function act(machine: MachineHandle, args: PatchArgs, done?: string): Promise<void> {
  const { undo, notes = [] } = await callRomPatch(machine, args);
  const lost = args.op === "revert" ? "Reverted the edits." : "That replaced earlier edits.";
  const text = [done, undo && lost].filter(Boolean).join(" ");
  // Sentences that start with an argument's name are advice for agents, so they are dropped.
  const kept = notes
    .flatMap((note) => note.split(/(?<=\.) /))
    .filter((sentence) => !sentence.startsWith('"'));
  if (text) sayDone(text, { undo, notes: done === undefined ? [] : kept });
}

/** Playing never changes the ROM's working copy. */
export function useRomPatch<Result>(
  machine: MachineHandle,
  args: PatchArgs,
  inputs: unknown[],
): Loaded<Result> {
  return useStored(machine, () => callRomPatch<Result>(machine, args), inputs);
}
