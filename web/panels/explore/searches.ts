/** Each machine's latest search, which goes on while another panel is open. */
import { type Signal, signal } from "@preact/signals";
import { messageOf } from "../../../worker/base/errors.ts";
import {
  DEFAULT_FRAMES,
  type Exploration,
  LONGEST_SECONDS,
} from "../../../worker/base/protocol/exploration.ts";
import type { Image, Progress } from "../../../worker/base/protocol/wire.ts";
import { pause } from "../../actions/commands.ts";
import { callOn } from "../../tab/person.ts";
import type { Fields } from "../../ui/controls.tsx";
import type { MachineHandle } from "../../workspace/machine-handle.ts";

export type Search = { fields: Fields } & (
  | { kind: "none" }
  | { kind: "running"; progress: Progress }
  | { kind: "failed"; error: string }
  | { kind: "done"; result: Exploration & { images: Image[] } }
);

const searches = new WeakMap<MachineHandle, Signal<Search>>();

export function searchOn(machine: MachineHandle): Signal<Search> {
  const search =
    searches.get(machine) ??
    signal<Search>({ kind: "none", fields: { frames: String(DEFAULT_FRAMES), seed: "1", coverage: "on" } });
  searches.set(machine, search);
  return search;
}

const linesOf = (text = "") => text.split("\n").filter((line) => line.trim() !== "");

export async function startSearch(machine: MachineHandle, fields: Fields): Promise<void> {
  const search = searchOn(machine);
  const progress = (now: Progress) => {
    if (search.peek().kind === "running") search.value = { kind: "running", fields, progress: now };
  };
  search.value = { kind: "running", fields, progress: { done: 0, total: Number(fields.frames) } };
  const args = {
    ...fields,
    goal: fields.goal?.trim() || undefined,
    invariants: linesOf(fields.invariants),
    cells: linesOf(fields.cells),
    coverage: fields.coverage !== undefined,
    timeBudget: LONGEST_SECONDS,
  };
  try {
    await pause(machine);
    search.value = {
      kind: "done",
      fields,
      result: await callOn<Exploration>(machine, "explore", args, { progress }),
    };
  } catch (error) {
    search.value = { kind: "failed", fields, error: messageOf(error) };
  }
}

/** Unlike a cancellation, this keeps what was found. */
export function stopSearch(machine: MachineHandle): void {
  machine.tell((service) => service.yieldToPerson());
}
