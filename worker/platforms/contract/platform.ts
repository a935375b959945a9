import type { Cpu } from "../../base/memory/bus.ts";
import type { MemoryMap, Region } from "../../base/memory/map.ts";
import type { RomChip } from "../../base/memory/rom-chip.ts";
import type { Instrumentation } from "../../cores/instrumentation/description.ts";
import type { Core } from "../../cores/libretro/core.ts";
import type { CoreDescription } from "../../cores/libretro/description.ts";
import type { MesenMemories } from "../../formats/symbols/format.ts";
import type { Access } from "./access.ts";
import type { AddressMap } from "./address-map.ts";
import type { BlackScreen } from "./black-screen.ts";
import type { CodeFormats } from "./code-format.ts";
import type { DataPaths } from "./data-paths.ts";
import type { MessageChannels } from "./messages.ts";
import type { Quirks } from "./quirks.ts";
import type { RomLayout } from "./rom-layout.ts";
import type { SoundChip } from "./sound-chip.ts";
import type { VideoChip } from "./video-chip.ts";

/**
 * How surely a file belongs to a platform: `certain` for a signature or a checksum, `likely` for code or vectors that
 * fit, and `possible` if only the size fits, which counts only when the extension matches too.
 */
export type Confidence = "no" | "possible" | "likely" | "certain";

/** A ROM in the one form that is hashed, stored and given to the core, however it arrived. */
export interface CleanRom {
  bytes: Uint8Array;
  /** The extension, without the dot, of the file that the core is given. */
  extension: string;
  title?: string;
  /** What was repaired or assumed, a sentence each. */
  notes: string[];
  /** The file was missing bytes, perhaps because it was still being written. */
  isShort?: boolean | undefined;
  assumed?: Assumption | undefined;
}

/** Options that a new run of a ROM needs, and a note that says why. They do not affect the ROM's hash. */
export interface Assumption {
  coreOptions: Record<string, string>;
  note: string;
}

/** Changes to the ROM's first bytes, its size and the run's options, which only the core sees while it loads. */
export interface LoadOverrides {
  header?: Uint8Array | undefined;
  /** The size to pad the ROM to. */
  size?: number | undefined;
  options?: Record<string, string>;
}

/** A RETRO_DEVICE_ID_JOYPAD_* button, or a RETROK_* key. */
export type Signal = number | { key: number };

export interface Port {
  /** The label on the console. Callers identify a port by its index in `Platform.ports`. */
  name: string;
  /** The keys are the console's own names in lower camel case. Journals store them, so they never change. */
  buttons: Record<string, Signal>;
  /** The RETRO_DEVICE_* to plug in, if it is not the plain joypad. */
  device?: number;
}

export interface Keyboard {
  keys: Record<string, Signal>;
  /** Returns the keys to hold together to type a character, or undefined if the keyboard cannot type it. */
  chordFor(character: string): string[] | undefined;
  /** How many frames a key must stay down, and then up, for the console's keyboard scan to see it. */
  framesPerEdge: number;
}

/** A save file from another program, converted to the form that `Battery.write` takes. */
export interface ImportedSave {
  bytes: Uint8Array;
  /** What was unpacked or converted, a sentence each. */
  notes: string[];
  /** The wall-clock time at which the file's clock was saved, if the file records it. */
  realTime?: number | undefined;
}

/** Reads and writes the data that a cartridge or a disk keeps without power. */
export interface Battery {
  /** Returns a copy of the save, or no bytes if there is none. `edited` is the ROM with its live edits and cheats. */
  read(core: Core, rom: Uint8Array, edited: Uint8Array): Uint8Array;
  /**
   * Returns notes on what it dropped or filled in. Throws, having changed nothing, if the save cannot fit.
   * Stored journals replay through this, so what it does with a save must never change.
   */
  write(core: Core, rom: Uint8Array, save: Uint8Array): string[];
  /** Strips what changes by itself, such as a ticking clock. The result is only for comparing saves. */
  withoutClock?(save: Uint8Array): Uint8Array;
  /** A `counter` runs on from where the game set it, and a `calendar` shows the machine's own date. */
  clockKind?(core: Core, rom: Uint8Array): "counter" | "calendar" | undefined;
  /** Whether a file can be a save even though it would also load as a game, as a disk that a game wrote to does. */
  isWrittenMedium?(file: Uint8Array): boolean;
  /** Converts the forms that other programs keep. Returns undefined for a file that needs no conversion. */
  fromFile?(file: Uint8Array, rom: Uint8Array | undefined): ImportedSave | undefined;
  /** Converts a save to the form that other emulators read, with any clock dated `realTime`. */
  toFile?(save: Uint8Array, rom: Uint8Array, realTime: number): Uint8Array;
  /** Throws if a save cannot belong to this cartridge. By default, it must fit the size that `read` returns. */
  checkSize?(core: Core, rom: Uint8Array, save: Uint8Array): void;
}

