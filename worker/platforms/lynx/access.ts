import { fields } from "../../cores/handy/layout.json";
import type { Core } from "../../cores/libretro/core.ts";
import { type Access, byBytes, byPorts, call, WRITE_ONLY } from "../contract/access.ts";
import { instrumentation } from "./instrumentation.ts";
import { partOf } from "./memory.ts";

/** SUZYHREV, JOYSTICK, SWITCHES, MAGRDY0, MAGRDY1, AUDIN and MIKEYHREV. */
const READ_ONLY = [0xfc88, 0xfcb0, 0xfcb1, 0xfd84, 0xfd85, 0xfd86, 0xfd88];
/** The address of each byte of the region "maths". */
const MATHS = [
  0xfc52, 0xfc53, 0xfc54, 0xfc55, 0xfc60, 0xfc61, 0xfc62, 0xfc63, 0xfc6c, 0xfc6d, 0xfc6e, 0xfc6f, 0xfc56,
  0xfc57,
];

/** `CSystem` has a pointer for each address, to the device that handles it. */
const partAt = (core: Core, address: number) => partOf(core, fields.CSystem.mMemoryHandlers + address * 4);

function pokePart(core: Core, part: number, address: number, value: number): void {
  call(core, core.heap.u32(core.heap.u32(part) + fields.CLynxBase.Poke), part, address, value);
}

/** This reaches Suzy even when MAPCTL has mapped RAM over the chip. */
const writeSuzy = byBytes(({ core }, address, value) =>
  pokePart(core, partOf(core, fields.CSystem.mSusie), address, value),
);

export const access: Access = {
  isPort: ({ core }, address) =>
    instrumentation.portNames?.[address] !== undefined &&
    !READ_ONLY.includes(address) &&
    partAt(core, address) !== partOf(core, fields.CSystem.mRam),
  writePort: byBytes(({ core }, address, value) => pokePart(core, partAt(core, address), address, value)),
  writers: {
    maths: byPorts(writeSuzy, (offset) => MATHS[offset]),
    // A colour is an index into the core's table of 4,096.
    palette: (_, region, offset, bytes) =>
      region.bytes.set(
        bytes.map((byte, at) => byte & ([0xff, 0x0f][(offset + at) % 4] ?? 0)),
        offset,
      ),
  },
  readNote: ({ region }) => (region.name === "display" ? WRITE_ONLY : undefined),
};
