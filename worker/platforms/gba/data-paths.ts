import { type DataPaths, IMPLIED, NONE } from "../contract/data-paths.ts";
import { LastLoad } from "../shared/data-ports.ts";
import { UNPACKERS } from "./bios-unpacking.ts";
import { boardField } from "./board.ts";
import { IO } from "./memory.ts";

const KEYINPUT = IO + 0x130;
const REGISTER_RAM_RESET = 1;
/** The registers that Div, DivArm, Sqrt, ArcTan and ArcTan2 set. */
const RESULTS: Record<number, number[]> = { 6: [0, 1, 3], 7: [0, 1, 3], 8: [0], 9: [0], 10: [0] };

export const dataPaths: DataPaths = {
  // No register switches a bank.
  dataPorts: Array.from({ length: 0x400 }, (_, at) => IO + at),
  controllerPorts: [KEYINPUT, KEYINPUT + 1],
  narrowRegions: [],
  connect(wires) {
    const load = new LastLoad(wires);
    let isClearing = false;
    return {
      loaded: (pointer, size) => void load.hear(pointer, size),
      called(number, register) {
        const [source, target, settings] = [register(0), register(1), register(2)];
        const byteAt = (address: number) => wires.valueOf(wires.atAddress(address)) ?? 0;
        const unpacking = UNPACKERS[number]?.({
          data: (at) => byteAt(source + at),
          setting: (at) => byteAt(settings + at),
        });
        for (const [at, offsets] of unpacking?.sources.entries() ?? []) {
          const cells = offsets.map((offset) => wires.atAddress(source + offset));
          wires.unpacks(target + at, cells, unpacking?.isUnchanged ?? false, wires.atAddress(source));
        }
        isClearing = number === REGISTER_RAM_RESET;
        return RESULTS[number] ?? [];
      },
      sourceOf({ region, master, lane, sent }) {
        if (master?.name === "DMA") return load.byte(lane);
        if (master && isClearing) return IMPLIED;
        // A byte that is stored to video memory fills both halves of its halfword.
        return region.kind === "ram" ? NONE : sent;
      },
    };
  },
  // A multiboot program is copied to EWRAM, and then there is no cartridge.
  loadedFrom: (core, rom, { region, offset }) =>
    region === "ewram" && offset < rom.length && core.heap.u32(boardField(core, "rom")) === 0
      ? offset
      : undefined,
  entries: {
    sprite: (offset) => [[offset, 6]],
    map: (offset, layer) => [[offset, layer.matrix ? 1 : 2]],
    colour: (offset, index) => [offset + 2 * index, 2],
    backdrop: () => 0,
  },
};