interface Processor extends Cpu {
  /** Describes its bus. This is called again after the core has run, so it must be cheap. The host adds `rom`. */
  memory?(core: Core, rom: Region): MemoryMap;
  /** Loads what the debugger needs. */
  instrumentation?(): Promise<{ instrumentation: Instrumentation }>;
}

/** What is needed to read and write the files of other emulators that run a console. */
interface OtherEmulators {
  mesen?: MesenMemories;
  /** Set where FCEUX runs the console, so that its name lists and movies apply. */
  fceux?: true;
  bizHawk?: {
    /** The `Platform` of a movie's header in lower case, where that is not just the platform's id. */
    systems?: string[];
    /** The header key, in lower case, that marks this platform if BizHawk runs it as a mode of another console. */
    mode?: string;
    /** Maps BizHawk's button names, in lower case and without spaces, to ours where they differ. */
    buttons?: Record<string, string>;
  };
  /** The core options for a movie that says it is PAL, if the ROM does not decide that. */
  palOptions?: Record<string, string>;
}

/** Describes one console. Tools never check which console they have, so every difference belongs here. */
export interface Platform {
  id: string;
  name: string;
  core: CoreDescription;
  /**
   * Overrides the core's defaults where they are wrong for testing. Regression files name only the options that differ
   * from these, so these must never change. A better default goes in `Quirks.defaults`.
   */
  coreOptions: Record<string, string>;
  /** These are in lower case, without the dot. */
  extensions: string[];
  detect(file: Uint8Array, extension?: string): Confidence;
  /** If a file is really for a related machine that shares the format, describes it: "a program for the VIC-20". */
  relativeOf?(file: Uint8Array): string | undefined;
  /** Throws a `CallError` that says what is wrong with a file. Cleaning a clean ROM changes nothing. */
  clean(file: Uint8Array, name?: string): CleanRom;
  /** Works around a ROM that the core would refuse or misread. The options for this start with `romtab_load_`. */
  loadOverrides?(rom: Uint8Array, coreOptions: Record<string, string>): LoadOverrides;
  ports: Port[];
  /** The switches on the console itself. They are pressed through port 0, and so is the keyboard. */
  switches?: Record<string, Signal>;
  keyboard?: Keyboard;
  /** The first is the main CPU, to which the tools and all the other members refer. */
  cpus: [main: Processor & Required<Pick<Processor, "memory">>, ...others: Processor[]];
  addressMap(rom: Uint8Array): AddressMap;
  /** Where the core keeps the ROM, so that edits and cheats can change it while it runs. */
  romChips(core: Core, rom: Uint8Array): RomChip[];
  /** Loads the code that handles writes from outside the game. A machine loads it as it boots. */
  access(): Promise<{ access: Access }>;
  /** Loads the decoder of tiles, layers and sprites. This and the next four are loaded on first use. */
  video?(): Promise<{ video: VideoChip }>;
  sound?(): Promise<{ sound: SoundChip }>;
  /** Loads the checks that explain a blank picture from the console's registers. */
  blackScreen(): Promise<{ blackScreen: BlackScreen }>;
  /** Loads the description of its ports and DMA, by which a byte is followed to its origin. */
  dataPaths(): Promise<{ dataPaths: DataPaths }>;
  /** Loads the formats of its cheat devices. Raw codes work on every platform. */
  codes?(): Promise<{ codes: CodeFormats }>;
  romLayout(): Promise<{ romLayout: RomLayout }>;
  /** Loads the corrections to its core, and the warnings about what cannot be corrected. */
  quirks?(): Promise<{ quirks: Quirks }>;
  /** Loads the reader of debug messages. Without one, each call of its core's print tap is a character. */
  messages?(): Promise<{ messages: MessageChannels }>;
  /** This is needed only if the core's RETRO_MEMORY_SAVE_RAM block is not the complete save. */
  battery?: Battery;
  /** Whether the core's own states hold everything but the picture, and can be saved without side effects. */
  hasExactStates?(rom: Uint8Array): boolean;
  otherEmulators?: OtherEmulators;
  /** The usual size of the picture, and its aspect ratio on the console's own display. */
  screen: { width: number; height: number; aspect: number };
  /** What this core hides or gets wrong, a sentence each. */
  limitations: string[];
  /** Markdown for a programmer: memory map, video limits, input, and what gives a black screen. */
  sheet: string;
}
