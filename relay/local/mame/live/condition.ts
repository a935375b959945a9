/**
 * An expression over a machine in another process.
 *
 * The evaluator reads memory at once, and a round trip for each byte would be slow. So the bytes and
 * registers that one evaluation used come back with the next frame, and only a byte that is new costs
 * a request of its own.
 */
import { CallError } from "../../../../worker/base/errors.ts";
import {
  compileExpression,
  type Evaluator,
  type Scope,
} from "../../../../worker/base/expressions/compile.ts";
import { formatAddress } from "../../../../worker/base/hex.ts";
import type { LiveMame } from "../session/live-mame.ts";
import type { SpaceDescription } from "./fields.ts";

/** The machine at one moment, as far as it has been read. */
interface Reading {
  frame: number;
  bytes: Map<number, number>;
  registers: number[];
}

class Unread {
  constructor(readonly address: number) {}
}

export class Condition {
  readonly #registers: string[] = [];
  /** As many past readings as `changed` and `prev` can look back, were they all nested. */
  readonly #history: Reading[] = [];
  readonly #depth: number;
  #addresses: number[] = [];
  #used = new Set<number>();
  #reading: Reading = { frame: 0, bytes: new Map(), registers: [] };
  #isReplaying = false;
  #evaluate: Evaluator;

  private constructor(
    private readonly mame: LiveMame,
    private readonly text: string,
    private readonly space: object,
    private readonly layout: SpaceDescription,
    private readonly registerNames: string[],
  ) {
    this.#depth = text.match(/changed|prev/g)?.length ?? 0;
    this.#evaluate = this.#compile();
  }

  static async compile(
    mame: LiveMame,
    text: string,
    space: { device: string; addressSpace: string },
  ): Promise<Condition> {
    const layout = await mame.request<SpaceDescription>("describe_space", space);
    const registers = await mame.request<object>("get_registers", space);
    const condition = new Condition(mame, text, space, layout, Object.keys(registers));
    await condition.#watch([]);
    return condition;
  }

  /** `values` are those of the bridge's `step_and_sample`. */
  async holds(values: number[]): Promise<boolean> {
    const bytes = new Map(this.#addresses.map((address, at) => [address, values[at] as number]));
    const reading = { frame: this.mame.frame, bytes, registers: values.slice(this.#addresses.length) };
    let result = this.#attempt(reading);
    while (result instanceof Unread) {
      const { address } = result;
      bytes.set(address, await this.mame.request<number>("sample", { ...this.space, address }));
      this.#rewind();
      result = this.#attempt(reading);
    }
    this.#history.push(reading);
    if (this.#history.length > this.#depth) this.#history.shift();
    const isSame =
      this.#used.size === this.#addresses.length && this.#addresses.every((at) => this.#used.has(at));
    if (!isSame) await this.#watch([...this.#used]);
    return Boolean(result);
  }

  async #watch(addresses: number[]): Promise<void> {
    this.#addresses = addresses;
    await this.mame.request("watch", { ...this.space, addresses, registers: this.#registers });
  }

  #attempt(reading: Reading): number | Unread {
    this.#reading = reading;
    this.#used = new Set();
    try {
      return this.#evaluate();
    } catch (error) {
      if (error instanceof Unread) return error;
      throw error;
    }
  }

  /** An attempt that broke off has moved `changed` and `prev` on. */
  #rewind(): void {
    if (this.#depth === 0) return;
    this.#evaluate = this.#compile();
    this.#isReplaying = true;
    for (const reading of this.#history) this.#attempt(reading);
    this.#isReplaying = false;
  }

  #readByte(address: number): number {
    const byte = this.#reading.bytes.get(address);
    this.#used.add(address);
    // A replay's first results, which lack a past, are not used.
    if (byte !== undefined || this.#isReplaying) return byte ?? 0;
    if (address >= 0 && address <= this.layout.mask) throw new Unread(address);
    throw new CallError(
      `At frame ${this.mame.frame} the condition reads ${formatAddress(address)}, outside the address space, which ends at ${formatAddress(this.layout.mask)}. Mask or guard the address.`,
    );
  }

  #register(name: string): Evaluator | undefined {
    const found = [name, name.toUpperCase()].find((spelling) => this.registerNames.includes(spelling));
    if (found === undefined) return undefined;
    if (!this.#registers.includes(found)) this.#registers.push(found);
    const at = this.#registers.indexOf(found);
    return () => this.#reading.registers[at] as number;
  }

  #compile(): Evaluator {
    const memory = { endian: this.layout.endian, readByte: (address: number) => this.#readByte(address) };
    const scope: Scope = {
      memory: () => memory,
      names: () => ["frame", ...this.registerNames],
      lookup: (name) => (name === "frame" ? () => this.#reading.frame : this.#register(name)),
    };
    return compileExpression(this.text, scope);
  }
}
