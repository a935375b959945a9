/** Lets any panel open the Code panel at a place, and that panel go back through the places that it has shown. */
import { signal } from "@preact/signals";
import { openPanel } from "../tab/view.ts";
import type { MachineHandle } from "../workspace/machine-handle.ts";

/** A place as `disasm` takes it. With none of the three, it is where the CPU stands. */
export interface CodePlace {
  address?: string | undefined;
  bank?: number | undefined;
  offset?: string | undefined;
}

const MOST_VISITS = 100;

/** The places by game, so that they outlast a restart with edits. The last of each is the one shown. */
const visits = signal<Record<string, CodePlace[]>>({});

export function codeVisits({ run }: MachineHandle): CodePlace[] {
  return visits.value[run.game] ?? [];
}

export function showCode(machine: MachineHandle, place: CodePlace): void {
  visits.value = { ...visits.value, [machine.run.game]: [...codeVisits(machine), place].slice(-MOST_VISITS) };
  openPanel.value = "code";
}

export function goBackInCode(machine: MachineHandle): void {
  visits.value = { ...visits.value, [machine.run.game]: codeVisits(machine).slice(0, -1) };
}
