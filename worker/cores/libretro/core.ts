import { CallError, quote, unknownName } from "../../base/errors.ts";
import type { NamedFile } from "../../base/named-file.ts";
import { type Callback, toWasmFunction } from "../wasm/callback.ts";
import {
  Device,
  ENTRY_POINTS,
  FIRST_CALLBACK_SLOT,
  FIRST_ENTRY_SLOT,
  FIRST_TAP_SLOT,
  JOYPAD_MASK,
  PAD_READ_FLAG,
  PRINT_SLOT,
  type RetroApi,
  UNSEEN_FLAG,
} from "./api.ts";
import type { CoreDescription, Tap } from "./description.ts";
import { CoreEnvironment, formatLogLine, type MemoryDescriptor } from "./environment.ts";
import { GAME_DIRECTORY } from "./files.ts";
import type { FrameBuffer } from "./frame-buffer.ts";
import { Heap } from "./heap.ts";
import { checkOptionValue } from "./option-value.ts";
import { type CoreBinary, type Runtime, startRuntime } from "./runtime.ts";

/** Every core boots at this moment, so that a ROM always boots to the same heap. */
export const BOOT_TIME = Date.UTC(2020, 0, 1);
const KEPT_LOG_LINES = 4;
const LOG_LEVEL_WARN = 2;
const REPORTED_LINES_A_FRAME = 64;

export interface Game {
  bytes: Uint8Array;
  /** The extension has no dot. Several cores choose the console or the format by it. */
  extension: string;
  /** The files that the main one names, such as a playlist's disks, by their paths from its folder. */
  companions?: NamedFile[] | undefined;
  options: Record<string, string>;
  /** The RETRO_DEVICE_* plugged into each port. */
  devices: number[];
}

export interface HeldInput {
  /** One RETRO_DEVICE_ID_JOYPAD_* mask a port. */
  pads: number[];
  /** RETROK_* codes. */
  keys: number[];
}

export interface CoreHooks {
  beforeFrame?(): void;
  /** Returns the buttons that the core sees in this frame, in place of `input.pads`. */
  pads?(): number[];
  /** A tap calls this in the middle of a frame. `tap` is an index of the description's `taps`. */
  tapped?(tap: number, address: number): void;
  /** Receives the first few warnings that the core logs in a frame. */
  logged?(line: string): void;
  /** A print tap calls this in the middle of a frame. `kind` is one of `Print`, and the tap says what the rest are. */
  printed?(kind: number, a: number, b: number, c: number): void;
}

/** What a game's debug messages carry from one frame to the next. It is never changed, only replaced. */
export interface PrintState {
  /** Each channel's line that has no end yet. */
  lines?: Record<string, string>;
  /** A reset or a loaded state has come since, so those lines will get no more. */
  isInterrupted?: true;
  /** What the channels themselves remember, such as when a timer was started. */
  memory?: Record<string, string | number | undefined>;
}

/** One libretro core with a game loaded. It knows nothing of platforms or journals. */
export class Core {
  readonly heap: Heap;
  readonly environment: CoreEnvironment;
  /** What the core's `time()` returns, in milliseconds since 1970. */
  clock = BOOT_TIME;
  input: HeldInput = { pads: [], keys: [] };
  frameBuffer: FrameBuffer | undefined;
  /** Gets interleaved stereo samples, valid only during the call. */
  onAudio: ((samples: Int16Array) => void) | undefined;
  hooks: CoreHooks = {};
  printState: PrintState | undefined;
  /** Goes up whenever the core may have changed, so that what is derived from its heap knows when it is stale. */
  revision = 0;
  readonly #api: RetroApi;
  #pads: number[] = [];
  #linesReported = 0;
  #nextSlot = FIRST_CALLBACK_SLOT;
  #isRunning = false;

  static async boot(description: CoreDescription, binary: CoreBinary, game: Game): Promise<Core> {
    let core: Core | undefined;
    const log: string[] = [];
    const runtime = await startRuntime(binary, {
      now: () => Math.floor(core?.clock ?? BOOT_TIME),
      log: (line) => keepLine(log, line),
    });
    core = new Core(description, runtime, game.options, log);
    core.#load(game);
    return core;
  }

