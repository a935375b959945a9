import { viewOf } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import { fields } from "../../cores/handy/layout.json";
import { type DataPaths, IMPLIED, NONE } from "../contract/data-paths.ts";
import { BS93_HEADER_SIZE, isBs93, loadAddress } from "./formats.ts";
import { partOf } from "./memory.ts";

const { CCart, CSystem } = fields;
const [JOYSTICK, SWITCHES, RCART0, RCART1] = [0xfcb0, 0xfcb1, 0xfcb2, 0xfcb3];
const [GREEN, BLUERED] = [0xfda0, 0xfdb0];
const Maths = { FIRST: 0xfc52, LAST: 0xfc6f, MULTIPLY: 0xfc55, DIVIDE: 0xfc63 } as const;
const OPERANDS = {
  product: [0xfc52, 0xfc53, 0xfc54, 0xfc55],
  quotient: [0xfc56, 0xfc57, 0xfc60, 0xfc61, 0xfc62, 0xfc63],
};
/** Suzy reads a sprite's data from TMPADR, three bytes at a time, into a register that may still hold one more. */
const [READ_AHEAD, SPRDLINE] = [4, 0x12];
/** The address of the control block that Suzy is reading is here in the region "sprite". */
const SCBADR = 4;
/** Where the pens are in a sprite's control block, by how many of its sizes SPRCTL1 has Suzy reload. */
const PENS_AT = [11, 15, 17, 19];
const WORD_REGIONS = ["display", "suzy", "sprite"];
const WIDTH = 160;

export const dataPaths: DataPaths = {
  // Only MAPCTL changes the map.
  dataPorts: Array.from({ length: 0x200 }, (_, at) => 0xfc00 + at),
  controllerPorts: [JOYSTICK, SWITCHES],
  narrowRegions: [],
  connect(wires) {
    const { core, bus } = wires;
    const { heap } = core;
    const [ram, suzy] = [bus.region("ram"), viewOf(bus.region("suzy").bytes)];
    const operands = new Map(
      [...OPERANDS.product, ...OPERANDS.quotient].map((port) => [port, wires.latch()]),
    );
    const result = wires.latch();
    let lastPort = 0;

    function fromCartridge(bank: number) {
      const field = (offset: number) => heap.u32(partOf(core, CSystem.mCart) + offset);
      // A cartridge that AUDIN switches has two more banks, which the file's chips do not list.
      if (heap.u8(partOf(core, CSystem.mCart) + CCart.mAudinFlag)) return undefined;
      const [shift, mask] = [field(CCart.mShiftCount0 + 8 * bank), field(CCart.mCountMask0 + 8 * bank)];
      const offset = (field(CCart.mShifter) << shift) + (field(CCart.mCounter) & mask);
      return wires.atPointer(field(CCart.mCartBank0 + 4 * bank) + offset) || undefined;
    }

    function fromSprite() {
      const [next, line] = [suzy.getUint16(0, true), suzy.getUint16(SPRDLINE, true)];
      let from = NONE;
      for (let at = Math.max(line + 1, next - READ_AHEAD); at < next; at++)
        from = wires.computed(wires.inRegion(ram, at), from);
      return from;
    }

    function fromControlBlock(pen: number) {
      const block = viewOf(bus.region("sprite").bytes).getUint16(SCBADR, true);
      const depth = ((ram.bytes[(block + 1) & 0xffff] as number) >> 4) & 3;
      const offset = (block + (PENS_AT[depth] as number) + (pen >> 1)) & 0xffff;
      return wires.computed(wires.inRegion(ram, offset));
    }

    return {
      written(port, from) {
        lastPort = port;
        const operand = operands.get(port);
        if (operand) wires.copy(operand, from);
        if (port !== Maths.MULTIPLY && port !== Maths.DIVIDE) return;
        const ports = port === Maths.MULTIPLY ? OPERANDS.product : OPERANDS.quotient;
        wires.copy(
          result,
          ports.reduce((all, one) => wires.computed(operands.get(one) ?? NONE, all), NONE),
        );
      },
      read(port) {
        if (port === RCART0 || port === RCART1) return fromCartridge(port - RCART0);
        return port >= Maths.FIRST && port <= Maths.LAST ? result : undefined;
      },
      sourceOf({ region, offset, master, sent }) {
        if (region.name === "pens") return fromControlBlock(offset);
        if (master) return fromSprite();
        if (WORD_REGIONS.includes(region.name)) {
          if (offset % 2 === lastPort % 2) return sent;
          // A write to the low byte of one of Suzy's words clears the high byte.
          return offset % 2 === 1 && region.name !== "display" ? IMPLIED : wires.inRegion(region, offset);
        }
        if (region.name !== "palette") return NONE;
        // The core keeps a colour as $0BRG.
        const [own, isGreen] = [wires.inRegion(region, offset), lastPort >= GREEN && lastPort < BLUERED];
        if (offset % 4 === 0) return wires.merged(own, isGreen ? 0xf0 : 0x0f, sent);
        return offset % 4 === 1 && !isGreen ? wires.computed(sent) : own;
      },
    };
  },
  loadedFrom(_, rom, { region, offset }) {
    const inFile = offset - loadAddress(rom) + BS93_HEADER_SIZE;
    return isBs93(rom) && region === "ram" && inFile >= 0 && inFile < rom.length ? inFile : undefined;
  },
  hasFrameBuffer: true,
  pixel({ bus, x, y, width }) {
    if (width !== WIDTH)
      throw new CallError(
        'This picture is turned. Load the game with core option handy_rot "None" to ask about a pixel.',
      );
    const screen = viewOf(bus.region("display").bytes).getUint16(0, true) & ~3;
    const offset = (screen + (y * WIDTH + x - (x % 2)) / 2) & 0xffff;
    const index = ((bus.region("ram").bytes[offset] as number) >> (x % 2 ? 0 : 4)) & 15;
    return {
      drawn: { layer: "screen", colourIndex: index },
      parts: [
        { part: "bitmap", region: "ram", offset, length: 1 },
        { part: "colour", region: "palette", offset: 4 * index, length: 2 },
      ],
    };
  },
};
