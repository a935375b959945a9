/** Reports accesses that would crash a console. The core lets them pass, which emulator-only homebrew relies on. */

import { dollars } from "../../base/hex.ts";
import { GenesisTap } from "../../cores/genesis-plus-gx/index.ts";
import { sizes, statics } from "../../cores/genesis-plus-gx/layout.json";
import { QUIRK_STATE } from "../../cores/libretro/api.ts";
import type { Heap } from "../../cores/libretro/heap.ts";
import { decode68000 } from "../../formats/instructions/68000.ts";
import { LONGEST_INSTRUCTION } from "../../formats/instructions/instruction.ts";
import type { BootedCore, Caveat, Hooks } from "../contract/quirks.ts";
import { ADDRESS_MASK } from "./memory.ts";

/** The first crash is kept as three 32-bit words. `TAP` is the tap's number plus one, or 0 if there was no crash. */
const First = { TAP: QUIRK_STATE, PC: QUIRK_STATE + 4, ADDRESS: QUIRK_STATE + 8 } as const;
const MOST_A_FRAME = 4;

/** Translates an address as the core does to fetch code, which never goes through a handler. */
function pointerTo(heap: Heap, address: number): number {
  return (
    heap.u32(statics.m68k.memory_map + ((address >> 16) & 0xff) * sizes.cpu_memory_map) + (address & 0xffff)
  );
}

/** Searches backwards for the opcode, since the PC has already moved past it and some of its operands. */
function startOfInstruction(heap: Heap): number {
  const pc = heap.u32(statics.m68k.pc);
  for (let back = 2; back <= LONGEST_INSTRUCTION; back += 2) {
    const word = heap.view.getUint16(pointerTo(heap, pc - back), true);
    if (word === heap.u32(statics.m68k.ir)) return (pc - back) & ADDRESS_MASK;
  }
  return pc & ADDRESS_MASK;
}

function instructionAt({ core: { heap }, rom }: BootedCore, pc: number): Required<Caveat>["instruction"] {
  const bytes = Uint8Array.from({ length: LONGEST_INSTRUCTION }, (_, at) =>
    heap.u8(pointerTo(heap, pc + at) ^ 1),
  );
  const offset = pointerTo(heap, pc) - statics.cart.rom;
  const romOffset = offset >= 0 && offset < rom.length ? offset : undefined;
  return { pc, romOffset, text: decode68000(bytes, pc, {}).text };
}

function describe(booted: BootedCore, tap: number, pc: number, address: number): Caveat {
  const { heap } = booted.core;
  const isLenient =
    tap === GenesisTap.Z80_LOCKUP || tap === GenesisTap.LOCKUP
      ? heap.u8(statics.config.force_dtack) !== 0
      : heap.u32(statics.m68k.aerr_enabled) === 0;
  const ending = isLenient ? " The core has let it pass." : "";
  if (tap === GenesisTap.Z80_LOCKUP) {
    const message = `The Z80, near ${dollars(pc, 4)}, reached an address that never answers, such as its own bus through the bank window. That freezes a console.`;
    return { kind: "z80Lockup", nature: "crash", message: message + ending };
  }
  const instruction = instructionAt(booted, pc);
  const culprit = `"${instruction.text}" at ${dollars(pc, 6)}`;
  if (tap === GenesisTap.LOCKUP) {
    const message = `${culprit} reached an address that never answers, such as $800000-$9FFFFF or a gap among the ports. That freezes a console.`;
    return { kind: "lockup", nature: "crash", message: message + ending, instruction };
  }
  const message = `${culprit} accessed a word or long at the odd address ${dollars(address, 6)}. On a console that is an address error, which crashes a game.`;
  return { kind: "addressError", nature: "crash", message: message + ending, instruction, address };
}

export function watchCrashes(booted: BootedCore) {
  const { heap } = booted.core;
  /** A loop can fault thousands of times a frame, so each address is described only once. */
  const heard = new Set<number>();
  return {
    beforeFrame: () => void heard.clear(),
    tapped(tap, fullAddress) {
      const key = tap === GenesisTap.Z80_LOCKUP ? -1 : heap.u32(statics.m68k.pc);
      if (heard.size >= MOST_A_FRAME || heard.has(key)) return;
      heard.add(key);
      const pc = key < 0 ? heap.view.getUint16(statics.Z80.pc, true) : startOfInstruction(heap);
      const address = fullAddress & ADDRESS_MASK;
      booted.tell(describe(booted, tap, pc, address));
      if (heap.u32(First.TAP) !== 0) return;
      heap.setU32(First.TAP, tap + 1);
      heap.setU32(First.PC, pc);
      heap.setU32(First.ADDRESS, address);
    },
    afterReset: () => heap.setU32(First.TAP, 0),
    pastCrash() {
      const tap = heap.u32(First.TAP) - 1;
      return tap < 0 ? undefined : describe(booted, tap, heap.u32(First.PC), heap.u32(First.ADDRESS));
    },
  } satisfies Hooks;
}
