import { I32, MODULE_HEADER, Section, section, vector } from "./encode.ts";

const FUNCTION_TYPE = 0x60;
const FUNCTION_KIND = 0;
const NAME = [1, "f".charCodeAt(0)];

export type Callback = (...args: number[]) => unknown;

/** A table takes only WASM functions, so a JS function goes through a module that imports and exports it. */
export function toWasmFunction(callback: Callback, parameters: number, results: 0 | 1): unknown {
  const integers = (count: number) => vector(Array.from({ length: count }, () => [I32]));
  const bytes = new Uint8Array([
    ...MODULE_HEADER,
    ...section(Section.TYPE, vector([[FUNCTION_TYPE, ...integers(parameters), ...integers(results)]])),
    ...section(Section.IMPORT, vector([[...NAME, ...NAME, FUNCTION_KIND, 0]])),
    ...section(Section.EXPORT, vector([[...NAME, FUNCTION_KIND, 0]])),
  ]);
  return new WebAssembly.Instance(new WebAssembly.Module(bytes), { f: { f: callback } }).exports.f;
}
