import { signal } from "@preact/signals";
import { callOn } from "../../tab/person.ts";
import { openPanel } from "../../tab/view.ts";
import { say } from "../../ui/toasts.tsx";
import type { MachineHandle } from "../../workspace/machine-handle.ts";

export interface Place {
  pc: string;
  romOffset?: string;
  symbol?: string;
  source?: string;
}

export interface Access extends Omit<Place, "pc"> {
  on: string;
  /** This is null if no instruction is known to have made or started the access. */
  pc: string | null;
  instruction: string | null;
  via?: string;
  region?: string;
  offset?: string;
  address?: string;
  name?: string;
  value: number | null;
  conditionError?: string;
}

/** Says why the machine is stopped where it is, if a search for a write took it there. */
export const arrival = signal<{ text: string; writer: Place | undefined } | undefined>(undefined);

function describeAccess(access: Access): string {
  const { pc, symbol, instruction, on, via, value } = access;
  const name = access.name ?? access.address ?? `${access.region} ${access.offset}`;
  if (on === "pc") return `Stopped at ${access.source ?? symbol ?? pc}.`;
  const code = pc === null ? undefined : `"${instruction}" at ${symbol ?? pc}`;
  const who = via && code ? `${code} (${via})` : (code ?? `No instruction, but ${via ?? "the hardware"},`);
  return `${who} ${on === "write" ? "wrote" : "read"} ${value ?? "a value"} ${on === "write" ? "to" : "from"} ${name}.`;
}

/** `hit` is that of a machine's status. */
export function describeHit(hit: Record<string, unknown>): string {
  const access = hit as unknown as Access;
  const failure = access.conditionError ? ` Its condition could not be read: ${access.conditionError}` : "";
  return `Breakpoint ${hit.breakpoint}: ${describeAccess(access)}${failure}`;
}

async function move(machine: MachineHandle, tool: string, op: string): Promise<void> {
  machine.yieldToPerson();
  const { hit, reached } = await callOn<{ hit?: Access | null; reached?: boolean }>(machine, tool, { op });
  arrival.value = undefined;
  if (hit === null) say("No breakpoint was hit.");
  if (reached === false) say("The routine did not return in ten seconds of play.");
}

export interface Move {
  key: string;
  label: string;
  run(machine: MachineHandle): Promise<void>;
}

function moveBy(key: string, label: string, tool: string, op: string): Move {
  return { key, label, run: (machine) => move(machine, tool, op) };
}

export const REVERSE = moveBy("b", "Reverse", "breakpoint", "reverse");

export const MOVES = [
  REVERSE,
  moveBy("[", "Step back", "cpu", "stepBack"),
  moveBy("]", "Step", "cpu", "step"),
  moveBy("o", "Step over", "cpu", "stepOver"),
  moveBy("u", "Step out", "cpu", "stepOut"),
  moveBy("c", "Continue", "breakpoint", "continue"),
];

/** Goes back to the last instruction that changed a byte or, if none did, to the last one that wrote it. */
export async function goToWriter(
  machine: MachineHandle,
  place: { region: string; offset: number },
): Promise<void> {
  const ask = (changed: boolean) =>
    callOn<{ write: Access | null; setBy?: string; notes?: string[] }>(machine, "watch", {
      op: "lastWrite",
      ...place,
      changed,
      goto: true,
    });
  const first = await ask(true);
  const { write, setBy, notes = [] } = first.write || first.setBy ? first : await ask(false);
  if (!write)
    return say([setBy ? `It was set by ${setBy}.` : "No write to it was found.", ...notes].join(" "));
  arrival.value = {
    text: [describeAccess(write), ...(setBy ? [`It was then set by ${setBy}.`] : []), ...notes].join(" "),
    writer: write.pc === null ? undefined : { ...write, pc: write.pc },
  };
  openPanel.value = "debugger";
}
