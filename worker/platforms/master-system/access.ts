import { Slot } from "../../cores/genesis-plus-gx/index.ts";
import { statics } from "../../cores/genesis-plus-gx/layout.json";
import type { Core } from "../../cores/libretro/core.ts";
import { IO_SPACE } from "../../formats/instructions/instruction.ts";
import {
  type Access,
  byBytes,
  byPorts,
  byUnits,
  call,
  keeping,
  type RegionWriter,
} from "../contract/access.ts";
import { fromOutside, paletteWriter, psgWriter, readNote, vramWriter } from "../genesis/chip-writes.ts";

const SET_REGISTER = 0x80;
const GAME_GEAR = 0x40;
const [RAM, SEGA_MAPPER] = [0xc000, 0xfffc];
const LAST_GAME_GEAR_PORT = 6;
/** The control ports, by their offsets in the region "io". */
const CONTROL_PORTS: Record<number, number> = { 14: 0x3e, 15: 0x3f };

export const isGameGear = ({ heap }: Core) => heap.u8(statics.system_hw) === GAME_GEAR;

const writePort = byBytes((target, address, value) => {
  const { core } = target;
  const handler = core.heap.u32(address >= IO_SPACE ? statics.z80_writeport : statics.z80_writemem);
  fromOutside(target, () => call(core, handler, address % IO_SPACE, value));
});

const vdp = byUnits(1, (target, register, value) => {
  const { core } = target;
  // The game may be between the two bytes of a command, whose state runs from `addr` to `pending`.
  keeping(core, [[statics.addr, statics.pending + 1 - statics.addr]], () => {
    core.heap.bytes[statics.pending] = 0;
    for (const byte of [value, SET_REGISTER | register])
      fromOutside(target, () => call(core, Slot.vdp_sms_ctrl_w, byte));
  });
});

const io: RegionWriter = (target, ...write) =>
  byPorts(writePort, (offset) => {
    const port = offset <= LAST_GAME_GEAR_PORT && isGameGear(target.core) ? offset : CONTROL_PORTS[offset];
    return port === undefined ? undefined : IO_SPACE + port;
  })(target, ...write);

const vram = vramWriter({ hasSpriteCache: false });

export const access: Access = {
  // Mappers other than Sega's have their registers over the ROM.
  isPort: ({ bus }, address) =>
    address < RAM
      ? bus.find(address)?.region.kind === "rom"
      : address >= SEGA_MAPPER && address < IO_SPACE + 0x100,
  writePort,
  writers: {
    vram,
    oam: vram,
    palette: paletteWriter((core) => (isGameGear(core) ? 0xfff : 0x3f), { hasMode5: false }),
    vdp,
    psg: psgWriter(statics.Z80.cycles),
    io,
  },
  readNote,
};
