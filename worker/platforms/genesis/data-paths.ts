import { statics } from "../../cores/genesis-plus-gx/layout.json";
import { type DataPaths, NONE } from "../contract/data-paths.ts";
import { LastLoad, WordLatch } from "../shared/data-ports.ts";

const [VDP_DATA, VDP_CONTROL] = [0xc00000, 0xc00004];
const Register = { BACKDROP: 7, STEP: 15, DMA_KIND: 23 } as const;
const READS_VRAM = 0;
const Dma = { FILL: 2, COPY: 3 } as const;
/** The core packs a colour as BBBGGGRRR, so these bits of its low byte are from the low byte of 0000BBB0GGG0RRR0. */
const RED_AND_GREEN = 0x3f;

export const dataPaths: DataPaths = {
  dataPorts: [VDP_DATA, VDP_DATA + 1, VDP_CONTROL, VDP_CONTROL + 1],
  controllerPorts: [0xa10003, 0xa10005, 0xa10007],
  narrowRegions: ["palette", "vsram"],
  connect(wires) {
    const { heap } = wires.core;
    const load = new LastLoad(wires);
    const data = new WordLatch(wires);
    const vram = wires.bus.region("vram");
    let lastPort = 0;
    return {
      loaded: (pointer, size) => void load.hear(pointer, size),
      written(port, from) {
        if ((port & ~1) !== VDP_DATA) return;
        // A byte that is written alone goes to both halves of the word.
        if (port === VDP_DATA || lastPort !== VDP_DATA) data.take(from);
        data.take(from);
        lastPort = port;
      },
      read(port, nth) {
        if ((port & ~1) !== VDP_DATA || (heap.u8(statics.code) & 0x1f) !== READS_VRAM) return undefined;
        // A long is two words, and both are named before the core has read either.
        const step = heap.u8(statics.reg + Register.STEP) * (nth >> 1);
        return wires.inRegion(vram, ((heap.view.getUint16(statics.addr, true) + step) & 0xfffe) + (port & 1));
      },
      sourceOf({ region, offset, master }) {
        if (region.kind === "ram" || master?.name === "Z80") return NONE;
        const kind = master && heap.u8(statics.reg + Register.DMA_KIND) >> 6;
        const isVram = region.bytes.byteOffset === vram.bytes.byteOffset;
        if (kind === Dma.COPY) return load.byte();
        if (kind === Dma.FILL && isVram) return data.earlier;
        const isSent = kind === undefined || kind === Dma.FILL;
        const [high, low] = isSent ? [data.earlier, data.later] : [load.byte(1), load.byte(0)];
        if (region.name === "palette")
          return offset % 2 === 0
            ? wires.computed(high)
            : wires.merged(wires.computed(low), RED_AND_GREEN, high);
        // At an odd address, the VDP swaps the two bytes.
        const isSwapped = isVram && heap.u8(statics.addr) % 2 === 1;
        return (offset % 2 === 0) !== isSwapped ? high : low;
      },
    };
  },
  entries: {
    sprite: (offset) => [[offset, 8]],
    map: (offset) => [[offset, 2]],
    colour: (offset, index) => [offset + 2 * index, 2],
    backdrop: (bus) => (bus.region("vdp").bytes[Register.BACKDROP] as number) & 0x3f,
  },
};
