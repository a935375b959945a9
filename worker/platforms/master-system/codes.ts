import { type CodeFormats, inEveryBank } from "../contract/code-format.ts";
import { byteActionReplay } from "../shared/action-replay.ts";
import { hexGameGenie } from "../shared/game-genie.ts";

const BANK_SIZE = 0x4000;
const SLOTS = 3;

export const codes: CodeFormats = {
  formats: {
    gameGenie: hexGameGenie,
    actionReplay: byteActionReplay("00C0-2A09"),
  },
  /** Most games switch only the last slot, so another slot's code is for its own bank if that can be. */
  romOffsets({ address, compare }, rom) {
    const slot = Math.floor(address / BANK_SIZE);
    if (slot >= SLOTS || rom.length <= SLOTS * BANK_SIZE) return undefined;
    if (slot < SLOTS - 1 && (slot === 0 || compare === undefined || compare === rom[address]))
      return [address];
    return inEveryBank(address, BANK_SIZE, slot * BANK_SIZE, rom.length);
  },
};
