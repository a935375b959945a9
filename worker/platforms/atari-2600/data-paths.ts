import type { DataPaths, PixelPart } from "../contract/data-paths.ts";
import { lastSent } from "../shared/data-ports.ts";

const [PF0, PF1, PF2, SWCHA, SWCHB] = [0x0d, 0x0e, 0x0f, 0x280, 0x282];
/** These are INPT0 to INPT5. */
const INPUTS = [0x38, 0x39, 0x3a, 0x3b, 0x3c, 0x3d];
/** These are offsets in the region "objects". */
const Objects = {
  PLAYFIELD: 4,
  GRP0: 8,
  GRP1: 9,
  ENAM0: 12,
  ENAM1: 13,
  ENABL: 14,
  VDELP0: 21,
  VDELP1: 22,
  VDELBL: 23,
} as const;
/** For each delayed copy, the byte that it is a copy of. */
const DELAYED: Record<number, number> = { 10: Objects.GRP0, 11: Objects.GRP1, 15: Objects.ENABL };
/** For each of the playfield's registers, the bits that it sets in each of the four bytes. */
const PLAYFIELD_BITS: Record<number, number[]> = {
  [PF0]: [0x0f],
  [PF1]: [0xf0, 0x0f],
  [PF2]: [0, 0xf0, 0x0f],
};
/** What has each colour of the region "palette": its name, its shape, and the flag that delays that shape. */
const DRAWN: [layer: string, shape?: number, delay?: number][] = [
  ["backdrop"],
  ["playfield", Objects.PLAYFIELD],
  ["player 0", Objects.GRP0, Objects.VDELP0],
  ["player 1", Objects.GRP1, Objects.VDELP1],
  ["missile 0", Objects.ENAM0],
  ["missile 1", Objects.ENAM1],
  ["ball", Objects.ENABL, Objects.VDELBL],
];

export const dataPaths: DataPaths = {
  // These are the TIA's registers.
  dataPorts: Array.from({ length: 0x2d }, (_, at) => at),
  controllerPorts: [...INPUTS, SWCHA, SWCHB],
  narrowRegions: ["palette"],
  connect(wires) {
    let lastPort = 0;
    return {
      written(port) {
        lastPort = port;
      },
      sourceOf(store) {
        const { region, offset, sent } = store;
        if (region.name !== "objects") return lastSent(store);
        const [copied, bits] = [DELAYED[offset], PLAYFIELD_BITS[lastPort]];
        if (copied !== undefined) return wires.inRegion(region, copied);
        if (!bits || offset >> 2 !== Objects.PLAYFIELD >> 2) return sent;
        const [own, mask] = [wires.inRegion(region, offset), bits[offset - Objects.PLAYFIELD]];
        return mask ? wires.merged(own, ~mask, sent) : own;
      },
    };
  },
  pixel({ bus, firstThatShows }) {
    const objects = bus.region("objects").bytes.slice();
    const colour = firstThatShows("palette", [...DRAWN.keys()]);
    if (colour === undefined) return { drawn: { layer: "blanking" }, parts: [] };
    const [layer, shape, delay] = DRAWN[colour] as (typeof DRAWN)[0];
    const delayed =
      delay && objects[delay] ? Object.keys(DELAYED).find((at) => DELAYED[Number(at)] === shape) : undefined;
    const parts: PixelPart[] = [{ part: "colour", region: "palette", offset: colour, length: 1 }];
    if (shape !== undefined)
      parts.unshift({
        part: "tile",
        region: "objects",
        offset: Number(delayed ?? shape),
        length: shape === Objects.PLAYFIELD ? 3 : 1,
      });
    return { drawn: { layer }, parts };
  },
};
