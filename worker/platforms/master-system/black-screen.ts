import { dollars } from "../../base/hex.ts";
import { IO_SPACE } from "../../formats/instructions/instruction.ts";
import { type BlackScreen, when } from "../contract/black-screen.ts";

const [MODE_4, DISPLAY_ON, VBLANK_INTERRUPT] = [0x04, 0x40, 0x20];
const [VDP_STATUS, MAPPER] = [IO_SPACE + 0xbf, 0xfffc];

export const blackScreen: BlackScreen = {
  settings: ({ byte }) => [
    when(
      !(byte("vdp", 1) & DISPLAY_ON),
      "renderingOff",
      `VDP register 1 is ${dollars(byte("vdp", 1))}, so the display is off.`,
      "Set its bit 6 once video memory is filled: send $E0 and then $81 to port $BF.",
    ),
    when(
      !(byte("vdp", 0) & MODE_4),
      "videoSetup",
      `VDP register 0 is ${dollars(byte("vdp", 0))}, which is one of the SG-1000's modes.`,
      "Set its bit 2 for mode 4: send $04 and then $80 to port $BF.",
    ),
  ],
  waits({ byte, registers, reads }) {
    const needsInterrupt = !reads.has(VDP_STATUS);
    return [
      when(
        needsInterrupt && !(byte("vdp", 1) & VBLANK_INTERRUPT),
        "interruptsOff",
        `VDP register 1 is ${dollars(byte("vdp", 1))}, so vblank raises no interrupt.`,
        "Set its bit 5.",
      ),
      when(
        needsInterrupt && registers.iff1 === 0,
        "interruptsOff",
        "The Z80's interrupts are disabled.",
        "Run IM 1 and EI before waiting, and EI again at the end of the handler.",
      ),
    ];
  },
  crashCauses: ({ visits }) => [
    when(
      visits.size > 0 && [...visits.values()].every(({ registers: { sp = 0 } }) => sp === 0 || sp > MAPPER),
      "badStack",
      "The stack is at $FFFC to $FFFF, where each push switches a bank.",
      "Set SP to $DFF0 before the first call.",
    ),
  ],
  entry: () => 0,
  interrupt: { handlers: () => [0x38], fix: "Read port $BF in the handler, which acknowledges the VDP." },
  fixes: {
    layers: "Set bit 6 of VDP register 1.",
    palette:
      "Send $00 and $C0 to port $BF, then the colours to port $BE: a byte each, or two on the Game Gear.",
    tiles: "Send the address plus $4000 to port $BF, low byte first, then 32 bytes a tile to port $BE.",
    map: "Write a word a cell to the name table, which is at $3800 when VDP register 2 is $FF.",
  },
};
