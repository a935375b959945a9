import type { Span } from "../../base/memory/bus.ts";
import { Slot } from "../../cores/genesis-plus-gx/index.ts";
import { sizes, slots, statics } from "../../cores/genesis-plus-gx/layout.json";
import type { Core } from "../../cores/libretro/core.ts";
import { type Access, byPorts, byUnits, call, type PortWriter } from "../contract/access.ts";
import { fromOutside, paletteWriter, psgWriter, readNote, vramWriter } from "./chip-writes.ts";

const Z80_BUS = 0xa00000;
const IO = 0xa10001;
/** The first and last address of each run of registers. A write between them could lock the console up. */
const PORTS = [
  [0xa04000, 0xa04003],
  [0xa06000, 0xa06001],
  [0xa10002, 0xa1001f],
  [0xa11100, 0xa11101],
  [0xa11200, 0xa11201],
  [0xa13000, 0xa130ff],
  [0xa14000, 0xa14003],
  [0xc00000, 0xc00007],
  [0xc00010, 0xc00017],
] as const;

/** `first` is the address of the handler in the first entry of the core's map. */
function storeAt(core: Core, address: number, first: number, value: number): void {
  call(core, core.heap.u32(first + (address >> 16) * sizes.cpu_memory_map), address, value);
}

/** Writes whole words where it can, as the VDP's ports require. */
const writePort: PortWriter = (target, start, bytes) =>
  fromOutside(target, () => {
    const { core } = target;
    for (let at = 0; at < bytes.length; at++) {
      const [address, byte, next] = [start + at, bytes[at] as number, bytes[at + 1]];
      // The 68000's own handler would drop this write unless it held the Z80's bus.
      if ((address & ~0xffff) === Z80_BUS) call(core, slots.z80_memory_w, address - Z80_BUS, byte);
      else if (address % 2 === 1 || next === undefined) storeAt(core, address, statics.m68k.write8, byte);
      else {
        storeAt(core, address, statics.m68k.write16, (byte << 8) | next);
        at++;
      }
    }
  });

const PACKED_COLOURS =
  "This region packs a colour as BBBGGGRRR, so red is 0007 and blue 01C0. A game gives the VDP 0000BBB0GGG0RRR0, as graphics shows it.";
const packingNote = (span: Span | undefined) =>
  span?.region.name === "palette" ? PACKED_COLOURS : undefined;

const vram = vramWriter({ hasSpriteCache: true });

export const access: Access = {
  isPort: (_, address) => PORTS.some(([first, last]) => address >= first && address <= last),
  writePort,
  writers: {
    vram,
    oam: vram,
    palette: paletteWriter(() => 0x1ff, { hasMode5: true }),
    vdp: byUnits(1, (target, register, value) => {
      const { core } = target;
      fromOutside(target, () =>
        call(core, Slot.vdp_reg_w, register, value, core.heap.u32(statics.m68k.cycles)),
      );
    }),
    psg: psgWriter(statics.m68k.cycles),
    io: byPorts(writePort, (offset) => IO + offset * 2),
  },
  readNote: (span) => packingNote(span) ?? readNote(span),
  writeNote: (_, span) => packingNote(span),
};
