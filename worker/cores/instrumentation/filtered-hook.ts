/**
 * The core's own tests know only one range of addresses for each kind of event. This module stands between them and
 * the host, and drops the events at other addresses in that range without entering JavaScript. It has a memory of its
 * own, because the core's heap must stay the same as the plain core's.
 */
import {
  constant,
  I32,
  integerFunction,
  Kind,
  MODULE_HEADER,
  Op,
  Section,
  section,
  vector,
  when,
} from "../wasm/encode.ts";
import { type Addresses, AddressFilter, FILTER_SIZE } from "./address-filter.ts";
import { and, choose, equal, local, or, shiftLeft, u8 } from "./expressions.ts";
import { Hook } from "./injected-code.ts";

/** An access that starts this far below a watched byte can still cover it. */
export const WIDEST_REACH = 3;
const MUTABLE = 1;
/** Each kind of event has a table, which is exactly one page of the memory. */
const TABLES = Math.max(...Object.values(Hook)) + 1;

type Host = (kind: number, a: number, b: number, c: number) => void;

function makeModule(): WebAssembly.Module {
  const [kind, a, b, c] = [local(0), local(1), local(2), local(3)];
  const isListed = (address: number[]) =>
    u8(or(shiftLeft(kind, Math.log2(FILTER_SIZE)), and(address, FILTER_SIZE - 1)));
  const isCallbackDue = equal(b, [Op.GLOBAL_GET, 0]);
  const isBulk = [...constant(WIDEST_REACH + 1), ...b, Op.I32_LT_U];
  const passes = choose(
    equal(kind, Hook.INSTRUCTION),
    or(isListed(c), isCallbackDue),
    or(isListed(a), isBulk),
  );
  const body = [0, ...when(passes, [...kind, ...a, ...b, ...c, Op.CALL, 0]), Op.END];
  const name = (text: string) => vector([...text].map((letter) => [letter.charCodeAt(0)]));
  const imports = [
    [...name("host"), ...name("hear"), Kind.FUNCTION, 0],
    [...name("host"), ...name("callAt"), Kind.GLOBAL, I32, MUTABLE],
    [...name("host"), ...name("tables"), Kind.MEMORY, 0, TABLES],
  ];
  return new WebAssembly.Module(
    new Uint8Array([
      ...MODULE_HEADER,
      ...section(Section.TYPE, vector([integerFunction(4, 0)])),
      ...section(Section.IMPORT, vector(imports)),
      ...section(Section.FUNCTION, vector([[0]])),
      ...section(Section.EXPORT, vector([[...name("hook"), Kind.FUNCTION, 1]])),
      ...section(Section.CODE, vector([vector(body.map((byte) => [byte]))])),
    ]),
  );
}

export class FilteredHook {
  /** The function for the core's table. */
  readonly hook: unknown;
  readonly #tables: Uint8Array;
  readonly #loaded = new Map<number, AddressFilter | undefined>();

  /** `callAt` is the core's global of that name. */
  constructor(hear: Host, callAt: WebAssembly.Global) {
    const tables = new WebAssembly.Memory({ initial: TABLES });
    this.#tables = new Uint8Array(tables.buffer).fill(1);
    this.hook = new WebAssembly.Instance(makeModule(), { host: { hear, callAt, tables } }).exports.hook;
  }

  /** Makes one kind of event pass only at some addresses. With a plain interval, or with none, all pass. */
  keepTo(kind: number, addresses: Addresses | undefined): void {
    const filter = addresses instanceof AddressFilter ? addresses : undefined;
    if (this.#loaded.get(kind) === filter) return;
    this.#loaded.set(kind, filter);
    const table = this.#tables.subarray(kind * FILTER_SIZE, (kind + 1) * FILTER_SIZE);
    if (!filter) return void table.fill(1);
    table.set(filter.table);
    if (kind === Hook.INSTRUCTION) return;
    for (let at = filter.table.indexOf(1); at >= 0; at = filter.table.indexOf(1, at + 1))
      for (let below = 1; below <= WIDEST_REACH; below++) table[(at - below) & (FILTER_SIZE - 1)] = 1;
  }
}
