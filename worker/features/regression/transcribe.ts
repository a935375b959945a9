import { hex } from "@scure/base";
import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { JournalEvent, Point } from "../../engine/journal/journal.ts";
import { acts, type Cheat } from "../../formats/cheats/effect.ts";
import type { Held } from "../../platforms/contract/controls.ts";
import type { WrittenStep } from "./format.ts";

/** A point on the way, with what is expected there. */
export interface Checkpoint extends Point {
  steps: WrittenStep[];
}

export function heldFields([buttons = [], ...others]: Held): {
  buttons?: string[];
  ports?: Record<string, string[]>;
} {
  const ports = others.flatMap((down = [], at) => (down.length > 0 ? [[at + 1, down]] : []));
  return {
    ...(buttons.length > 0 && { buttons }),
    ...(ports.length > 0 && { ports: Object.fromEntries(ports) }),
  };
}

/** Cheats that are only listed leave no step. `on` is kept up to date. */
function cheatSteps({ set, remove }: { set: Cheat[]; remove: string[] }, on: Set<string>): WrittenStep[] {
  const off = (code: string) => (on.delete(code) ? [{ removeCheat: code }] : []);
  const changed = set.flatMap((cheat): WrittenStep[] => {
    const { code, format, name, enabled } = cheat;
    if (!enabled) return off(code);
    on.add(code);
    return [{ cheat: code, format, ...(acts(cheat) && { acts: true }), ...(name && { note: name }) }];
  });
  return [...changed, ...remove.flatMap(off)];
}

/** Turns events into steps, up to the last checkpoint. `keep` names the file that a loaded state or save goes in. */
export function transcribe(
  events: JournalEvent[],
  checkpoints: Checkpoint[],
  keep: (kind: "state" | "battery", blob: string) => string,
): WrittenStep[] {
  const steps: WrittenStep[] = [];
  const held: Held = [];
  const cheatsOn = new Set<string>();
  let [frame, index] = [0, 0];
  let last: { key: string; step: { frames: number } } | undefined;
  const runTo = (target: number) => {
    if (target === frame) return;
    const fields = heldFields(held);
    const key = JSON.stringify(fields);
    if (last?.key !== key || last.step !== steps.at(-1)) {
      last = { key, step: { ...fields, frames: 0 } };
      steps.push(last.step);
    }
    last.step.frames += target - frame;
    frame = target;
  };
  for (const checkpoint of checkpoints) {
    for (const event of events.slice(index, checkpoint.index)) {
      runTo(event.frame);
      if (event.kind === "input") held[event.port] = event.buttons;
      else if (event.kind === "reset")
        steps.push({ reset: event.hard ? "hard" : "soft", ...(event.keepsAll && { keepsAll: true }) });
      else if (event.kind === "clock") steps.push({ clock: event.clock });
      else if (event.kind === "state") steps.push({ state: keep(event.kind, event.blob) });
      else if (event.kind === "battery") steps.push({ battery: keep(event.kind, event.blob) });
      else if (event.kind === "inside")
        throw new CallError(
          `At frame ${event.frame} the debugger wrote inside a frame. That holds only for this build, so a regression file cannot keep it. Go back with timeline op "seek" to frame ${event.frame}, make the change there, between frames, and play on.`,
        );
      else if (event.kind === "rom")
        for (const { offset, bytes } of event.edits)
          steps.push({ editRom: formatAddress(offset), hex: hex.encode(bytes) });
      else if (event.kind === "cheats") steps.push(...cheatSteps(event, cheatsOn));
      else
        steps.push({
          poke: formatAddress(event.offset),
          region: event.region,
          hex: hex.encode(event.bytes),
          ...(event.acts && { acts: true }),
        });
    }
    index = checkpoint.index;
    runTo(checkpoint.frame);
    steps.push(...checkpoint.steps);
  }
  return steps;
}
