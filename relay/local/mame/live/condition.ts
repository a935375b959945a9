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
import type { Space, SpaceDescription } from "./fields.ts";

/** The part of the machine's state that has been fetched for one frame. */
interface Sample {
  frame: number;
  bytes: Map<number, number>;
  registers: number[];
}

/** Thrown to abandon an evaluation that needs a byte which has not been fetched. */
class MissingByte {
  constructor(readonly address: number) {}
}

export class Condition {
  readonly #registers: string[] = [];
  /** Holds as many past samples as `changed` and `prev` could look back if they were all nested. */
  readonly #history: Sample[] = [];
  readonly #depth: number;
  #addresses: number[] = [];
  #used = new Set<number>();
  #sample: Sample = { frame: 0, bytes: new Map(), registers: [] };
  #isReplaying = false;
  #evaluate: Evaluator;

  private constructor(
    private readonly mame: LiveMame,
    private readonly text: string,
    private readonly space: Space,
    private readonly layout: SpaceDescription,
    private readonly registerNames: string[],
  ) {
    this.#depth = text.match(/changed|prev/g)?.length ?? 0;
    this.#evaluate = this.#compile();
  }

  static async compile(mame: LiveMame, text: string, space: Space): Promise<Condition> {
    const layout = await mame.request<SpaceDescription>("describe_space", space);
    const registers = await mame.request<object>("get_registers", space);
    const condition = new Condition(mame, text, space, layout, Object.keys(registers));
    await condition.#watch([]);
    return condition;
  }

  /** `values` has the watched bytes and then the watched registers, as `step_and_sample` returns them. */
  async holds(values: number[]): Promise<boolean> {
    const bytes = new Map(this.#addresses.map((address, at) => [address, values[at] as number]));
    const sample = { frame: this.mame.frame, bytes, registers: values.slice(this.#addresses.length) };
    let result = this.#attempt(sample);
    while (result instanceof MissingByte) {
      const { address } = result;
      bytes.set(address, await this.mame.request<number>("sample", { ...this.space, address }));
      this.#rewind();
      result = this.#attempt(sample);
    }
    this.#history.push(sample);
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

  #attempt(sample: Sample): number | MissingByte {
    this.#sample = sample;
    this.#used = new Set();
    try {
      return this.#evaluate();
    } catch (error) {
      if (error instanceof MissingByte) return error;
      throw error;
    }
  }

  /** An abandoned evaluation has already advanced `changed` and `prev`, so this rebuilds them from the history. */
  #rewind(): void {
    if (this.#depth === 0) return;
    this.#evaluate = this.#compile();
    this.#isReplaying = true;
    for (const sample of this.#history) this.#attempt(sample);
    this.#isReplaying = false;
  }

  #readByte(address: number): number {
    const byte = this.#sample.bytes.get(address);
    this.#used.add(address);
    // A replay's results are thrown away, so a missing byte does no harm there.
    if (byte !== undefined || this.#isReplaying) return byte ?? 0;
    if (address >= 0 && address <= this.layout.mask) throw new MissingByte(address);
    throw new CallError(
      `At frame ${this.mame.frame} the condition reads ${formatAddress(address)}, outside the address space, which ends at ${formatAddress(this.layout.mask)}. Mask or guard the address.`,
    );
  }

  #register(name: string): Evaluator | undefined {
    const found = [name, name.toUpperCase()].find((spelling) => this.registerNames.includes(spelling));
    if (found === undefined) return undefined;
    if (!this.#registers.includes(found)) this.#registers.push(found);
    const at = this.#registers.indexOf(found);
    return () => this.#sample.registers[at] as number;
  }

  #compile(): Evaluator {
    const memory = { endian: this.layout.endian, readByte: (address: number) => this.#readByte(address) };
    const scope: Scope = {
      memory: () => memory,
      names: () => ["frame", ...this.registerNames],
      lookup: (name) => (name === "frame" ? () => this.#sample.frame : this.#register(name)),
    };
    return compileExpression(this.text, scope);
  }
}
