import { dollars } from "../../base/hex.ts";
import type { Bus } from "../../base/memory/bus.ts";
import { readValue } from "../../base/memory/reader.ts";
import { type BlackScreen, type Evidence, when } from "../contract/black-screen.ts";
import { ADDRESS_MASK } from "./memory.ts";

const [MODE_2, STEP] = [1, 15];
const [MODE_5, VBLANK_INTERRUPT, DISPLAY_ON] = [0x04, 0x20, 0x40];
const [VBLANK_LEVEL, Z80_BUS_REQUEST] = [6, 0xa11100];
const [RESET_VECTOR, VBLANK_VECTOR] = [1, 30];
/** The exceptions that bugs raise, by vector number. */
const EXCEPTIONS = {
  3: "an address error",
  4: "an illegal instruction",
  5: "a division by zero",
  8: "a privilege violation",
  10: "an opcode that starts with $A",
  11: "an opcode that starts with $F",
};

function vector(bus: Bus, number: number): number | undefined {
  return bus.find(4 * number) && readValue(bus, 4 * number, 4, "unsigned") & ADDRESS_MASK;
}

/** Many games point every unused vector at one handler, so a handler shared with reset or vblank proves nothing. */
function exceptionsRaised({ bus, visits }: Evidence): string[] {
  const shared = [RESET_VECTOR, VBLANK_VECTOR].map((number) => vector(bus, number));
  return Object.entries(EXCEPTIONS).flatMap(([number, name]) => {
    const handler = vector(bus, Number(number));
    return handler !== undefined && visits.has(handler) && !shared.includes(handler) ? name : [];
  });
}

export const blackScreen: BlackScreen = {
  settings({ byte }) {
    const mode = byte("vdp", MODE_2);
    return [
      when(
        !(mode & DISPLAY_ON),
        "renderingOff",
        `VDP register 1 is ${dollars(mode)}, so the display is off.`,
        "Set its bit 6 once video memory is filled: write $8164 to $C00004.",
      ),
      when(
        !(mode & MODE_5),
        "videoSetup",
        `VDP register 1 is ${dollars(mode)}, which is the Master System's mode.`,
        "Set its bit 2 for mode 5, before the other registers are written.",
      ),
    ];
  },
  contents: ({ byte }) => [
    when(
      byte("vdp", STEP) === 0,
      "videoSetup",
      "VDP register 15 is 0, so every write to the data port lands on the same address.",
      "Write $8F02 to $C00004 before sending colours, tiles or maps.",
    ),
  ],
  waits({ byte, registers: { sr }, reads }) {
    const needsInterrupt = reads.size === 0;
    return [
      when(
        reads.has(Z80_BUS_REQUEST),
        "neverReady",
        "The CPU waits at $A11100 for the Z80's bus, which is not granted.",
        "Write $100 to $A11100, and $100 to $A11200 to end the Z80's reset, before waiting.",
      ),
      when(
        needsInterrupt && !(byte("vdp", MODE_2) & VBLANK_INTERRUPT),
        "interruptsOff",
        `VDP register 1 is ${dollars(byte("vdp", MODE_2))}, so vblank raises no interrupt.`,
        "Set its bit 5.",
      ),
      when(
        needsInterrupt && sr !== undefined && ((sr >> 8) & 7) >= VBLANK_LEVEL,
        "interruptsOff",
        `SR is ${dollars(sr ?? 0, 4)}, which masks vblank's interrupt at level 6.`,
        "Run move.w #$2000, sr before waiting.",
      ),
    ];
  },
  crashCauses(evidence) {
    const raised = exceptionsRaised(evidence);
    return [
      when(
        raised.length > 0,
        "crashed",
        `The CPU is in the handler for ${raised.join(", or ")}.`,
        'cpu op "trace" with "back" shows the instruction that raised it, and its address is on the stack.',
      ),
    ];
  },
  entry: (bus) => vector(bus, RESET_VECTOR),
  fixes: {
    layers: "Set bit 6 of VDP register 1.",
    palette: "Write $C0000000 to $C00004, then $0BGR words to $C00000. DMA needs bit 4 of register 1.",
    tiles:
      "Write $40000000 plus the address to $C00004, then 32 bytes a tile to $C00000. DMA needs bit 4 of register 1.",
    map: "Write a word a cell where VDP register 2 (plane A) or 4 (plane B) says that the plane is.",
  },
};
