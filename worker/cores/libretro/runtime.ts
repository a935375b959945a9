import { UTCDateMini } from "@date-fns/utc/date/mini";
import type { EmscriptenFs } from "./files.ts";

interface EmscriptenModule {
  FS: EmscriptenFs;
  _malloc(size: number): number;
  _free(pointer: number): void;
  UTF8ToString(pointer: number): string;
  stringToNewUTF8(text: string): number;
}

interface RuntimeOptions {
  noInitialRun: true;
  instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
}

/** Where an instruction is in the prepared binary, and its bytes there, by its offset in the stock binary. */
export type SiteMap = Record<number, { at: number; bytes: number[] }>;

/** The module that the build makes of a core's Emscripten glue. */
export interface Glue {
  stackTop: number;
  sites: SiteMap;
  default(globals: object): (options: RuntimeOptions) => Promise<EmscriptenModule>;
}

export interface CoreBinary {
  glue: Glue;
  module: WebAssembly.Module;
  /** Fetches the module's bytes, for the debugger to rewrite. */
  bytes(): Promise<Uint8Array>;
}

export interface Runtime {
  emscripten: EmscriptenModule;
  memory: WebAssembly.Memory;
  table: WebAssembly.Table;
  exports: WebAssembly.Exports;
  /** Where libc keeps the end of the malloc heap. */
  breakAddress: number;
}

export interface World {
  /** Milliseconds since 1970. */
  now(): number;
  log(line: string): void;
}

/** Starts a core's binary, without RetroArch, in a world whose time and randomness the host decides. */
export async function startRuntime({ glue, module }: CoreBinary, world: World): Promise<Runtime> {
  let exports: WebAssembly.Exports = {};
  const emscripten = await new Promise<EmscriptenModule>((resolve, reject) => {
    const instantiateWasm: RuntimeOptions["instantiateWasm"] = (imports, done) => {
      WebAssembly.instantiate(module, imports)
        .then((instance) => {
          exports = instance.exports;
          done(instance);
        })
        .catch(reject);
    };
    glue.default(globalsFor(world))({ noInitialRun: true, instantiateWasm }).then(resolve, reject);
  });

  // The exports' names are minified, so they are told apart by type.
  const memory = Object.values(exports).find((value) => value instanceof WebAssembly.Memory);
  const table = Object.values(exports).find((value) => value instanceof WebAssembly.Table);
  if (!memory || !table) throw new Error("The core exports no memory or no function table.");
  return { emscripten, memory, table, exports, breakAddress: findBreak(emscripten, memory, glue) };
}

/** libc does not export its program break: it is the static word that a large allocation moves past. */
function findBreak(emscripten: EmscriptenModule, memory: WebAssembly.Memory, glue: Glue): number {
  const { stackTop } = glue;
  const known = knownBreaks.get(glue);
  if (known !== undefined) {
    // The heap must be the same whether or not the search is made.
    emscripten._free(emscripten._malloc(TRIAL_BYTES));
    return known;
  }
  const statics = new Uint32Array(memory.buffer, 0, stackTop / 4);
  const initialised = statics.slice(0, INITIALISED_WORDS);
  const pointer = emscripten._malloc(TRIAL_BYTES);
  const hasMoved = (at: number) =>
    (initialised[at] as number) >= stackTop && (statics[at] as number) >= pointer + TRIAL_BYTES;
  let index = 0;
  while (index < initialised.length && (initialised[index] === statics[index] || !hasMoved(index))) index++;
  emscripten._free(pointer);
  if (index === initialised.length) throw new Error("The core's heap has no program break.");
  knownBreaks.set(glue, index * 4);
  return index * 4;
}

const knownBreaks = new WeakMap<Glue, number>();
const TRIAL_BYTES = 64 * 1024;
/** The break is initialised data, which every core keeps in its first 4 MB. */
const INITIALISED_WORDS = 1 << 20;

function globalsFor(world: World): object {
  // UTC, so that a cartridge's clock does not depend on the time zone of whoever replays the run.
  class MachineDate extends UTCDateMini {
    static override now = () => world.now();
    constructor(...args: unknown[]) {
      super(...((args.length === 0 ? [world.now()] : args) as [number]));
    }
  }
  const log = (...parts: unknown[]) => world.log(parts.join(" "));
  return {
    Date: MachineDate,
    performance: { now: () => world.now() },
    crypto: { getRandomValues: (view: Uint8Array) => view.set(view.map((_, at) => world.now() + at * 151)) },
    console: { log, warn: log, error: log },
  };
}

export type CoreLoader = (name: string) => Promise<CoreBinary>;