  private constructor(
    readonly description: CoreDescription,
    readonly runtime: Runtime,
    options: Record<string, string>,
    private readonly log: string[],
  ) {
    const heap = new Heap(runtime);
    this.heap = heap;
    this.#api = findApi(description, runtime, heap);
    const logSlot = this.#install(3, 0, (level, format, args) => {
      // The kept lines explain why a ROM was refused. Only a few are formatted in a frame, since a game can cause thousands.
      if (level < LOG_LEVEL_WARN) return;
      if (!this.#isRunning) keepLine(log, formatLogLine(heap, format, args));
      else if (this.#linesReported++ < REPORTED_LINES_A_FRAME)
        this.hooks.logged?.(formatLogLine(heap, format, args));
    });
    for (const [index, tap] of description.taps?.entries() ?? []) this.#installTap(index, tap);
    // A write from outside the game, or a state that is being loaded, can pass a tap too.
    const print: Callback = (kind, a, b, c) => void (this.#isRunning && this.hooks.printed?.(kind, a, b, c));
    runtime.table.set(PRINT_SLOT, toWasmFunction(print, 4, 0));
    this.environment = new CoreEnvironment(heap, options, logSlot);
  }

  /** The clock as a Unix time. */
  get seconds(): number {
    return Math.floor(this.clock / 1000);
  }

  /** Runs one frame, and says whether the game read a controller in it. An unseen frame skips making picture and sound. */
  run(isUnseen = false): boolean {
    this.hooks.beforeFrame?.();
    this.#pads = this.hooks.pads?.() ?? this.input.pads;
    this.#linesReported = 0;
    this.heap.bytes[PAD_READ_FLAG] = 0;
    this.heap.bytes[UNSEEN_FLAG] = Number(isUnseen);
    this.#isRunning = true;
    this.revision++;
    try {
      this.#api.run();
    } finally {
      this.#isRunning = false;
      this.revision++;
    }
    this.clock += 1000 / this.environment.reported.fps;
    return this.heap.bytes[PAD_READ_FLAG] === 1;
  }

  reset(): void {
    this.#api.reset();
    this.revision++;
  }

  /** Replaces the core's own cheats. They live in its heap, and so in snapshots. */
  setCheats(codes: string[]): void {
    this.#api.cheatReset();
    for (const [index, code] of codes.entries()) {
      const text = this.heap.allocateString(code);
      this.#api.cheatSet(index, 1, text);
      this.heap.free(text);
    }
  }

  /** Changes the held input, and tells a core that listens for keys which ones moved. */
  hold(input: HeldInput): void {
    const before = this.input.keys;
    this.input = input;
    this.revision++;
    for (const key of before) if (!input.keys.includes(key)) this.moveKey(key, false);
    for (const key of input.keys) if (!before.includes(key)) this.moveKey(key, true);
  }

  moveKey(key: number, isDown: boolean): void {
    const { keyboardCallback } = this.environment.reported;
    if (keyboardCallback !== 0) this.runtime.table.get(keyboardCallback)(Number(isDown), key, 0, 0);
  }

  /** Lists options that the host carries out among the core's own, and checks the values that were chosen. */
  addOptions(declared: Record<string, string[]>, chosen: Record<string, string>): void {
    for (const [key, choices] of Object.entries(declared))
      this.environment.options.set(key, { value: chosen[key] ?? choices[0] ?? "", choices, pointer: 0 });
    this.#checkOptions(chosen);
  }

  /** Saves the core's own state. Some cores first run on a little, to a point at which they can save. */
  serialize(): Uint8Array {
    const size = this.#api.serializeSize();
    const buffer = this.heap.allocate(size);
    const state = this.#api.serialize(buffer, size) ? this.heap.span(buffer, size).slice() : undefined;
    this.heap.free(buffer);
    this.revision++;
    if (!state)
      throw new CallError(
        `${this.description.libraryName} could not save a state.${this.#loggedLines()}`,
        500,
      );
    return state;
  }

  unserialize(state: Uint8Array): boolean {
    const buffer = this.heap.allocateCopy(state);
    const accepted = this.#api.unserialize(buffer, state.length) !== 0;
    this.heap.free(buffer);
    this.revision++;
    return accepted;
  }

  /** A live view of a RETRO_MEMORY_* block, empty where the core has none. */
  memory(id: number): Uint8Array {
    const pointer = this.#api.getMemoryData(id);
    return this.heap.span(pointer, pointer === 0 ? 0 : this.#api.getMemorySize(id));
  }

  /** The entry of the core's memory map that starts at a bus address. */
  descriptorAt(start: number): MemoryDescriptor | undefined {
    return this.environment.reported.descriptors.find((descriptor) => descriptor.start === start);
  }

  /** A live view of what the core's memory map puts at a bus address, empty where it puts nothing. */
  mapped(start: number): Uint8Array {
    const descriptor = this.descriptorAt(start);
    return descriptor?.pointer ? this.heap.span(descriptor.pointer, descriptor.length) : new Uint8Array();
  }

  #load(game: Game): void {
    const { heap } = this;
    const api = this.#api;
    const path = `${GAME_DIRECTORY}/game.${game.extension}`;
    const [{ FS }, { workingFiles }] = [this.runtime.emscripten, this.description];
    FS.mkdir(GAME_DIRECTORY);
    for (const { name, bytes } of game.companions ?? []) {
      const beside = `${GAME_DIRECTORY}/${name}`;
      if (beside === path) throw new CallError(`A game's other files cannot be called ${quote(name)}.`);
      FS.mkdirTree(beside.slice(0, beside.lastIndexOf("/")));
      FS.writeFile(beside, bytes);
    }
    FS.writeFile(path, game.bytes);
    if (workingFiles) FS.chdir(GAME_DIRECTORY);
    for (const { name, size } of workingFiles ?? []) FS.writeFile(name, new Uint8Array(size));

    api.setEnvironment(this.#install(2, 1, (command, data) => this.environment.answer(command, data)));
    this.#installCallbacks();
    api.init();

    // A `retro_game_info`, then room for a `retro_system_av_info`.
    const info = heap.allocate(64);
    heap.setU32(info, heap.allocateString(path));
    heap.setU32(info + 4, heap.allocateCopy(game.bytes));
    heap.setU32(info + 8, game.bytes.length);
    const loaded = api.loadGame(info);
    if (!loaded)
      throw new CallError(`${this.description.libraryName} refused this ROM.${this.#loggedLines()}`);
    this.#checkOptions(game.options);
    for (const [port, device] of game.devices.entries()) api.setControllerPortDevice(port, device);
    api.getSystemAvInfo(info + 16);
    this.environment.readTiming(info + 16);
  }

  #installCallbacks(): void {
    const api = this.#api;
    const { frameCopyBytes = 0 } = this.description;
    const copy = frameCopyBytes && this.heap.allocate(frameCopyBytes);
    const videoRefresh: Callback = (pointer, width, height, pitch) => {
      // A null pointer repeats the last frame.
      if (pointer === 0) return;
      if (copy !== 0)
        this.heap.bytes.copyWithin(copy, pointer, pointer + Math.min(frameCopyBytes, height * pitch));
      this.frameBuffer = { pointer: copy || pointer, width, height, pitch };
    };
    const audioBatch: Callback = (pointer, frames) => {
      this.onAudio?.(new Int16Array(this.heap.bytes.buffer, pointer, frames * 2));
      return frames;
    };
    const inputState: Callback = (port, device, _index, id) => {
      if (device === Device.KEYBOARD) return this.input.keys.includes(id);
      if ((device & 0xff) !== Device.JOYPAD) return 0;
      const pad = this.#pads[port] ?? 0;
      // The result is an int16_t.
      return id === JOYPAD_MASK ? (pad << 16) >> 16 : (pad >> id) & 1;
    };
    api.setVideoRefresh(this.#install(4, 0, videoRefresh));
    api.setAudioSample(this.#install(2, 0, (left, right) => this.onAudio?.(Int16Array.of(left, right))));
    api.setAudioSampleBatch(this.#install(2, 1, audioBatch));
    api.setInputPoll(this.#install(0, 0, () => {}));
    api.setInputState(this.#install(4, 1, inputState));
  }

  #install(parameters: number, results: 0 | 1, callback: Callback): number {
    this.runtime.table.set(this.#nextSlot, toWasmFunction(callback, parameters, results));
    return this.#nextSlot++;
  }

  #installTap(index: number, { kind, address }: Tap): void {
    const readOption = () => {
      this.hooks.tapped?.(index, 0);
      return this.heap.u8(address);
    };
    const callback =
      kind === "oddAddress"
        ? toWasmFunction((odd) => this.hooks.tapped?.(index, odd), 1, 0)
        : toWasmFunction(readOption, 0, 1);
    this.runtime.table.set(FIRST_TAP_SLOT + index, callback);
  }

  #checkOptions(chosen: Record<string, string>): void {
    const { options } = this.environment;
    for (const [key, value] of Object.entries(chosen)) {
      const option = options.get(key);
      if (!option) throw unknownName("core option", key, [...options.keys()]);
      checkOptionValue(key, value, option.choices);
    }
  }

  #loggedLines(): string {
    return this.log.length > 0 ? ` It said: ${this.log.join(" ")}` : "";
  }
}

function keepLine(log: string[], line: string): void {
  if (log.push(line.trim()) > KEPT_LOG_LINES) log.shift();
}

function findApi(description: CoreDescription, { table }: Runtime, heap: Heap): RetroApi {
  const differs = (what: string) =>
    new CallError(
      `The ${description.name} core is not the build that romtab knows: ${what}. Run "npm run setup".`,
      500,
    );
  const entries = Object.entries(ENTRY_POINTS).map(([name, arity], index) => {
    const entry = table.get(FIRST_ENTRY_SLOT - index);
    if (entry?.length !== arity) throw differs(`${name} is not in its slot`);
    return [name, entry];
  });
  const api = Object.fromEntries(entries) as RetroApi;
  if (api.apiVersion() !== 1) throw differs("its API version is not 1");
  const info = heap.allocate(16);
  api.getSystemInfo(info);
  const libraryName = heap.string(heap.u32(info));
  if (libraryName !== description.libraryName) throw differs(`it calls itself "${libraryName}"`);
  return api;
}
