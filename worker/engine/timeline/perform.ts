import type { Snapshot } from "../../cores/libretro/snapshots.ts";
import { hasExtra } from "../../formats/saves/save-parts.ts";
import type { Held } from "../../platforms/contract/controls.ts";
import type { Emulator } from "../emulator/emulator.ts";
import type { Change } from "../journal/journal.ts";
import { withChange } from "../journal/mods.ts";
import { unpack } from "../journal/packing.ts";
import { decodeState } from "../journal/state-file.ts";

export interface Performer {
  emulator: Emulator;
  /** Of the ROM that it runs. */
  sha1: string;
  blob(sha1: string): Uint8Array;
}

/** The event for a reset that is made now. It has `keepsAll` only where that matters, so that other runs need no newer format. */
export function resetOf(emulator: Emulator, hard: boolean): Change {
  return { kind: "reset", hard, ...(hard && hasExtra(emulator.readBattery()) && { keepsAll: true }) };
}

/** Does what an event of the journal says. Returns the buttons now held, and notes on what did not fit. */
export function perform(
  { emulator, sha1, blob }: Performer,
  change: Change,
  before: Held,
): { held: Held; notes: string[] } {
  const held = change.kind === "input" ? before.with(change.port, change.buttons) : before;
  emulator.renewBus();
  switch (change.kind) {
    case "inside":
      // One that was made further on in the frame belongs to a future that this one replaces.
      emulator.pending = [
        ...emulator.pending.filter(({ instruction }) => instruction <= change.instruction),
        change,
      ];
      return { held, notes: [] };
    case "poke":
      emulator.poke(change);
      return { held, notes: [] };
    case "rom":
    case "cheats":
      emulator.modify(withChange(emulator.mods, change));
      if (change.kind === "cheats") emulator.runCheats(change.set.map(({ effects }) => effects));
      return { held, notes: [] };
    case "battery":
      return { held, notes: emulator.writeBattery(blob(change.blob)) };
    case "clock":
      emulator.core.clock = change.clock;
      return { held, notes: [] };
    case "reset":
      if (change.hard) emulator.powerCycle({ keepsAll: change.keepsAll ?? false });
      else emulator.pressReset();
      break;
    case "state": {
      const { origin, exact, portable } = decodeState(blob(change.blob));
      const isExact = origin.sha1 === sha1 && origin.fingerprint === emulator.fingerprint;
      emulator.keepingMods(() =>
        isExact ? emulator.restore(unpack<Snapshot>(exact)) : emulator.loadPortableState(portable),
      );
      break;
    }
  }
  // Fingers stay on the buttons through a reset or a loaded state.
  emulator.hold(held);
  if (change.kind === "state") emulator.runCheats();
  return { held, notes: [] };
}
