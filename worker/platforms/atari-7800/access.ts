import { Slot } from "../../cores/prosystem/index.ts";
import { statics } from "../../cores/prosystem/layout.json";
import {
  type Access,
  byBytes,
  byPorts,
  call,
  type RegionWriter,
  touches,
  WRITE_ONLY,
} from "../contract/access.ts";
import { Scheme } from "./banks.ts";

const [INPTCTRL, AUDC0, AUDV0, AUDV1, SWCHA, CTLSWB, TIM1T, T1024T] = [
  0x01, 0x15, 0x19, 0x1a, 0x280, 0x283, 0x294, 0x297,
];
const [POKEY, AUDCTL] = [0x4000, 0x4008];
/** The core keeps a second copy of the zero page and the stack this many bytes higher. */
const MIRROR = 0x2000;
/** Offsets in the regions "maria" and "riot". */
const [MSTAT, INTIM] = [8, 4];

const writePort = byBytes(({ core }, address, value) => call(core, Slot.memory_Write, address, value));

const mirrored: RegionWriter = ({ core }, region, offset, bytes) => {
  for (const copy of [0, MIRROR]) core.heap.bytes.set(bytes, region.bytes.byteOffset + copy + offset);
};

export const access: Access = {
  isPort({ core, bus }, address) {
    const isIn = (first: number, last: number) => address >= first && address <= last;
    if (isIn(POKEY, AUDCTL)) return bus.regions.some(({ name }) => name === "pokey");
    if (isIn(0x8000, 0xffff)) return core.heap.u8(statics.cartridge_type) !== Scheme.FLAT;
    return address === INPTCTRL || isIn(AUDC0, AUDV1) || isIn(SWCHA, CTLSWB) || isIn(TIM1T, T1024T);
  },
  writePort,
  writers: {
    zeropage: mirrored,
    stack: mirrored,
    riot: byPorts(writePort, (offset) => SWCHA + offset),
    sound: byPorts(writePort, (offset) => AUDC0 + offset),
    volume: byPorts(writePort, (offset, value) => [AUDV0 + offset, value >> 2]),
    // The region has the four AUDCs, the four AUDFs and AUDCTL. The chip has each AUDF before its AUDC.
    pokey: byPorts(writePort, (offset) => POKEY + (offset < 4 ? offset * 2 + 1 : (offset - 4) * 2)),
  },
  writeNote(_, span) {
    if (span?.region.name === "inputs")
      return 'The core sets these from the joysticks in every frame, so the write will not last. Use the tool "input".';
    if (span?.region.name === "riot" && touches(span, INTIM, INTIM + 1))
      return "The timer did not take the write. It is set at $294 to $297.";
    return undefined;
  },
  readNote({ region, offset, length }) {
    const isMstat = offset === MSTAT && length === 1;
    return ["sound", "volume", "pokey"].includes(region.name) || (region.name === "maria" && !isMstat)
      ? WRITE_ONLY
      : undefined;
  },
};
