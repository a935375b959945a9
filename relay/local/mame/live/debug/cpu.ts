import { join } from "node:path";
import { CallError, unknownName } from "../../../../../worker/base/errors.ts";
import { formatAddress } from "../../../../../worker/base/hex.ts";
import type { LiveMame } from "../../session/live-mame.ts";
import type { Span } from "../fields.ts";
import { translateCondition } from "./expression.ts";

export type Registers = Record<string, number>;

export interface Hit {
  id: number;
  on: string;
  device: string;
  pc: number;
  address?: number;
  value?: number;
}

export interface Position {
  device: string;
  /** Whether the debugger has stopped this CPU, just before the instruction at `pc`. */
  isStopped: boolean;
  pc: number;
  registers: Registers;
  memory: string[];
  /** The breakpoints and watchpoints that caused the stop, on any CPU. */
  hits: Hit[];
}

interface Description {
  device: string;
  registers: string[];
  mask: number;
  endian: "little" | "big";
}

export function requireDebugger(mame: LiveMame): void {
  if (mame.launch.debug) return;
  throw new CallError(
    'This MAME was launched without its debugger, which slows some drivers. Call mame_launch again with "debug": true; mame_save_state and mame_load_state carry the game over.',
    409,
  );
}

/** One processor of a live MAME, as its debugger sees it. */
export class Cpu {
  readonly tag: string;

  private constructor(
    readonly mame: LiveMame,
    private readonly description: Description,
  ) {
    this.tag = description.device;
  }

  /** `checkSpan` checks addresses against `addressSpace`. */
  static async find(mame: LiveMame, device: string, addressSpace = "program"): Promise<Cpu> {
    requireDebugger(mame);
    return new Cpu(mame, await mame.request<Description>("debug_describe", { device, addressSpace }));
  }

  request<Value>(command: string, params: object = {}): Promise<Value> {
    const path = join(this.mame.launch.scratch, "listing.txt");
    return this.mame.request<Value>(command, { device: this.tag, path, ...params });
  }

  position(memory: Span[] = []): Promise<Position> {
    return this.request("debug_position", { memory });
  }

  /** Disassembles the instruction that is now at each address. */
  disassembleAt(addresses: number[], device = this.tag): Promise<string[]> {
    return this.request("debug_texts", { device, addresses });
  }

  checkSpan({ address, length }: Span): void {
    const [last, { mask }] = [address + length - 1, this.description];
    if (last <= mask) return;
    throw new CallError(
      `${formatAddress(last)} is outside this address space of ${this.tag}, which ends at ${formatAddress(mask)}.`,
    );
  }

  /** Returns a register's name as MAME spells it. */
  register(name: string): string {
    const { registers } = this.description;
    const found = registers.find((register) => register.toLowerCase() === name.toLowerCase());
    if (found === undefined) throw unknownName(`register of ${this.tag}`, name, registers);
    return found;
  }

  /** Translates a condition for MAME. A watchpoint's condition can also use `value` and `address`. */
  expression(condition: string | undefined, isWatchpoint = false): string {
    if (condition === undefined) return "0x1";
    const { registers, endian } = this.description;
    const symbols = new Map(registers.map((name) => [name.toLowerCase(), name.toLowerCase()]));
    // The PC register runs ahead during an instruction.
    symbols.set("pc", "curpc");
    if (isWatchpoint) symbols.set("value", "wpdata").set("address", "wpaddr");
    return translateCondition(condition, { endian, symbols });
  }
}
