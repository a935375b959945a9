import { Environment, PixelFormat } from "./api.ts";
import { GAME_DIRECTORY } from "./files.ts";
import type { Heap } from "./heap.ts";

const EXPERIMENTAL = 0x10000;
const DESCRIPTOR_SIZE = 40;
const VIDEO_AND_AUDIO = 3;

export interface MemoryDescriptor {
  /** The address in the heap. */
  pointer: number;
  /** The address on the emulated bus. */
  start: number;
  length: number;
}

/** What a core has told the host. It lives outside the heap, so a keyframe carries a copy. */
export interface Reported {
  pixelFormat: number;
  descriptors: MemoryDescriptor[];
  fps: number;
  sampleRate: number;
  keyboardCallback: number;
}

export interface CoreOption {
  value: string;
  choices: string[];
  pointer: number;
}

/** Answers a core's `retro_environment_t` calls. */
export class CoreEnvironment {
  reported: Reported = {
    pixelFormat: PixelFormat.RGB1555,
    descriptors: [],
    fps: 60,
    sampleRate: 0,
    keyboardCallback: 0,
  };
  readonly options = new Map<string, CoreOption>();
  readonly #directory: number;

  constructor(
    private readonly heap: Heap,
    private readonly chosen: Record<string, string>,
    private readonly logSlot: number,
  ) {
    this.#directory = heap.allocateString(GAME_DIRECTORY);
  }

  answer(command: number, data: number): boolean {
    const { heap } = this;
    switch (command & ~EXPERIMENTAL) {
      case Environment.GET_CAN_DUPE:
        heap.bytes[data] = 1;
        return true;
      case Environment.GET_SYSTEM_DIRECTORY:
      case Environment.GET_SAVE_DIRECTORY:
        heap.setU32(data, this.#directory);
        return true;
      case Environment.SET_PIXEL_FORMAT:
        this.#report({ pixelFormat: heap.u32(data) });
        return true;
      case Environment.SET_KEYBOARD_CALLBACK:
        this.#report({ keyboardCallback: heap.u32(data) });
        return true;
      case Environment.GET_VARIABLE: {
        const pointer = this.options.get(heap.string(heap.u32(data)))?.pointer ?? 0;
        heap.setU32(data + 4, pointer);
        return pointer !== 0;
      }
      case Environment.SET_VARIABLES:
        for (let at = data; heap.u32(at) !== 0; at += 8) this.#declareOption(at);
        return true;
      case Environment.GET_VARIABLE_UPDATE:
        heap.bytes[data] = 0;
        return true;
      case Environment.GET_LOG_INTERFACE:
        heap.setU32(data, this.logSlot);
        return true;
      case Environment.SET_SYSTEM_AV_INFO:
        this.readTiming(data);
        return true;
      case Environment.SET_MEMORY_MAPS:
        this.#report({ descriptors: readDescriptors(heap, data) });
        return true;
      case Environment.GET_AUDIO_VIDEO_ENABLE:
        if (data !== 0) heap.setU32(data, VIDEO_AND_AUDIO);
        return true;
      case Environment.SET_PERFORMANCE_LEVEL:
      case Environment.SET_INPUT_DESCRIPTORS:
      case Environment.SET_CONTROLLER_INFO:
      case Environment.SET_GEOMETRY:
      case Environment.GET_INPUT_BITMASKS:
        return true;
      default:
        return false;
    }
  }

  /** Reads a `retro_system_av_info`. */
  readTiming(info: number): void {
    const { view } = this.heap;
    this.#report({ fps: view.getFloat64(info + 24, true), sampleRate: view.getFloat64(info + 32, true) });
  }

  #report(change: Partial<Reported>): void {
    this.reported = { ...this.reported, ...change };
  }

  /** Reads a `retro_variable`, whose value has the form "Title; default|other|…". */
  #declareOption(variable: number): void {
    const { heap } = this;
    const key = heap.string(heap.u32(variable));
    if (this.options.has(key)) return;
    const declaration = heap.string(heap.u32(variable + 4));
    const choices = declaration.slice(declaration.indexOf("; ") + 2).split("|");
    const value = this.chosen[key] ?? choices[0] ?? "";
    // The string is allocated now and not when the core asks for it, so that the heap's layout is settled at boot.
    this.options.set(key, { value, choices, pointer: heap.allocateString(value) });
  }
}

/** Reads a `retro_memory_map`. */
function readDescriptors(heap: Heap, map: number): MemoryDescriptor[] {
  return Array.from({ length: heap.u32(map + 4) }, (_, index) => {
    const at = heap.u32(map) + index * DESCRIPTOR_SIZE;
    return {
      pointer: heap.u32(at + 8) + heap.u32(at + 12),
      start: heap.u32(at + 16),
      length: heap.u32(at + 28),
    };
  });
}

/** Implements as much of printf as a core's log lines need. `args` is a C `va_list`. */
export function formatLogLine(heap: Heap, format: number, args: number): string {
  let next = args;
  return heap.string(format).replace(/%[-+ #\d.]*[hlz]*([a-zA-Z])/g, (_, kind: string) => {
    if (kind === "f") next = Math.ceil(next / 8) * 8;
    const at = next;
    next += kind === "f" ? 8 : 4;
    if (kind === "f") return heap.view.getFloat64(at, true).toFixed(2);
    if (kind === "s") return heap.string(heap.u32(at));
    return heap.u32(at).toString(kind.toLowerCase() === "x" ? 16 : 10);
  });
}
