import type { Bus } from "../../base/memory/bus.ts";
import { type DataPaths, NONE } from "../contract/data-paths.ts";
import { LastLoad, lastSent } from "../shared/data-ports.ts";

const [P1, DMA, BCPD, OCPD] = [0xff00, 0xff46, 0xff69, 0xff6b];
const VRAM_BANK_SIZE = 0x2000;
/** From here up, OAM DMA reads work RAM again. */
const ECHO = 0xe000;

const isColour = (bus: Bus) => bus.region("vram").bytes.length > VRAM_BANK_SIZE;

export const dataPaths: DataPaths = {
  dataPorts: [P1, BCPD, OCPD],
  controllerPorts: [P1],
  narrowRegions: [],
  connect(wires) {
    const io = wires.bus.region("io").bytes;
    const load = new LastLoad(wires);
    return {
      // Only the Game Boy Color has HDMA, whose address the core keeps to itself.
      ...(isColour(wires.bus) && { loaded: (pointer, size) => void load.hear(pointer, size) }),
      sourceOf(store) {
        const { master, region, offset } = store;
        if (!master) return lastSent(store);
        if (master.name === "HDMA") return load.byte();
        const address = ((io[DMA - P1] as number) << 8) + offset;
        return region.name === "oam" ? wires.atAddress(address >= ECHO ? address - 0x2000 : address) : NONE;
      },
    };
  },
  entries: {
    sprite: (offset) => [[offset, 4]],
    map: (offset, _, bus) => (isColour(bus) ? [0, VRAM_BANK_SIZE] : [0]).map((bank) => [bank + offset, 1]),
    colour: (offset, index, bus) => (isColour(bus) ? [offset + 2 * index, 2] : [offset, 1]),
    backdrop: () => undefined,
  },
};
