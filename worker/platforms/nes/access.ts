import { statics } from "../../cores/fceumm/layout.json";
import { type Access, byBytes, byPorts, call, type Target, touches, WRITE_ONLY } from "../contract/access.ts";

/** Nothing is mapped here, so this address has the empty handler that all unmapped addresses share. */
const UNUSED_ADDRESS = 0x401f;
const BACKDROPS = [0x00, 0x04, 0x08, 0x0c];
const WRITE_ONLY_REGIONS = ["apu", "dmcrate", "dmclevel", "dmcsample"];

const handlerOf = ({ core }: Target, address: number) => core.heap.u32(statics.BWrite + address * 4);
const writePort = byBytes((target, address, value) =>
  call(target.core, handlerOf(target, address), address, value),
);
const from = (start: number) => byPorts(writePort, (offset) => start + offset);

export const access: Access = {
  isPort: (target, address) =>
    address >= 0x2000 &&
    address <= 0xffff &&
    target.bus.find(address)?.region.kind !== "ram" &&
    handlerOf(target, address) !== handlerOf(target, UNUSED_ADDRESS),
  writePort,
  writers: {
    ppu: from(0x2000),
    apu: from(0x4000),
    dmcrate: from(0x4010),
    dmclevel: from(0x4011),
    dmcsample: from(0x4012),
    apuchannels: from(0x4015),
    apuframe: byPorts(writePort, (_, value) => [0x4017, (value << 6) & 0xff]),
    palette({ core }, { bytes: palette }, offset, bytes) {
      for (const [at, byte] of bytes.entries()) {
        const [entry, colour] = [offset + at, byte & 0x3f];
        if (entry % 4 !== 0) palette[entry] = colour;
        else if (entry % 16 === 0) for (const backdrop of BACKDROPS) palette[backdrop] = colour;
        // The entries at $3F04, $3F08 and $3F0C are never drawn, so the core keeps them apart.
        else core.heap.bytes[statics.UPALRAM + (entry % 16) / 4 - 1] = colour;
      }
    },
  },
  readNote(span) {
    const { name } = span.region;
    if (WRITE_ONLY_REGIONS.includes(name) || (name === "ppu" && (touches(span, 0, 1) || touches(span, 3))))
      return WRITE_ONLY;
    if (name === "palette" && [4, 8, 12, 16, 20, 24, 28].some((entry) => touches(span, entry)))
      return "The backdrop is at offset 0. The core repeats it at 4, 8 and 12, and does not use 16, 20, 24 and 28.";
    return undefined;
  },
};
