import { OperatorCodeNames } from "wasmparser";
import { Op, signedLeb, unsignedLeb } from "../../../worker/cores/wasm/encode.ts";
import { type Operator, operatorsOf } from "../../../worker/cores/wasm/operators.ts";
import { type FunctionBody, type Outline, outlineOf, tableOf } from "../../../worker/cores/wasm/outline.ts";

/** An instruction, with the function that holds it and its position in the listing. */
export interface Place extends Operator {
  body: FunctionBody;
  position: number;
}

/** A larger constant may be an address, an offset or a slot, which another build can change. */
const LARGEST_KEPT_CONSTANT = 255;
const FUNCTION_START = "function";

function keptConstant({ code, operand = 0 }: Operator): number | undefined {
  return code === Op.I32_CONST && Math.abs(operand) <= LARGEST_KEPT_CONSTANT ? operand : undefined;
}

export function nameOf({ code }: Operator): string {
  return OperatorCodeNames[code] ?? `opcode${code}`;
}

/**
 * All the code of a binary as a sequence of words, one for each instruction. A word is the instruction's name without
 * its operand, or the value of a small constant, so the same source code gives the same words wherever it is linked.
 */
export class Listing {
  readonly functions: FunctionBody[];
  readonly types: Outline["types"];
  /** The function in each slot of the table. */
  readonly table: (number | undefined)[] = [];
  readonly #words = [FUNCTION_START];
  /** One character for each word, its index in `#words`, so that a search is `indexOf`. */
  readonly #text: string;
  /** The position of each function's `FUNCTION_START`. */
  readonly #starts: number[] = [];
  readonly #decoded = new Map<FunctionBody, Place[]>();

  constructor(readonly wasm: Uint8Array) {
    const outline = outlineOf(wasm);
    this.functions = outline.functions;
    this.types = outline.types;
    for (const { slot, index } of tableOf(wasm, outline)) this.table[slot] = index;
    const characters = new Map<number, number>();
    const text = new Uint16Array(wasm.length);
    let length = 0;
    for (const body of this.functions) {
      this.#starts.push(length++);
      for (const operator of operatorsOf(wasm, body)) {
        const kept = keptConstant(operator);
        const key = kept === undefined ? operator.code : kept - 2 * LARGEST_KEPT_CONSTANT;
        if (!characters.has(key))
          characters.set(
            key,
            this.#words.push(`${kept ?? nameOf(operator).replace(/^(i32|local)\./, "")}`) - 1,
          );
        text[length++] = characters.get(key) ?? 0;
      }
    }
    this.#text = Buffer.from(text.buffer, 0, length * 2).toString("utf16le");
  }

  placesOf(body: FunctionBody): Place[] {
    const start = this.#starts[this.functions.indexOf(body)] ?? 0;
    const places =
      this.#decoded.get(body) ??
      operatorsOf(this.wasm, body).map((operator, nth) => ({ ...operator, body, position: start + 1 + nth }));
    this.#decoded.set(body, places);
    return places;
  }

  placeAt(position: number): Place | undefined {
    const nth = this.#starts.findLastIndex((start) => start < position);
    const body = this.functions[nth];
    return body && this.placesOf(body)[position - (this.#starts[nth] ?? 0) - 1];
  }

  placeAtOffset(offset: number): Place | undefined {
    const body = this.functions.find(({ end }) => end > offset);
    return body && this.placesOf(body).find(({ start }) => start === offset);
  }

  /** The constants, loads, stores and calls that have a number as their operand. */
  usesOf(value: number): Place[] {
    const encodings = [signedLeb(value), unsignedLeb(value)].map((bytes) => Buffer.from(bytes));
    const file = Buffer.from(this.wasm.buffer, this.wasm.byteOffset, this.wasm.length);
    return this.functions
      .filter(({ start, end }) => encodings.some((bytes) => file.subarray(start, end).includes(bytes)))
      .flatMap((body) => this.placesOf(body))
      .filter((place) => place.operand === value && /const|load|store|call$/.test(nameOf(place)));
  }

  wordsAt(position: number, count: number): string[] {
    return Array.from(
      this.#text.slice(position, position + count),
      (word) => this.#words[word.charCodeAt(0)] ?? "",
    );
  }

  /** The position of every match. */
  find(words: string[]): number[] {
    const wanted = String.fromCharCode(...words.map((word) => this.#words.indexOf(word)));
    const found: number[] = [];
    for (let at = this.#text.indexOf(wanted); at >= 0; at = this.#text.indexOf(wanted, at + 1))
      found.push(at);
    return found;
  }
}
