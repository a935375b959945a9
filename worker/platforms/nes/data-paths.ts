import { statics } from "../../cores/fceumm/layout.json";
import type { Heap } from "../../cores/libretro/heap.ts";
import { type DataPaths, NONE } from "../contract/data-paths.ts";
import { lastSent } from "../shared/data-ports.ts";

const [OAMDATA, PPUDATA, OAMDMA] = [0x2004, 0x2007, 0x4014];
const [NAMETABLES, PALETTE, PAGE_SIZE, ATTRIBUTES] = [0x2000, 0x3f00, 0x400, 0x3c0];

/** Finds a byte of the PPU's bus, below the palette, in the heap. */
function pointerAt(heap: Heap, address: number): number {
  const page = Math.floor(address / PAGE_SIZE);
  if (address < NAMETABLES) return (heap.u32(statics.VPage + page * 4) + address) >>> 0;
  return heap.u32(statics.vnapage + (page % 4) * 4) + (address % PAGE_SIZE);
}

export const dataPaths: DataPaths = {
  dataPorts: [OAMDATA, 0x2005, 0x2006, PPUDATA],
  controllerPorts: [0x4016, 0x4017],
  narrowRegions: ["palette"],
  redrawnRegions: { palette: PPUDATA },
  connect(wires) {
    const { heap } = wires.core;
    const buffer = wires.latch();
    let dmaAddress = 0;
    let dmaByte = NONE;
    return {
      written(port, from, value) {
        if (port === OAMDMA) dmaAddress = value << 8;
        if (port === OAMDATA && from === NONE) dmaByte = wires.atAddress(dmaAddress++);
      },
      // A read gives what the read before it fetched, except in the palette.
      read(port) {
        if (port !== PPUDATA) return undefined;
        const address = heap.view.getUint16(statics.RefreshAddr, true) & 0x3fff;
        if (address >= PALETTE)
          return wires.inRegion(wires.bus.region("palette"), address % 4 ? address % 32 : 0);
        const output = wires.held(buffer);
        wires.copy(buffer, wires.atPointer(pointerAt(heap, address)));
        return output;
      },
      sourceOf: (store) => (store.master ? dmaByte : lastSent(store)),
    };
  },
  pointerTo({ heap }, { region, offset }) {
    if (region === "chr") return pointerAt(heap, offset);
    return region === "cartridge nametables" ? pointerAt(heap, NAMETABLES + offset) : undefined;
  },
  entries: {
    sprite: (offset) => [[offset, 4]],
    map(offset) {
      const [column, row] = [offset % 32, (offset % PAGE_SIZE) >> 5];
      const attribute = offset - (offset % PAGE_SIZE) + ATTRIBUTES + (row >> 2) * 8 + (column >> 2);
      return [
        [offset, 1],
        [attribute, 1],
      ];
    },
    colour: (offset, index) => [offset + index, 1],
    backdrop: () => 0,
  },
};
