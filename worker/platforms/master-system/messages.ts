/** A Master System or Game Gear game prints on the SDSC debug console, or with `ld d,d` as GBDK does. */

import type { Bus } from "../../base/memory/bus.ts";
import { locals } from "../../cores/genesis-plus-gx/code.json";
import { statics } from "../../cores/genesis-plus-gx/layout.json";
import { Print } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import type { MessageChannels } from "../contract/messages.ts";
import { segaStopwatch } from "../genesis/sega-stopwatch.ts";
import { flagNames, printMarked, type Speaker, withHalves } from "../shared/marked-message.ts";
import { type Stopwatch, stoppedAtTap } from "../shared/message-text.ts";
import { isGameGear } from "./access.ts";
import { clock } from "./clock.ts";
import { instrumentation } from "./instrumentation.ts";
import { type SdscSources, writeSdsc } from "./sdsc.ts";

/** The console's other port moves its cursor and sets its colours, which a list of lines has no use for. */
const SDSC_DATA = 0xfd;
const Flag = { ZERO: 0x40, CARRY: 0x01 } as const;
const MASTER_CYCLES_A_CYCLE = 15;
const BANK_SIZE = 0x4000;

const pcOf = ({ heap }: Core) => heap.view.getUint16(statics.Z80.pc, true);

function registersOf(core: Core): Speaker["registers"] {
  const cpu = stoppedAtTap(core, { [locals.z80_run.pc]: pcOf(core) });
  const read = (name: string) => instrumentation.registers[name]?.read(cpu) ?? 0;
  const pairs = "bc de hl ix iy sp pc af2 bc2 de2 hl2".split(" ").map((name) => [name, read(name)]);
  return {
    ...withHalves({ af: (read("a") << 8) | read("f"), ...Object.fromEntries(pairs) }),
    i: [read("i"), 2],
    r: [read("r"), 2],
    ime: [read("iff1"), 1],
  };
}

function sdscSources(core: Core): SdscSources {
  return {
    register(name) {
      const register = registersOf(core)[name];
      return register && [register[0], 4 * register[1]];
    },
    vdpRegister: (number) => core.heap.u8(statics.reg + number),
    colourBits: isGameGear(core) ? 16 : 8,
  };
}

function speakerOf(core: Core, bus: Bus, stopwatch: Stopwatch): Omit<Speaker, "bus" | "next"> {
  const registers = registersOf(core);
  const [flags = 0] = registers.f ?? [];
  const now = core.heap.u32(statics.Z80.cycles);
  const bankIn = (slot: number) => () => {
    const found = bus.find((slot + 1) * BANK_SIZE - 1);
    return found && Math.floor(found.offset / BANK_SIZE);
  };
  return {
    registers: { ...registers, pc: [pcOf(core) - 1, 4] },
    variables: {
      ...flagNames(flags & Flag.ZERO, flags & Flag.CARRY),
      scanline: () => clock.followBeam(core.heap.view)(core.heap.view, now)?.scanline,
      bank0: bankIn(0),
      bank1: bankIn(1),
      bank2: bankIn(2),
      // GBDK switches the second slot.
      rombank: bankIn(1),
      lastclks() {
        const lap = stopwatch.read(now);
        return lap && Math.round(lap / MASTER_CYCLES_A_CYCLE);
      },
    },
    zeroClocks: () => stopwatch.start(now),
  };
}

export const messages: MessageChannels = (printer) => {
  const { core } = printer;
  const { stopwatch, beforeFrame } = segaStopwatch(printer);
  return {
    beforeFrame,
    printed(kind, port, value) {
      if (kind === Print.MARKER) printMarked(printer, pcOf(core), (bus) => speakerOf(core, bus, stopwatch));
      else if (kind === Print.PORT && port === SDSC_DATA) writeSdsc(printer, sdscSources(core), value & 0xff);
    },
  };
};
