import { type DataPaths, NONE } from "../contract/data-paths.ts";
import { lastSent } from "../shared/data-ports.ts";
import { pixelOf } from "./pixel.ts";
import { offsetOfLoaded, type Program, programsIn } from "./program-bytes.ts";

const [CIA1_PRA, CIA1_PRB] = [0xdc00, 0xdc01];
/** The KERNAL's `LOAD` stores each byte from the drive with the instruction at this offset of its ROM. */
const STORES_LOADED_BYTE = 0x151c;

export const dataPaths: DataPaths = {
  // These are the VIC-II's and the SID's.
  dataPorts: Array.from({ length: 0x800 }, (_, at) => 0xd000 + at),
  controllerPorts: [CIA1_PRA, CIA1_PRB],
  narrowRegions: ["colour"],
  pixel: pixelOf,
  connect(wires) {
    const { bus } = wires;
    const [rom, ram] = [bus.region("rom"), bus.region("ram")];
    const loader = wires.inRegion(bus.region("kernal"), STORES_LOADED_BYTE);
    let programs: Program[] | undefined;
    const loaded = (address: number) => {
      programs ??= programsIn(rom.bytes);
      const offset = offsetOfLoaded(programs, rom.bytes, ram.bytes, address);
      return offset === undefined ? NONE : wires.inRegion(rom, offset);
    };
    return {
      // The drive has a CPU of its own, so what it sends is known by where it goes.
      arrives: (instruction, address) => (instruction === loader ? loaded(address) : NONE),
      sourceOf: (store) => (store.master ? loaded(store.offset) : lastSent(store)),
    };
  },
};
