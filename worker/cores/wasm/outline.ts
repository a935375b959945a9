import {
  BinaryReader,
  BinaryReaderState,
  type IFunctionEntry,
  type IImportEntry,
  type ISectionInformation,
  type ITypeEntry,
} from "wasmparser";
import { Kind, Section } from "./encode.ts";

export interface Range {
  start: number;
  end: number;
}

export interface FunctionBody extends Range {
  index: number;
  type: number;
}

/** Where things are in a module. A section's range is that of its contents, and `at` is the offset of its id. */
export interface Outline {
  sections: Map<number, Range & { at: number }>;
  types: { parameters: number; isAllIntegers: boolean; results: number }[];
  /** Imported functions are left out. */
  functions: FunctionBody[];
  globals: number;
}

const I32_KIND = -1;

export function readLeb(bytes: Uint8Array, at: number): [value: number, next: number] {
  let value = 0;
  for (let next = at, scale = 1; ; scale *= 128) {
    const byte = bytes[next++] as number;
    value += (byte & 0x7f) * scale;
    if (byte < 0x80) return [value, next];
  }
}

export function outlineOf(bytes: Uint8Array): Outline {
  const outline: Outline = { sections: new Map(), types: [], functions: [], globals: 0 };
  for (let at = 8; at < bytes.length; ) {
    const [size, start] = readLeb(bytes, at + 1);
    outline.sections.set(bytes[at] as number, { at, start, end: start + size });
    at = start + size;
  }
  const reader = new BinaryReader();
  reader.setData(bytes.buffer as ArrayBuffer, 0, bytes.length);
  const types: number[] = [];
  let imported = 0;
  while (reader.read()) {
    const { state, result } = reader;
    if (state === BinaryReaderState.BEGIN_SECTION && (result as ISectionInformation).id === Section.CODE)
      break;
    if (state === BinaryReaderState.FUNCTION_SECTION_ENTRY) types.push((result as IFunctionEntry).typeIndex);
    const importKind =
      state === BinaryReaderState.IMPORT_SECTION_ENTRY ? (result as IImportEntry).kind : undefined;
    if (importKind === Kind.FUNCTION) imported++;
    if (importKind === Kind.GLOBAL || state === BinaryReaderState.BEGIN_GLOBAL_SECTION_ENTRY)
      outline.globals++;
    if (state === BinaryReaderState.TYPE_SECTION_ENTRY) {
      const { params = [], returns = [] } = result as ITypeEntry;
      outline.types.push({
        parameters: params.length,
        isAllIntegers: [...params, ...returns].every(({ kind }) => kind === I32_KIND),
        results: returns.length,
      });
    }
  }
  let [, at] = readLeb(bytes, outline.sections.get(Section.CODE)?.start ?? 0);
  for (const type of types) {
    const [size, start] = readLeb(bytes, at);
    at = start + size;
    outline.functions.push({ index: imported + outline.functions.length, type, start, end: at });
  }
  return outline;
}

/** The index of the function type that takes and returns so many 32-bit integers. */
export function integerType({ types }: Outline, parameters: number, results: number): number {
  return types.findIndex(
    (type) => type.isAllIntegers && type.parameters === parameters && type.results === results,
  );
}

/** The entries of the function table, each with the bytes that hold its function's index. */
export function tableOf(
  bytes: Uint8Array,
  { sections }: Outline,
): (Range & { slot: number; index: number })[] {
  // Emscripten writes one active segment: a count of 1, flags of 0, `i32.const` with its first slot, `end`, and a vector.
  const [firstSlot, afterSlot] = readLeb(bytes, (sections.get(Section.ELEMENT)?.start ?? 0) + 3);
  let [length, end] = readLeb(bytes, afterSlot + 1);
  return Array.from({ length }, (_, nth) => {
    const start = end;
    const [index, next] = readLeb(bytes, start);
    end = next;
    return { slot: firstSlot + nth, index, start, end };
  });
}
