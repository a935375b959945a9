import { statics } from "../../cores/snes9x/layout.json";
import { type DataPaths, NONE } from "../contract/data-paths.ts";
import { LastLoad, WordLatch } from "../shared/data-ports.ts";

const [OAMDATA, VMDATAL, VMDATAH, CGDATA, WMDATA] = [0x2104, 0x2118, 0x2119, 0x2122, 0x2180];
const [M7A, M7B, MPYL, MPYH] = [0x211b, 0x211c, 0x2134, 0x2136];
const [WRMPYA, WRMPYB, WRDIVL, WRDIVB, RDDIVL, RDMPYH] = [0x4202, 0x4203, 0x4204, 0x4206, 0x4214, 0x4217];
const [VMAIN, VMADDL, VMADDH, RDVRAML, RDVRAMH] = [0x2115, 0x2116, 0x2117, 0x2139, 0x213a];
const Vmain = { REMAPS: 0x0c, STEPS_AT_HIGH: 0x80 } as const;
const OAM_HIGH_TABLE = 512;

export const dataPaths: DataPaths = {
  dataPorts: [OAMDATA, VMDATAL, VMDATAH, CGDATA, WMDATA, 0x2140, 0x2141, 0x2142, 0x2143],
  controllerPorts: [0x4016, 0x4017, ...Array.from({ length: 8 }, (_, at) => 0x4218 + at)],
  narrowRegions: ["palette"],
  connect(wires) {
    const load = new LastLoad(wires);
    /** The core's DMA may bypass the ports, and then its last two loads are what it stores. */
    const direct = { earlier: NONE, later: NONE, isLatest: false };
    const latches: Record<string, WordLatch> = { oam: new WordLatch(wires), palette: new WordLatch(wires) };
    const [matrixA, matrixB] = [new WordLatch(wires), wires.latch()];
    const operands = Array.from({ length: WRDIVB - WRMPYA + 1 }, () => wires.latch());
    const [factor, , low, high] = operands as [number, number, number, number];
    const result = wires.latch();
    const compared = ["oam", "palette", "vram"].map((name) => wires.bus.region(name).bytes);
    let wramByte = NONE;
    const [vram, ppu] = [wires.bus.region("vram"), wires.bus.region("ppu").bytes];
    const prefetched = [wires.latch(), wires.latch()];
    const vramAddress = () => wires.core.heap.view.getUint16(statics.PPU.VMA.Address, true);
    const control = () => ppu[VMAIN & 0xff] as number;
    const prefetch = (word: number) => {
      for (const [at, latch] of prefetched.entries())
        wires.copy(latch, control() & Vmain.REMAPS ? NONE : wires.inRegion(vram, (2 * word + at) & 0xffff));
    };
    return {
      loaded(pointer, size) {
        const isVideo = compared.some(
          ({ byteOffset, length }) => pointer >= byteOffset && pointer < byteOffset + length,
        );
        if (isVideo || !load.hear(pointer, size)) return;
        direct.earlier = direct.later;
        direct.later = load.byte();
        direct.isLatest = true;
      },
      written(port, sent, value) {
        const from = sent === NONE ? load.byte() : sent;
        direct.isLatest = false;
        wramByte = port === WMDATA ? from : NONE;
        if (port === OAMDATA || port === CGDATA) latches[port === OAMDATA ? "oam" : "palette"]?.take(from);
        else if (port === VMADDL) prefetch((vramAddress() & 0xff00) | value);
        else if (port === VMADDH) prefetch((vramAddress() & 0xff) | (value << 8));
        else if (port === M7A) matrixA.take(from);
        else if (port === M7B) wires.copy(matrixB, from);
        else if (port === WRMPYB) wires.copy(result, wires.computed(factor, from));
        else if (port === WRDIVB) wires.copy(result, wires.computed(wires.computed(low, high), from));
        else if (port >= WRMPYA && port <= WRDIVL + 1) wires.copy(operands[port - WRMPYA] as number, from);
      },
      read(port) {
        if (port === RDVRAML || port === RDVRAMH) {
          const byte = wires.held(prefetched[port - RDVRAML] as number);
          if ((port === RDVRAMH) === ((control() & Vmain.STEPS_AT_HIGH) !== 0)) prefetch(vramAddress());
          return byte;
        }
        if (port >= RDDIVL && port <= RDMPYH) return result;
        if (port < MPYL || port > MPYH) return undefined;
        return wires.computed(wires.computed(matrixA.earlier, matrixA.later), matrixB);
      },
      sourceOf({ region, offset, master, sent }) {
        const latch = offset < OAM_HIGH_TABLE ? latches[region.name] : undefined;
        if (latch && master && direct.isLatest) return offset % 2 === 0 ? direct.earlier : direct.later;
        if (latch) return latch.at(offset);
        if (master) return load.byte();
        if (region.kind !== "ram") return sent;
        const from = wramByte;
        wramByte = NONE;
        return from;
      },
    };
  },
  entries: {
    sprite: (offset) => [
      [offset, 4],
      [OAM_HIGH_TABLE + (offset >> 4), 1],
    ],
    map: (offset, layer) => [[offset, layer.matrix ? 1 : 2]],
    colour: (offset, index) => [offset + 2 * index, 2],
    backdrop: () => 0,
  },
};
