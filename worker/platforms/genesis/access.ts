import type { Span } from "../../base/memory/bus.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { type Access, byPorts, byUnits, call, type PortWriter } from "../contract/access.ts";
import { fromOutside, paletteWriter, psgWriter, readNote, Slot, vramWriter } from "./chip-writes.ts";
import { HeapAddress } from "./heap.ts";

/** An entry of the core's map. */
const Entry = { WRITE_BYTE: 12, WRITE_WORD: 16, SIZE: 20 } as const;
/** The slot of `z80_memory_w`. The 68000's own handler would drop a write unless it holds the Z80's bus. */
const Z80_WRITE = 8462;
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

function storeAt(core: Core, address: number, handler: number, value: number): void {
  call(core, core.heap.u32(HeapAddress.M68K_MAP + (address >> 16) * Entry.SIZE + handler), address, value);
}

/** By words where it can, as the VDP's ports need. */
const writePort: PortWriter = (target, start, bytes) =>
  fromOutside(target, () => {
    const { core } = target;
    for (let at = 0; at < bytes.length; at++) {
      const [address, byte, next] = [start + at, bytes[at] as number, bytes[at + 1]];
      if ((address & ~0xffff) === Z80_BUS) call(core, Z80_WRITE, address - Z80_BUS, byte);
      else if (address % 2 === 1 || next === undefined) storeAt(core, address, Entry.WRITE_BYTE, byte);
      else {
        storeAt(core, address, Entry.WRITE_WORD, (byte << 8) | next);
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
        call(core, Slot.vdp_reg_w, register, value, core.heap.u32(HeapAddress.M68K_CYCLES)),
      );
    }),
    psg: psgWriter(HeapAddress.M68K_CYCLES),
    io: byPorts(writePort, (offset) => IO + offset * 2),
  },
  readNote: (span) => packingNote(span) ?? readNote(span),
  writeNote: (_, span) => packingNote(span),
};
