import { CallError } from "../../base/errors.ts";
import type { Snapshot } from "../../cores/libretro/snapshots.ts";
import { hasExtra, splitSave } from "../../formats/saves/save-parts.ts";
import type { Held } from "../../platforms/contract/controls.ts";
import type { Change } from "../journal/journal.ts";
import { NO_MODS, withChange } from "../journal/mods.ts";
import { unpack } from "../journal/packing.ts";
import { decodeState, type PortableState } from "../journal/state-file.ts";
import type { Emulator } from "./emulator.ts";
import { interrupted } from "./line-printer.ts";

export interface PerformTarget {
  emulator: Emulator;
  /** The SHA-1 of the ROM that the emulator runs. */
  sha1: string;
  blob(sha1: string): Uint8Array;
}

/** The event for a reset that is made now. It has `keepsAll` only where that matters, so that other runs need no newer format. */
export function resetOf(emulator: Emulator, hard: boolean): Change {
  return { kind: "reset", hard, ...(hard && hasExtra(emulator.readBattery()) && { keepsAll: true }) };
}

/** Only the battery RAM, the clock and the mods survive a power cycle. */
export function powerCycle(emulator: Emulator, { keepsAll = true } = {}): void {
  const { mods, core } = emulator;
  const battery = keepsAll ? emulator.readBattery() : splitSave(emulator.readBattery()).main;
  emulator.powerOn({ battery, clock: core.clock });
  emulator.modify(mods);
}

/** Starts from power-on, so that what follows depends on the state alone. */
export function loadPortableState(
  emulator: Emulator,
  state: PortableState,
  savedOn = emulator.platform.core.version,
): void {
  emulator.powerOn(state);
  if (!state.libretro) return;
  emulator.runFrame();
  if (emulator.unserialize(state.libretro, state.clock, state.battery)) return;
  const { libraryName, version } = emulator.platform.core;
  if (savedOn === version) throw new CallError(`${libraryName} refused the state: it does not fit this ROM.`);
  throw new CallError(
    `${libraryName} ${version} refused the state, which was saved on ${savedOn}. Nothing has changed. To go on from the game's battery save, start it from power-on.`,
    409,
  );
}

/** Does what an event of the journal says. Returns the buttons now held, and notes on what did not fit. */
export function perform(
  { emulator, sha1, blob }: PerformTarget,
  change: Change,
  before: Held,
): { held: Held; notes: string[] } {
  const held = change.kind === "input" ? before.with(change.port, change.buttons) : before;
  const { printState } = emulator.core;
  switch (change.kind) {
    case "inside":
      emulator.debug.writeInside(change);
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
      emulator.core.revision++;
      return { held, notes: [] };
    case "reset":
      if (change.hard) powerCycle(emulator, { keepsAll: change.keepsAll ?? false });
      else emulator.pressReset();
      break;
    case "state": {
      const { origin, exact, portable } = decodeState(blob(change.blob));
      const isExact =
        origin.sha1 === sha1 &&
        origin.coreVersion === emulator.platform.core.version &&
        origin.fingerprint === emulator.fingerprint;
      const { mods } = emulator;
      if (isExact) emulator.restore(unpack<Snapshot>(exact), NO_MODS);
      else loadPortableState(emulator, portable, origin.coreVersion);
      emulator.modify(mods);
      break;
    }
  }
  emulator.core.printState = interrupted(printState);
  // Fingers stay on the buttons through a reset or a loaded state.
  emulator.hold(held);
  if (change.kind === "state") emulator.runCheats();
  return { held, notes: [] };
}
