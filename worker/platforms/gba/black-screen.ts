import { dollars } from "../../base/hex.ts";
import type { Visit } from "../contract/black-screen.ts";
import { type BlackScreen, type Evidence, type PossibleCauses, when } from "../contract/black-screen.ts";
import { bit, bits } from "../shared/scene-parts.ts";
import { damageOf } from "./damage.ts";
import { Register } from "./video-state.ts";

const [FORCED_BLANK, BG2, SPRITES] = [7, 10, 12];
const [FIRST_BITMAP_MODE, LAST_MODE] = [3, 5];
const [LAYERS_IN_TWO_WINDOWS, BRIGHTEN, FULL_FADE] = [0x1f1f, 2, 16];
const [VBLANK, VBLANK_RAISES] = [0, 3];
const [HANDLER, ENTRY] = [0x7ffc, 0x08000000];
const [UNDEFINED_VECTOR, IRQ_VECTOR, UNDEFINED_MODE] = [0x04, 0x18, 0x1b];
const [BIOS_SIZE, EWRAM] = [0x4000, 0x02000000];
/** Writes to ROM below this address may be meant for a cartridge's clock or sensor. */
const GPIO_END = ENTRY + 0xca;
const [STORE, LOAD] = [/^(str|stm|push)/, /^ldr/];
/** A store whose address is a register, with or without a constant. */
const PLAIN_STORE = /^str[bh]? \w+, \[(\w+)(?:, #(-?\w+))?\]/;

/** Returns the address that an instruction stored to when it first ran. */
function storedAt({ instruction, registers }: Visit): number | undefined {
  const [, base = "", offset = "0"] = PLAIN_STORE.exec(instruction.text) ?? [];
  const distance = offset.startsWith("-") ? -Number(offset.slice(1)) : Number(offset);
  return registers[base] === undefined ? undefined : (registers[base] + distance) >>> 0;
}

/** Early emulators let a program write to ROM, so some were linked with their variables there. */
function lostStores({ visits, bus }: Evidence): PossibleCauses {
  const romEnd = ENTRY + bus.region("rom").bytes.length;
  for (const visit of visits.values()) {
    const address = storedAt(visit) ?? EWRAM;
    const isInRom = address >= GPIO_END && address < romEnd;
    if (!isInRom && (address < BIOS_SIZE || address >= EWRAM)) continue;
    const seen = `At ${dollars(visit.instruction.pc, 8)} "${visit.instruction.text}" writes to ${dollars(address, 8)}, ${isInRom ? "which is ROM" : "where there is no memory"}, so the value is lost.`;
    const fix = "Link the variables into IWRAM, from $03000000, or into EWRAM, from $02000000.";
    return [{ cause: "memoryMap", seen, fix }];
  }
  return [];
}

/** A loop that stores is doing work, and one with no loads and no handler is the end of the program. */
function mayAwaitInterrupt({ visits, reads }: Evidence, hasHandler: boolean): boolean {
  const own = [...visits.values()].map(({ instruction }) => instruction).filter(({ pc }) => pc >= BIOS_SIZE);
  const has = (kind: RegExp) => own.some(({ text }) => kind.test(text));
  return reads.size === 0 && !has(STORE) && (own.length === 0 || hasHandler || has(LOAD));
}

export const blackScreen: BlackScreen = {
  settings({ word }) {
    const [control, blend] = [word("io", Register.DISPCNT), word("io", Register.BLDCNT)];
    const [mode, layers] = [bits(control, 0, 3), bits(control, 8, 5)];
    const seen = `DISPCNT ($04000000) is ${dollars(control, 4)}`;
    const isBitmap = mode >= FIRST_BITMAP_MODE && mode <= LAST_MODE;
    return [
      when(
        bit(control, FORCED_BLANK),
        "renderingOff",
        `${seen}, which forces a white screen.`,
        "Clear its bit 7.",
      ),
      when(
        mode > LAST_MODE,
        "videoSetup",
        `${seen}, and there is no mode ${mode}.`,
        "Choose mode 0 to 5 in bits 0 to 2.",
      ),
      when(
        isBitmap ? !bit(control, BG2) && !bit(control, SPRITES) : layers === 0,
        "layersOff",
        `${seen}, which enables no layer of mode ${mode}.`,
        "Set bits 8 to 11 for the backgrounds and bit 12 for sprites. A bitmap needs bit 10: $0403 is mode 3.",
      ),
      when(
        bits(control, 13, 3) !== 0 &&
          !((word("io", Register.WININ) | word("io", Register.WINOUT)) & LAYERS_IN_TWO_WINDOWS),
        "videoSetup",
        `${seen}, which turns a window on, but WININ and WINOUT let no layer through.`,
        "Clear bits 13 to 15, or name the layers in WININ ($04000048) and WINOUT ($0400004A).",
      ),
      when(
        bits(blend, 6, 2) >= BRIGHTEN &&
          layers !== 0 &&
          (blend & layers) === layers &&
          bits(word("io", Register.BLDY), 0, 5) >= FULL_FADE,
        "fadedOut",
        `BLDCNT is ${dollars(blend, 4)} and BLDY is at its most, which fades every layer right out.`,
        "Write 0 to BLDY ($04000054) or BLDCNT ($04000050).",
      ),
    ];
  },
  contents: lostStores,
  crash({ visits }) {
    const { lr = 0, cpsr = 0 } = visits.get(UNDEFINED_VECTOR)?.registers ?? {};
    return when(
      bits(cpsr, 0, 5) === UNDEFINED_MODE,
      "crashed",
      `The CPU met an undefined instruction, just before ${dollars(lr, 8)}.`,
      "Look for a jump into data, or a BX whose bit 0 does not say whether the code is Thumb. If neither is there, the file may be damaged.",
    );
  },
  crashCauses: ({ bus }) =>
    damageOf(bus.region("rom").bytes).map((seen) => ({
      cause: "damagedRom",
      seen,
      fix: "Get another copy of the ROM, or build it again with its first 192 bytes left for the header.",
    })),
  waits(evidence) {
    const { word } = evidence;
    const handler = evidence.bus.region("iwram").bytes.subarray(HANDLER, HANDLER + 4);
    const hasHandler = handler.some((byte) => byte !== 0);
    const missing = [
      !bit(word("io", Register.DISPSTAT), VBLANK_RAISES) && "bit 3 of DISPSTAT ($04000004)",
      !bit(word("io", Register.IE), VBLANK) && "bit 0 of IE ($04000200)",
      !bit(word("io", Register.IME), 0) && "IME ($04000208)",
      !hasHandler && "a handler's address at $03007FFC",
    ].filter(Boolean);
    return [
      when(
        missing.length > 0 && mayAwaitInterrupt(evidence, hasHandler),
        "interruptsOff",
        `The vblank interrupt lacks ${missing.join(", ")}.`,
        "Set those before waiting. For VBlankIntrWait the handler must write the bit to both IF and $03007FF8.",
      ),
    ];
  },
  stackUse: /^(push|pop)|\[sp|sp!/,
  entry: () => ENTRY,
  interrupt: {
    handlers: () => [IRQ_VECTOR],
    fix: "The handler must acknowledge each interrupt, by writing its bit to IF ($04000202).",
  },
  fixes: {
    layers: "Set bits 8 to 11 of DISPCNT for the backgrounds that its mode has.",
    palette: "Write BGR555 colours from $05000000, and for sprites from $05000200, 16 or 32 bits at a time.",
    tiles: "Copy the tiles, 16 or 32 bits at a time, to the block of 16 KB that bits 2 and 3 of BGxCNT name.",
    map: "Write the map to the block of 2 KB that bits 8 to 12 of BGxCNT name, clear of the tiles.",
  },
};
