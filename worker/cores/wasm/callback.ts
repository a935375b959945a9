import { integerFunction, Kind, MODULE_HEADER, NAME_F, Section, section, vector } from "./encode.ts";

export type Callback = (...args: number[]) => unknown;

/** A table takes only WASM functions, so a JS function goes through a module that imports and exports it. */
export function toWasmFunction(callback: Callback, parameters: number, results: 0 | 1): unknown {
  const bytes = new Uint8Array([
    ...MODULE_HEADER,
    ...section(Section.TYPE, vector([integerFunction(parameters, results)])),
    ...section(Section.IMPORT, vector([[...NAME_F, ...NAME_F, Kind.FUNCTION, 0]])),
    ...section(Section.EXPORT, vector([[...NAME_F, Kind.FUNCTION, 0]])),
  ]);
  return new WebAssembly.Instance(new WebAssembly.Module(bytes), { f: { f: callback } }).exports.f;
}
