import { dollars } from "../../base/hex.ts";
import { type BlackScreen, IRQ_VECTOR, RESET_VECTOR, vectorAt, when } from "../contract/black-screen.ts";

/** Offsets from $2100, except for NMITIMEN, which counts from $4200. */
const [INIDISP, TM, TS, CGWSEL, NMITIMEN] = [0x00, 0x2c, 0x2d, 0x30, 0x00];
const [FORCED_BLANK, BRIGHTNESS, LAYERS, ALWAYS_BLACK, NMI_ON] = [0x80, 0x0f, 0x1f, 0xc0, 0x80];
const SOUND_PORTS = [0x2140, 0x2141, 0x2142, 0x2143];
const NATIVE_IRQ_VECTOR = 0xffee;

export const blackScreen: BlackScreen = {
  settings({ byte }) {
    const display = byte("ppu", INIDISP);
    return [
      when(
        (display & FORCED_BLANK) !== 0,
        "renderingOff",
        `INIDISP ($2100) is ${dollars(display)}, which forces a blank.`,
        "Write $0F to $2100 once video memory is filled.",
      ),
      when(
        !(display & (FORCED_BLANK | BRIGHTNESS)),
        "fadedOut",
        `INIDISP ($2100) is ${dollars(display)}: the brightness is 0.`,
        "Write $0F to $2100 for full brightness.",
      ),
      when(
        !((byte("ppu", TM) | byte("ppu", TS)) & LAYERS),
        "layersOff",
        "TM ($212C) puts no layer on the main screen.",
        "Set bits 0 to 3 of $212C for the backgrounds, and bit 4 for sprites.",
      ),
      when(
        (byte("ppu", CGWSEL) & ALWAYS_BLACK) === ALWAYS_BLACK,
        "videoSetup",
        `CGWSEL ($2130) is ${dollars(byte("ppu", CGWSEL))}, which makes the main screen black everywhere.`,
        "Clear bits 6 and 7 of $2130. Start-up code should set every PPU register.",
      ),
    ];
  },
  waits: ({ byte, reads }) => [
    when(
      SOUND_PORTS.some((port) => reads.has(port)),
      "neverReady",
      "The CPU waits at $2140-$2143 for an answer that the sound CPU does not give.",
      "Its boot ROM shows $AA and $BB, takes $CC to start, and then echoes each byte's index. Check the width of A too.",
    ),
    when(
      reads.size === 0 && !(byte("io", NMITIMEN) & NMI_ON),
      "interruptsOff",
      `NMITIMEN ($4200) is ${dollars(byte("io", NMITIMEN))}, so the NMI handler never runs and WAI never ends.`,
      "Write $81 to $4200 before waiting.",
    ),
  ],
  crashCauses: ({ registers, visits }) => [
    when(
      registers.e === 1 &&
        [...visits.values()].some(({ instruction }) => /^(brk|cop)/.test(instruction.text)),
      "crashed",
      "The CPU has strayed while in emulation mode, where the high byte of a 16-bit operand runs as an opcode.",
      "Run CLC and XCE first, and keep the assembler's register widths in step with REP and SEP.",
    ),
  ],
  entry: (bus) => vectorAt(bus, RESET_VECTOR),
  interrupt: {
    handlers: (bus) => [vectorAt(bus, NATIVE_IRQ_VECTOR), vectorAt(bus, IRQ_VECTOR)],
    fix: "Read $4211 in the handler, which acknowledges the timer, or clear bits 4 and 5 of $4200.",
  },
  fixes: {
    layers: "Set bits 0 to 3 of $212C for the backgrounds that the mode in $2105 has.",
    palette:
      "Write an index to $2121, then BGR555 colours to $2122, low byte first, in vblank or forced blank.",
    tiles:
      "Copy the tiles through $2116 and $2118 in vblank or forced blank, as other writes are lost, to where $210B and $210C say that they are.",
    map: "Write the map in vblank or forced blank, as other writes are lost, to where $2107 to $210A say that it is.",
  },
};
