import { Joypad } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { fields } from "../../cores/stella2014/layout.json";
import type { Quirks } from "../contract/quirks.ts";
import { countOf } from "../shared/byte-search.ts";
import { controllerOf } from "./memory.ts";

/** Values of Stella's `Controller::Type`. Stella plugs in a joystick unless it knows the ROM. */
const Type = { KEYPAD: 2, JOYSTICK: 4, ATARIVOX: 8, SAVEKEY: 9 } as const;
const [INPT0, INPT1, INPT4] = [0x08, 0x09, 0x0c];
/** LDA, LDX, LDY and BIT from the zero page, and LDA and LDY with X. */
const LOADS = [0xa5, 0xa6, 0xa4, 0x24, 0xb5, 0xb4];
const [BPL, BMI] = [0x10, 0x30];
const STICK_AND_FIRE = [Joypad.UP, Joypad.DOWN, Joypad.LEFT, Joypad.RIGHT, Joypad.B].reduce<number>(
  (mask, bit) => mask | (1 << bit),
  0,
);
/** The code that starts a transfer in two versions of i2c.inc, the library that games use for a SaveKey. */
const I2C_STARTS = [
  [0xa9, 0x08, 0x8d, 0x80, 0x02, 0xa9, 0x0c, 0x8d, 0x81],
  [0xa9, 0x18, 0x8d, 0x80, 0x02, 0x4a, 0x8d, 0x81, 0x02],
];
/** Each ARM driver contains its own name at least this many times. */
const ARM_SCHEMES = { CDF: 3, BUS: 2 };
const ARM_DRIVER_SIZE = 0x800;

const controllerType = (core: Core, port: number) =>
  core.heap.u32(controllerOf(core, port) + fields.Controller.myType);

/** Whether the code loads a TIA input, at $00 or $30, and at once branches on its top bit. */
function tests(rom: Uint8Array, input: number): boolean {
  const isInput = (operand = 0) => operand === input || operand === 0x30 + input;
  return rom.some(
    (byte, at) => isInput(rom[at + 1]) && LOADS.includes(byte) && [BPL, BMI].includes(rom[at + 2] ?? 0),
  );
}

/** The core turns left and right into a paddle's movement for the ROMs that it knows. */
function missingController(core: Core, rom: Uint8Array): string | undefined {
  const type = controllerType(core, 0);
  if (type === Type.KEYPAD) return "is played with a keypad";
  const readsOnlyPaddles = (tests(rom, INPT0) || tests(rom, INPT1)) && !tests(rom, INPT4);
  return type === Type.JOYSTICK && readsOnlyPaddles ? "seems to be played with paddles" : undefined;
}

export const quirks: Quirks = {
  attach({ core, rom, tell }) {
    const missing = missingController(core, rom);
    return {
      powerOn() {
        const driver = rom.subarray(0, 2 * ARM_DRIVER_SIZE);
        const scheme = Object.entries(ARM_SCHEMES).find(([name, least]) => countOf(driver, name) >= least);
        const hasEeprom = ([Type.ATARIVOX, Type.SAVEKEY] as number[]).includes(controllerType(core, 1));
        return [
          ...(scheme
            ? [`It is a ${scheme[0]} cartridge. The core lacks that scheme, so it will not run.`]
            : []),
          ...(!hasEeprom && I2C_STARTS.some((code) => countOf(rom, code) > 0)
            ? ["It saves to a SaveKey or an AtariVox. The core plugs in neither for it, so nothing is saved."]
            : []),
        ];
      },
      beforeFrame() {
        if (!missing || !((core.input.pads[0] ?? 0) & STICK_AND_FIRE)) return;
        const message = `This game ${missing}. Only a joystick can be worked, so it may ignore these buttons or misread them.`;
        tell({ kind: "wrongController", nature: "fact", message });
      },
    };
  },
};
