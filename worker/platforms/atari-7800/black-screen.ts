import { dollars } from "../../base/hex.ts";
import type { Bus } from "../../base/memory/bus.ts";
import {
  type BlackScreen,
  type Evidence,
  isUniform,
  RESET_VECTOR,
  vectorAt,
  when,
} from "../contract/black-screen.ts";
import { times } from "../shared/scene-parts.ts";

const MARIA = 0x20;
const [BACKGRND, DPPH, DPPL, CTRL] = [0x20, 0x2c, 0x30, 0x3c];
const [DMA_BITS, DMA_ON] = [0x60, 0x40];
/** Each of the eight palettes has three colour registers, after one unrelated register. */
const COLOURS = [BACKGRND, ...times(24, (at) => BACKGRND + 4 * Math.floor(at / 3) + 1 + (at % 3))];
const [LINES, ZONE_SIZE, ZONE_LINES, NOT_END] = [243, 3, 0x0f, 0x5f];

const register = ({ byte }: Evidence, address: number) => byte("maria", address - MARIA);
const zonesOf = (evidence: Evidence) => (register(evidence, DPPH) << 8) | register(evidence, DPPL);

/** Returns a register's current value, and every value written to it in mid-frame. */
function valuesOf(evidence: Evidence, address: number): number[] {
  return [register(evidence, address), ...(evidence.writes.get(address) ?? [])];
}

function hasObjects(bus: Bus, zones: number): boolean {
  const peek = (address: number) => (bus.find(address) ? bus.readByte(address) : 0);
  for (let [line, zone] = [0, zones]; line < LINES; zone += ZONE_SIZE) {
    if (peek(((peek(zone + 1) << 8) | peek(zone + 2)) + 1) & NOT_END) return true;
    line += (peek(zone) & ZONE_LINES) + 1;
  }
  return false;
}

export const blackScreen: BlackScreen = {
  settings: (evidence) => [
    when(
      valuesOf(evidence, CTRL).every((value) => (value & DMA_BITS) !== DMA_ON),
      "renderingOff",
      `CTRL ($3C) is ${dollars(register(evidence, CTRL))}, so MARIA's DMA is off.`,
      "Write $40 to CTRL in vblank, after DPPH and DPPL.",
    ),
    when(
      register(evidence, DPPH) === 0,
      "videoSetup",
      `DPPH and DPPL hold ${dollars(zonesOf(evidence), 4)}, which is no display list list.`,
      "Write its address, in RAM, to DPPH ($2C) and DPPL ($30).",
    ),
  ],
  contents: (evidence) => [
    when(
      isUniform(COLOURS.flatMap((address) => valuesOf(evidence, address))),
      "emptyPalette",
      `The background and all eight palettes are ${dollars(register(evidence, BACKGRND))}.`,
      "Write colours to P0C1 to P0C3 ($21 to $23), and to each other palette in use.",
    ),
    when(
      !hasObjects(evidence.bus, zonesOf(evidence)),
      "nothingDrawn",
      `Every display list of the zones at ${dollars(zonesOf(evidence), 4)} is empty.`,
      "A zone has its height, then its list's address, high byte first. A list ends at a header whose second byte is 0.",
    ),
  ],
  entry: (bus) => vectorAt(bus, RESET_VECTOR),
};
