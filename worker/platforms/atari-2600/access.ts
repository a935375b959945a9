import { Slot } from "../../cores/stella2014/index.ts";
import {
  type Access,
  byBytes,
  byPorts,
  byUnits,
  call,
  type RegionWriter,
  type Route,
} from "../contract/access.ts";
import { CARTRIDGE } from "./address-map.ts";
import { systemOf } from "./memory.ts";

/** A cartridge's bank-switching addresses start here. */
const HOTSPOTS = 0x1fe0;
/** The last register of the TIA. */
const CXCLR = 0x2c;
const PF0 = 0x0d;
/** Where the playfield's 20 bits are in the region "objects". */
const PLAYFIELD = { START: 4, END: 8 } as const;
/** For the other bytes of that region: the register that sets each, and how far left to shift the core's value. */
const OBJECTS: Record<number, [address: number, shift: number]> = {
  0: [0x0a, 0],
  1: [0x0b, 3],
  2: [0x0c, 3],
  8: [0x1b, 0],
  9: [0x1c, 0],
  12: [0x1d, 1],
  13: [0x1e, 1],
  14: [0x1f, 1],
  // HMP0 to HMBL, VDELP0 to VDELBL, RESMP0 and RESMP1.
  ...Object.fromEntries([0, 0, 0, 0, 0, 0, 0, 0, 1, 1].map((shift, at) => [16 + at, [0x20 + at, shift]])),
};
const TIA_REGIONS = ["tia", "palette", "objects", "positions", "sound"];

const writePort = byBytes(({ core }, address, value) =>
  call(core, Slot.System_poke, systemOf(core), address, value),
);
const listed = (...addresses: number[]) => byPorts(writePort, (offset) => addresses[offset]);

const playfield = byUnits(4, (target, _, bits) =>
  writePort(target, PF0, Uint8Array.of(bits << 4, bits >> 4, bits >> 12)),
);
const otherObjects = byPorts(writePort, (offset, value): Route => {
  const route = OBJECTS[offset];
  return route && [route[0], value << route[1]];
});
const objects: RegionWriter = (target, region, offset, bytes) => {
  for (const [at, byte] of bytes.entries()) {
    const write = offset + at >= PLAYFIELD.START && offset + at < PLAYFIELD.END ? playfield : otherObjects;
    write(target, region, offset + at, Uint8Array.of(byte));
  }
};

export const access: Access = {
  isPort({ bus }, address) {
    if (address < 0 || address > 0xffff) return false;
    const kind = bus.find(address)?.region.kind;
    if (address & CARTRIDGE) return kind === undefined || (kind === "rom" && (address & 0x1fff) >= HOTSPOTS);
    return (
      kind === undefined &&
      ((address & 0x80) !== 0 || (address & 0x3f) <= CXCLR || address === 0x3e || address === 0x3f)
    );
  },
  writePort,
  writers: {
    tia: listed(0x00, 0x01, 0x04, 0x05),
    objects,
    sound: listed(0x19, 0x1a, 0x15, 0x16, 0x17, 0x18),
    riot: listed(0x281, 0x283, 0x280, 0x282),
  },
  readNote({ region }) {
    if (TIA_REGIONS.includes(region.name))
      return "The TIA's registers are write-only, and games change them on every line: this is how the last write left them.";
    return region.name === "riot"
      ? "These are the bytes last written, and not the joysticks and switches that a game reads."
      : undefined;
  },
};
