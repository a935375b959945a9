import type { DataPaths } from "../contract/data-paths.ts";
import { NONE } from "../contract/data-paths.ts";
import { lastSent } from "../shared/data-ports.ts";
import { cleanC64 } from "./formats.ts";
import { ADDRESS_SIZE, loadAddress } from "./prg.ts";

const [CIA1_PRA, CIA1_PRB] = [0xdc00, 0xdc01];

export const dataPaths: DataPaths = {
  // These are the VIC-II's and the SID's.
  dataPorts: Array.from({ length: 0x800 }, (_, at) => 0xd000 + at),
  controllerPorts: [CIA1_PRA, CIA1_PRB],
  narrowRegions: ["colour"],
  connect(wires) {
    const rom = wires.bus.region("rom");
    const isPrg = cleanC64(rom.bytes).extension === "prg";
    return {
      sourceOf(store) {
        if (!store.master) return lastSent(store);
        const offset = store.offset - loadAddress(rom.bytes) + ADDRESS_SIZE;
        return isPrg && offset >= ADDRESS_SIZE && offset < rom.bytes.length
          ? wires.inRegion(rom, offset)
          : NONE;
      },
    };
  },
};
