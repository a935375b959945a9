/** The registers of the PPU, the CPU and DMA, and the sound unit. */

import { type BusWindow, locateIn, type MemoryMap, type Region } from "../../base/memory/map.ts";
import type { Core } from "../../cores/libretro/core.ts";
import type { Heap } from "../../cores/libretro/heap.ts";
import { sizes, statics } from "../../cores/snes9x/layout.json";
import { registerRegion } from "../shared/regions.ts";

const [PPU, CPU, DMA] = [0x2100, 0x4200, 0x4300];
const CHANNELS = 8;
/** The offsets of $43x1 to $43x9 in Snes9x's `SDMA`. */
const CHANNEL_FIELDS = [6, 8, 9, 10, 12, 13, 14, 16, 17];
/** What the SPC700 has written here is what the 65816 reads at $2140. */
const SPC700_PORTS = 0xf4;

/** Its kind is not "ram", as a game's variables are not here, and its echo buffer would swamp a search. */
function soundRam(heap: Heap): Region {
  return registerRegion("aram", "The sound CPU's RAM", heap.span(heap.u32(statics.smp.apuram), 0x10000));
}

export function spc700Memory({ heap }: Core): MemoryMap {
  const aram = { ...soundRam(heap), address: 0 };
  const locate = locateIn([
    { start: 0x00f0, end: 0x00ff, hidden: "the timers, and the ports to the DSP and the 65816" },
    { start: 0xffc0, end: 0xffff, hidden: "the boot ROM, or the RAM beneath it" },
    { start: 0x0000, end: 0xffff, region: aram },
  ]);
  return { regions: [aram], locate };
}

/** `locate` takes an address within its bank. */
export function chips(heap: Heap): MemoryMap {
  const written = heap.u32(statics.Memory.FillRAM);
  const ppu = registerRegion(
    "ppu",
    "The last byte written to each of $2100-$2133",
    heap.span(written + PPU, 0x34),
    PPU,
  );
  const io = registerRegion(
    "io",
    "$4200-$421F: the last bytes written, products, quotients and pads",
    heap.span(written + CPU, 0x20),
    CPU,
  );
  const dma = registerRegion(
    "dma",
    "22 bytes a channel: to the A bus at 0, indirect 1, fixed 3, down 4, mode 5, B address 6, A address 8, count 12, table 16, lines 19",
    heap.span(statics.DMA, CHANNELS * sizes.SDMA),
  );
  const aram = soundRam(heap);
  const dsp = registerRegion("dsp", "The sound DSP's registers", heap.span(statics.dsp.regs, 0x80));

  const channelWindows = (channel: number): BusWindow[] =>
    CHANNEL_FIELDS.map((field, at) => {
      const address = DMA + channel * 16 + 1 + at;
      return { start: address, end: address, region: dma, offset: channel * sizes.SDMA + field };
    });

  return {
    regions: [ppu, io, dma, aram, dsp],
    locate: locateIn([
      { start: PPU, end: 0x2133, region: ppu },
      { start: 0x2134, end: 0x213f, hidden: "a PPU register whose value is made as it is read" },
      { start: 0x2140, end: 0x217f, region: aram, offset: SPC700_PORTS, size: 4 },
      { start: 0x2180, end: 0x2183, hidden: "the port to work RAM" },
      { start: 0x4016, end: 0x4017, hidden: "a controller's serial port" },
      { start: 0x4211, end: 0x4212, hidden: "a status register whose value is made as it is read" },
      { start: CPU, end: 0x421f, region: io },
      ...Array.from({ length: CHANNELS }, (_, channel) => channelWindows(channel)).flat(),
      {
        start: DMA,
        end: 0x437f,
        hidden: 'a DMA register that the core keeps in pieces, in the region "dma"',
      },
      { start: 0, end: 0xffff, hidden: "a coprocessor's registers, or nothing" },
    ]),
  };
}
