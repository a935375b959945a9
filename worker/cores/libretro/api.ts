/** Constants of libretro.h, and where the EmulatorJS binaries keep the API that they do not export. */

/** The entry points in `retro_core_t` order, each with its number of arguments. */
export const ENTRY_POINTS = {
  init: 0,
  deinit: 0,
  apiVersion: 0,
  getSystemInfo: 1,
  getSystemAvInfo: 1,
  setEnvironment: 1,
  setVideoRefresh: 1,
  setAudioSample: 1,
  setAudioSampleBatch: 1,
  setInputPoll: 1,
  setInputState: 1,
  setControllerPortDevice: 2,
  reset: 0,
  run: 0,
  serializeSize: 0,
  serialize: 2,
  unserialize: 2,
  cheatReset: 0,
  cheatSet: 3,
  loadGame: 1,
  loadGameSpecial: 3,
  unloadGame: 0,
  getRegion: 0,
  getMemoryData: 1,
  getMemorySize: 1,
} as const;

export type RetroApi = Record<keyof typeof ENTRY_POINTS, (...args: number[]) => number>;

/** The entry points fill the function table downwards from this slot. */
export const FIRST_ENTRY_SLOT = 149;
/** The table cannot grow, so callbacks take the slots of RetroArch's unused dummy core. */
export const FIRST_CALLBACK_SLOT = 150;
/** A core's taps follow its seven callbacks. */
export const FIRST_TAP_SLOT = FIRST_CALLBACK_SLOT + 7;
/** Every print tap calls this slot. It leaves room for four taps of the other kinds. */
export const PRINT_SLOT = 161;
/** Up to eight exposed functions follow the taps. */
const FIRST_EXPOSED_SLOT = 162;

/** Gives a slot to each of some functions that a core has in no table, so that the host can call them. */
export function exposedSlots<Name extends string>(...names: Name[]): Record<Name, number>;
export function exposedSlots(...names: string[]): Record<string, number> {
  return Object.fromEntries(names.map((name, nth) => [name, FIRST_EXPOSED_SLOT + nth]));
}

/**
 * What a print tap has seen: a write to a port, a write to a register of the video chip, or an instruction that does
 * nothing and that may have a message after it.
 */
export const Print = { PORT: 0, VIDEO_REGISTER: 1, MARKER: 2 } as const;
export type Print = (typeof Print)[keyof typeof Print];

/** RETRO_DEVICE_ID_JOYPAD_* */
export const Joypad = {
  B: 0,
  Y: 1,
  SELECT: 2,
  START: 3,
  UP: 4,
  DOWN: 5,
  LEFT: 6,
  RIGHT: 7,
  A: 8,
  X: 9,
  L: 10,
  R: 11,
  L2: 12,
  R2: 13,
  L3: 14,
  R3: 15,
} as const;
export const JOYPAD_MASK = 256;

/** RETRO_DEVICE_* */
export const Device = { JOYPAD: 1, KEYBOARD: 3 } as const;

export function deviceSubclass(base: number, id: number): number {
  return ((id + 1) << 8) | base;
}

/** RETRO_MEMORY_* */
export const MemoryId = { SAVE_RAM: 0, RTC: 1, SYSTEM_RAM: 2, VIDEO_RAM: 3 } as const;

/** RETRO_PIXEL_FORMAT_* */
export const PixelFormat = { RGB1555: 0, XRGB8888: 1, RGB565: 2 } as const;

/** RETRO_ENVIRONMENT_*, without the "experimental" bit. */
export const Environment = {
  GET_CAN_DUPE: 3,
  SET_PERFORMANCE_LEVEL: 8,
  GET_SYSTEM_DIRECTORY: 9,
  SET_PIXEL_FORMAT: 10,
  SET_INPUT_DESCRIPTORS: 11,
  SET_KEYBOARD_CALLBACK: 12,
  GET_VARIABLE: 15,
  SET_VARIABLES: 16,
  GET_VARIABLE_UPDATE: 17,
  GET_LOG_INTERFACE: 27,
  GET_SAVE_DIRECTORY: 31,
  SET_SYSTEM_AV_INFO: 32,
  SET_CONTROLLER_INFO: 35,
  SET_MEMORY_MAPS: 36,
  SET_GEOMETRY: 37,
  GET_AUDIO_VIDEO_ENABLE: 47,
  GET_INPUT_BITMASKS: 51,
} as const;

/** Emscripten leaves the first kilobyte of the heap unused. The build makes a pad read set this byte. */
export const PAD_READ_FLAG = 16;
/** While the host has this byte set, the build makes a core leave out what only makes picture and sound. */
export const UNSEEN_FLAG = 17;
/** From here to the end of that kilobyte, a platform's quirks keep what a snapshot must hold. It starts as zeros. */
export const QUIRK_STATE = 896;
