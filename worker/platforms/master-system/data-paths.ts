import { statics } from "../../cores/genesis-plus-gx/layout.json";
import { IO_SPACE } from "../../formats/instructions/instruction.ts";
import { type DataPaths, IMPLIED } from "../contract/data-paths.ts";
import { lastSent, WordLatch } from "../shared/data-ports.ts";
import { isGameGear } from "./access.ts";

const [VDP_DATA, VDP_CONTROL, PSG] = [IO_SPACE + 0xbe, IO_SPACE + 0xbf, IO_SPACE + 0x7f];
const BACKDROP_REGISTER = 7;

export const dataPaths: DataPaths = {
  dataPorts: [VDP_DATA, VDP_CONTROL, PSG],
  controllerPorts: [0x00, 0xdc, 0xdd].map((port) => IO_SPACE + port),
  narrowRegions: ["palette"],
  connect(wires) {
    const { core, bus } = wires;
    const colour = isGameGear(core) ? new WordLatch(wires) : undefined;
    const vram = bus.region("vram");
    return {
      written: (port, from) => port === VDP_DATA && colour?.take(from),
      // The VDP has fetched the byte already, and has moved on.
      read: (port) =>
        port === VDP_DATA
          ? wires.inRegion(vram, (core.heap.view.getUint16(statics.addr, true) - 1) & (vram.bytes.length - 1))
          : undefined,
      sourceOf(store) {
        if (store.region.name !== "palette") return lastSent(store);
        return colour?.at(store.offset) ?? (store.offset % 2 === 0 ? store.sent : IMPLIED);
      },
    };
  },
  entries: {
    sprite: (index) => [
      [index, 1],
      [128 + 2 * index, 2],
    ],
    map: (offset) => [[offset, 2]],
    colour: (offset, index) => [offset + 2 * index, 2],
    backdrop: (bus) => 16 + ((bus.region("vdp").bytes[BACKDROP_REGISTER] as number) & 15),
  },
};
