import { fields } from "../../cores/mednafen-pce/layout.json";
import { type DataPaths, NONE } from "../contract/data-paths.ts";
import { vdcOf } from "./memory.ts";

const [VDC_SELECT, VDC_LOW, VDC_HIGH, VCE_LOW, VCE_HIGH, JOYPAD] = [0, 2, 3, 0x404, 0x405, 0x1000];
const VRAM_DATA = 2;
const STEPS = [1, 32, 64, 128];
/** These are offsets in the region "vdc". */
const Word = { MARR: 2, CR: 4, SOUR: 28, DVSSR: 34 } as const;

export const dataPaths: DataPaths = {
  dataPorts: [VDC_SELECT, VDC_LOW, VDC_HIGH, VCE_LOW, VCE_HIGH],
  controllerPorts: [JOYPAD],
  narrowRegions: ["palette"],
  connect(wires) {
    const { core, bus } = wires;
    const [vram, registers] = [bus.region("vram"), bus.region("vdc").bytes];
    const inVram = (word: number, at: number) =>
      wires.inRegion(vram, (core.heap.view.getUint16(registers.byteOffset + word, true) * 2 + at) & 0xffff);
    const step = () => STEPS[((registers[Word.CR + 1] as number) >> 3) & 3] as number;
    const isAtVram = () => core.heap.u8(vdcOf(core) + fields.VDC.select) === VRAM_DATA;
    /** A word waits in the second pair until the VDC has time to store it. */
    const [low, high, waitingLow, waitingHigh] = [wires.latch(), wires.latch(), wires.latch(), wires.latch()];
    let lastPort = 0;
    return {
      written(port, from) {
        lastPort = port;
        if ((port === VDC_LOW || port === VDC_HIGH) && isAtVram())
          wires.copy(port === VDC_LOW ? low : high, from);
      },
      // The VDC has fetched the word already, and MARR has moved on.
      read: (port) =>
        (port === VDC_LOW || port === VDC_HIGH) && isAtVram()
          ? inVram(Word.MARR, port - VDC_LOW - 2 * step())
          : undefined,
      started({ name }) {
        if (name) return;
        wires.copy(waitingLow, low);
        wires.copy(waitingHigh, high);
      },
      sourceOf({ region, offset, master, sent }) {
        if (region.name === "oam") return inVram(Word.DVSSR, offset);
        if (region.name === "vram" && master?.name) return inVram(Word.SOUR, offset % 2);
        if (region.name === "vram") return offset % 2 === 0 ? waitingLow : waitingHigh;
        if (region.name !== "palette") return region.kind === "ram" ? NONE : sent;
        return lastPort === VCE_LOW + (offset % 2) ? sent : wires.inRegion(region, offset);
      },
    };
  },
  entries: {
    sprite: (offset) => [[offset, 8]],
    map: (offset) => [[offset, 2]],
    colour: (offset, index) => [offset + 2 * index, 2],
    backdrop: () => 0,
  },
};
