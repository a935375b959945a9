/** What the consoles' debug messages have in common. */

import type { Bus } from "../../base/memory/bus.ts";
import type { Stopped } from "../../cores/instrumentation/description.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { LONGEST_LINE, type Printer } from "../contract/messages.ts";

/** These two bytes follow the jump over a message, in no$gmb's form and in no$gba's. */
export const MESSAGE_SIGNATURE = 0x6464;

/** Reads 0 where the bus shows no memory, since a game's mistake in a message must not stop it. */
export function byteOn(bus: Bus, address: number): number {
  return bus.find(address) ? bus.readByte(address) : 0;
}

export function wordOn(bus: Bus, address: number): number {
  return byteOn(bus, address) | (byteOn(bus, address + 1) << 8);
}

/** Reads up to a zero byte, or until it has `most` bytes. */
export function stringFrom(byteAt: (offset: number) => number | undefined, most = LONGEST_LINE): string {
  let text = "";
  for (let at = 0; at < Math.min(most, LONGEST_LINE); at++) {
    const byte = byteAt(at);
    if (!byte) break;
    text += String.fromCharCode(byte);
  }
  return text;
}

export function stringOn(bus: Bus, address: number, most?: number): string {
  return stringFrom((offset) => byteOn(bus, address + offset), most);
}

/** Lets the debugger's description of the registers read them at a print tap, which has passed on these locals. */
export function stoppedAtTap({ heap }: Core, locals: Record<number, number>): Stopped {
  const refuse = () => {
    throw new Error("A print tap cannot change the core.");
  };
  const local = (index: number) => locals[index] ?? 0;
  return { heap: heap.view, site: 0, pc: 0, local, setLocal: refuse, callIndirect: refuse };
}

/** Times a game's code by a core's count of cycles. */
export class Stopwatch {
  /** The count starts again from 0 when it reaches `period`. */
  constructor(
    private readonly printer: Printer,
    private readonly period = 2 ** 32,
  ) {}

  start(now: number): void {
    this.printer.remember("stopwatch", now);
  }

  /** Returns undefined if it was never started. */
  read(now: number): number | undefined {
    const started = this.printer.recall("stopwatch");
    if (typeof started !== "number") return undefined;
    return now >= started ? now - started : now - started + this.period;
  }

  /** Follows a core that takes this many cycles off its count. */
  windBack(cycles: number): void {
    const started = this.printer.recall("stopwatch");
    if (typeof started === "number") this.start(started - cycles);
  }
}
