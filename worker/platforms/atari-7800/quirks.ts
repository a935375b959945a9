import { viewOf } from "../../base/bytes.ts";
import { Joypad, QUIRK_STATE } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { CartridgeFlag } from "../../cores/prosystem/index.ts";
import { statics } from "../../cores/prosystem/layout.json";
import type { Quirks } from "../contract/quirks.ts";
import { bodyStart, Field } from "./a78.ts";

/** These hold whether the difficulty switches latch, and the pad bits of the switches that are at B. */
const [SWITCHES_STAY, AT_B] = [QUIRK_STATE, QUIRK_STATE + 4];
const [LEFT_B, RIGHT_B] = [1 << Joypad.L, 1 << Joypad.R];
/** A switch's A button is two bits above its B button. */
const A_TO_B = Joypad.L2 - Joypad.L;

/** The chips that the core lacks, by their bits in an A78 header's type. */
const MISSING_CHIPS = { 6: "a POKEY at $450", 10: "a POKEY at $440", 11: "a YM2151", 15: "a POKEY at $800" };
/** The controllers that cannot be played, by their numbers in an A78 header. */
const MISSING_CONTROLLERS: Record<number, string> = {
  2: "a light gun",
  3: "paddles",
  4: "a trackball",
  6: "a driving controller",
  7: "a keypad",
  8: "a mouse",
  9: "a mouse",
};
const [SAVE_DEVICE, HIGH_SCORE_OR_SAVEKEY] = [58, 0x03];

function missingHardware(rom: Uint8Array): string[] {
  if (bodyStart(rom) === 0) return [];
  const type = viewOf(rom).getUint16(Field.TYPE);
  const chips = Object.entries(MISSING_CHIPS).filter(([bit]) => type & (1 << Number(bit)));
  const controller = MISSING_CONTROLLERS[rom[Field.CONTROLLERS] ?? 0];
  const saveDevice = rom[SAVE_DEVICE] ?? 0;
  return [
    ...chips.map(([, chip]) => `Its header asks for ${chip}, which the core lacks, so that stays silent.`),
    ...(controller ? [`Its header asks for ${controller}, and only joysticks can be played.`] : []),
    ...(saveDevice > 0 && saveDevice <= HIGH_SCORE_OR_SAVEKEY
      ? ["It saves to a high score cartridge or a SaveKey. The core has neither, so nothing is saved."]
      : []),
  ];
}

/** The core has a switch at B only while its button is down. */
function holdSwitches({ heap, input }: Core): number[] {
  if (heap.u8(SWITCHES_STAY) === 0) return input.pads;
  const [pad = 0, ...others] = input.pads;
  const atB = (heap.u32(AT_B) | pad) & ~(pad >> A_TO_B) & (LEFT_B | RIGHT_B);
  heap.setU32(AT_B, atB);
  return [(pad & ~(LEFT_B | RIGHT_B)) | atB, ...others];
}

export const quirks: Quirks = {
  options: { romtab_difficulty: ["held", "latched"], romtab_maria_cycles: ["by checksum", "counted"] },
  defaults: () => ({ romtab_difficulty: "latched", romtab_maria_cycles: "counted" }),
  attach: ({ core, rom, options }) => ({
    powerOn() {
      const { heap } = core;
      if (options.romtab_difficulty === "latched") {
        heap.bytes[SWITCHES_STAY] = 1;
        // These are the core's intended starting positions. Tower Toppler needs the right switch at A.
        heap.setU32(AT_B, LEFT_B);
      }
      const counted = CartridgeFlag.STEALS_CYCLES | CartridgeFlag.COUNTS_TRULY;
      if (options.romtab_maria_cycles === "counted")
        heap.setU32(statics.cartridge_flags, heap.u32(statics.cartridge_flags) | counted);
      return missingHardware(rom);
    },
    pads: () => holdSwitches(core),
  }),
};
