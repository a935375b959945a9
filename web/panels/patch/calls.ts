import { useRef } from "preact/hooks";
import type { Slot } from "../../room/slot.ts";
import { say } from "../../shell/toasts.tsx";
import type { Loaded } from "../../shell/use-async.ts";
import { callOn } from "../../tab/person.ts";
import { useLive } from "../use-live.ts";

/** A game's character set: a .tbl file, or what a relative search found. */
export type Table = File | Record<string, number> | undefined;

type Args = Record<string, unknown> & { table?: Table; path?: File | string };

/** Takes files where the tool takes their paths. */
export function callRomPatch<Result>(slot: Slot, args: Args) {
  const files = Object.values(args).filter((value) => value instanceof File);
  const named = Object.entries(args).map(([name, value]) => [
    name,
    value instanceof File ? value.name : value,
  ]);
  return callOn<Result & { notes?: string[] }>(slot, "romPatch", Object.fromEntries(named), { files });
}

/** Tells the person of the result's notes, less the sentences about the tool's ops and arguments. */
export async function act(slot: Slot, args: Args, done?: string): Promise<void> {
  const { notes = [] } = await callRomPatch(slot, args);
  const sentences = notes
    .flatMap((note) => note.split(/(?<=\.) /))
    .filter((one) => !/^(Op )?"|"base"/.test(one));
  if (done !== undefined) say([done, ...sentences].join(" "));
}

/** Play never changes the working copy, so it is read again only after a call. */
export function useRomPatch<Result>(slot: Slot, args: Args, inputs: unknown[]): Loaded<Result> {
  const last = useRef<{ key: unknown[]; result: Promise<Result> } | undefined>(undefined);
  const read = () => {
    const key = [slot.changes.peek(), ...inputs];
    if (!last.current?.key.every((part, at) => part === key[at]))
      last.current = { key, result: callRomPatch<Result>(slot, args) };
    return last.current.result;
  };
  return useLive(slot, read, inputs);
}
