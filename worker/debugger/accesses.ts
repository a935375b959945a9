import { describePlace } from "../memory/areas.ts";
import { formatAddress } from "../memory/reader.ts";
import type { Stopped } from "../probes/description.ts";
import type { Appointment, Watcher } from "../probes/lens.ts";
import type { Decoded } from "./code.ts";
import type { Debugger, Moment } from "./debugger.ts";
import { type Direction, type Target, type WatchedByte, WatchedBytes } from "./watched-bytes.ts";

export type { Target };

export interface Access<T extends Target = Target> {
  target: T;
  /** Of the first byte reached, within the target. */
  offset: number;
  /**
   * That of the whole target if it has four bytes or fewer, and else of that byte, or what was written to that hardware
   * register. Unknown for a read of hardware.
   */
  value: number | undefined;
  by: Decoded;
  /** Just after that instruction. */
  moment: Moment;
}

/** What one instruction has done to one target. */
interface Seen {
  offset: number;
  by: Decoded;
  /** By offset in the target: the byte that was written to hardware, and the whole value that it was part of. */
  sent: Map<number, { byte: number; value: number }>;
}

export const WHOLE_VALUE_BYTES = 4;

/** Tells `report` of each access to the targets, once its instruction has ended. It is one access however it arrives. */
export class Accesses<T extends Target> {
  readonly watcher: Watcher;
  readonly #bytes: WatchedBytes<T>;
  readonly #isBigEndian: boolean;
  readonly #seen = new Map<T, Seen>();
  readonly #decoded = new Map<string, Decoded>();
  /** The instruction that has reached a watched byte, until it ends. */
  #running: Decoded | undefined;

  constructor(
    private readonly debug: Debugger,
    targets: T[],
    private readonly report: (access: Access<T>, cpu: Stopped) => void,
  ) {
    const bytes = new WatchedBytes(debug, targets);
    this.#bytes = bytes;
    this.#isBigEndian = debug.timeline.emulator.platform.cpu.endian === "big";
    this.watcher = {
      stores: bytes.heapRange("write"),
      loads: bytes.heapRange("read"),
      heap: (on, address, size) => {
        for (let at = address; at < address + size; at++)
          for (const byte of bytes.inHeap(on, at)) this.#see(byte);
      },
      port: bytes.needsPorts
        ? (on, address, size, value) => this.#hearPort(on, address, size, value)
        : undefined,
      // A frame's last instruction ends where the next frame's first begins. This also makes `lens.cpu` good.
      appointments: () => [this.#appointment(0)],
    };
  }

  valueNow(target: T, offset = 0, sent?: Seen["sent"]): number | undefined {
    const isWhole = target.length <= WHOLE_VALUE_BYTES;
    const offsets = isWhole ? Array.from({ length: target.length }, (_, at) => at) : [offset];
    let value = 0;
    for (const at of this.#isBigEndian ? offsets : offsets.toReversed()) {
      const byte = this.#bytes.read(target, at) ?? (isWhole ? sent?.get(at)?.byte : undefined);
      if (byte === undefined) return sent?.get(offset)?.value;
      value = value * 256 + byte;
    }
    return value;
  }

  #hearPort(on: Direction, address: number, size: number, value: number): void {
    for (let at = 0; at < size; at++) {
      for (const watched of this.#bytes.atPort(on, address + at)) {
        const seen = this.#see(watched);
        const byte = (value >>> (8 * (this.#isBigEndian ? size - 1 - at : at))) & 0xff;
        if (on === "write") seen?.sent.set(watched.offset, { byte, value });
      }
    }
  }

  #see({ target, offset }: WatchedByte<T>): Seen | undefined {
    const { lens } = this.debug;
    // Before a frame's first instruction, it is the core's own housekeeping.
    if (lens.count === 0) return undefined;
    if (!this.#running) {
      this.#running = this.#decodeRunning();
      lens.appoint(this.#appointment(lens.count));
    }
    if (isFetch(target, offset, this.#running)) return undefined;
    const seen = this.#seen.get(target) ?? { offset, by: this.#running, sent: new Map() };
    seen.offset = Math.min(seen.offset, offset);
    this.#seen.set(target, seen);
    return seen;
  }

  #decodeRunning(): Decoded {
    const { code, lens, timeline } = this.debug;
    timeline.emulator.renewBus();
    const [fetched, mode] = [code.fetch(lens.pc), code.modeOf(lens.cpu)];
    const key = `${fetched.pc} ${fetched.romOffset} ${fetched.bytes} ${Object.values(mode)}`;
    const decoded = this.#decoded.get(key) ?? code.decode(fetched, mode);
    this.#decoded.set(key, decoded);
    return decoded;
  }

  #appointment(instruction: number): Appointment {
    const keep = (cpu: Stopped) => {
      const all = [...this.#seen];
      this.#seen.clear();
      this.#running = undefined;
      for (const [target, { offset, by, sent }] of all) {
        const value = this.valueNow(target, offset, sent);
        this.report({ target, offset, value, by, moment: { frame: this.debug.frame, instruction } }, cpu);
      }
    };
    return { instruction, keep };
  }
}

/** Most cores fetch an instruction the way that they read data. */
function isFetch({ on, place }: Target, offset: number, by: Decoded): boolean {
  const start = "address" in place ? by.pc : place.region.toLowerCase() === "rom" ? by.romOffset : undefined;
  const at = ("address" in place ? place.address : place.offset) + offset;
  return on === "read" && start !== undefined && at >= start && at < start + by.length;
}

export function describeAccess(
  { code, timeline }: Debugger,
  { target: { on, place }, offset, value, by }: Access,
): Record<string, unknown> {
  const where =
    "address" in place
      ? { address: formatAddress(place.address + offset), name: code.nameAt(place.address + offset) }
      : describePlace(timeline.emulator.bus, place.region, place.offset + offset);
  return { on, ...code.place(by), instruction: by.text, ...where, value: value ?? null };
}
