/**
 * A game reads the same bytes of its ROM millions of times. This module stands between an instrumented core and its
 * hook, and drops a load that the same instruction, or the same bus master, has made before. It remembers them in a
 * hash table of its own, where a newer load displaces an older one, so the host may still hear of a load twice.
 */
import { utf8ToBytes } from "@noble/hashes/utils.js";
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
import { add, and, choose, equal, local, multiply, shiftLeft, shiftRight, u32, xor } from "./expressions.ts";
import { Hook } from "./injected-code.ts";

const ENTRY_BITS = 18;
/** An entry is two words: the address with the size, and the reader. The word at 0 points at the latest entry. */
const [ENTRY_BYTES, FIRST_ENTRY] = [8, 8];
const PAGES = (ENTRY_BYTES << ENTRY_BITS) / 0x10000 + 1;
const HASH = 0x9e3779b1;
const MUTABLE = 1;

type Globals = Record<"pc" | "master", WebAssembly.Global>;

function makeModule(): WebAssembly.Module {
  const [kind, address, size, bank] = [local(0), local(1), local(2), local(3)];
  const [READER, LOAD, ENTRY] = [4, 5, 6];
  const [pc, master] = [
    [Op.GLOBAL_GET, 0],
    [Op.GLOBAL_GET, 1],
  ];
  const store = (base: number[], offset: number, value: number[]) => [
    ...base,
    ...value,
    Op.I32_STORE,
    2,
    offset,
  ];
  // A reader's neighbouring loads have neighbouring entries, which the processor's cache rewards.
  const index = and(
    add(address, shiftRight(multiply(local(READER), HASH), 32 - ENTRY_BITS)),
    2 ** ENTRY_BITS - 1,
  );
  const isKnown = and(equal(u32(local(ENTRY)), local(LOAD)), equal(u32(local(ENTRY), 4), local(READER)));
  const filter = [
    ...[...xor(choose(master, xor(master, -1), pc), shiftLeft(bank, 24)), Op.LOCAL_SET, READER],
    ...[...add(shiftLeft(address, 2), size), Op.LOCAL_SET, LOAD],
    ...[...add(multiply(index, ENTRY_BYTES), FIRST_ENTRY), Op.LOCAL_SET, ENTRY],
    ...when(isKnown, [Op.RETURN]),
    ...store(local(ENTRY), 0, local(LOAD)),
    ...store(local(ENTRY), 4, local(READER)),
    ...store(constant(0), 0, local(ENTRY)),
  ];
  const body = [
    ...vector([[3, I32]]),
    ...when(equal(kind, Hook.LOAD), filter),
    ...[...kind, ...address, ...size, ...bank, Op.CALL, 0, Op.END],
  ];
  const name = (text: string) => [text.length, ...utf8ToBytes(text)];
  const imports = [
    [...name("next"), Kind.FUNCTION, 0],
    [...name("pc"), Kind.GLOBAL, I32, MUTABLE],
    [...name("master"), Kind.GLOBAL, I32, MUTABLE],
    [...name("memory"), Kind.MEMORY, 0, PAGES],
  ];
  return new WebAssembly.Module(
    new Uint8Array([
      ...MODULE_HEADER,
      ...section(Section.TYPE, vector([integerFunction(4, 0)])),
      ...section(Section.IMPORT, vector(imports.map((one) => [...name("host"), ...one]))),
      ...section(Section.FUNCTION, vector([[0]])),
      ...section(Section.EXPORT, vector([[...name("hook"), Kind.FUNCTION, 1]])),
      ...section(Section.CODE, vector([vector(body.map((byte) => [byte]))])),
    ]),
  );
}

let compiled: WebAssembly.Module | undefined;

/** It serves one tracer. */
export class FirstLoads {
  readonly #memory = new WebAssembly.Memory({ initial: PAGES });
  readonly #words = new Int32Array(this.#memory.buffer);
  #hook: unknown;

  /** Returns the function for the core's table, which passes events on to `next`. */
  before(next: unknown, { pc, master }: Globals): unknown {
    compiled ??= makeModule();
    const host = { next, pc, master, memory: this.#memory } as WebAssembly.ModuleImports;
    this.#hook ??= new WebAssembly.Instance(compiled, { host }).exports.hook;
    return this.#hook;
  }

  /** Makes the load that is being reported count as new when it comes again. */
  forgetLatest(): void {
    this.#words[(this.#words[0] as number) >> 2] = 0;
  }

  forgetAll(): void {
    this.#words.fill(0);
  }
}
