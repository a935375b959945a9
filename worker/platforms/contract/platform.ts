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
import type { Quirks } from "./quirks.ts";
import type { RomLayout } from "./rom-layout.ts";
import type { SoundChip } from "./sound-chip.ts";
import type { VideoChip } from "./video-chip.ts";

/**
 * How sure a file's content makes its platform: `certain` for a signature or a checksum, `likely` for
 * code or vectors that fit, and `possible` where only the size fits, which counts only with the extension.
 */
export type Confidence = "no" | "possible" | "likely" | "certain";

/** A ROM in the one form that is hashed, stored and given to the core, however it arrived. */
export interface CleanRom {
  bytes: Uint8Array;
  /** For the file that the core is given, without the dot. */
  extension: string;
  /** From the header, where there is one. */
  title?: string;
  /** What was repaired or assumed, a sentence each. */
  notes: string[];
  /** Its file lacked bytes, as one does that is still being written. */
  isShort?: boolean | undefined;
  assumed?: Assumption | undefined;
}

/** Options that a new run of a ROM needs, and a sentence that says why. They are no part of its hash. */
export interface Assumption {
  coreOptions: Record<string, string>;
  note: string;
}

/** What a core is given in place of a ROM's first bytes while it loads, and in place of the run's options. */
export interface StandIn {
  header?: Uint8Array | undefined;
  /** To pad the ROM to. */
  size?: number | undefined;
  options?: Record<string, string>;
}

/** A RETRO_DEVICE_ID_JOYPAD_* button, or a RETROK_* key. */
export type Signal = number | { key: number };

export interface Port {
  /** As the console labels it. A caller's `port` is the index of this in `Platform.ports`. */
  name: string;
  /** By the console's own name, in lower camel case. Journals store these, so they never change. */
  buttons: Record<string, Signal>;
  /** The RETRO_DEVICE_* to plug in, if not the plain joypad. */
  device?: number;
}

export interface Keyboard {
  keys: Record<string, Signal>;
  /** The keys to hold together for a character, or undefined where the keyboard has none. */
  chordFor(character: string): string[] | undefined;
  /** How long a key must be down, and then up, for the console's own keyboard scan to take it. */
  framesPerEdge: number;
}

/** A save as `Battery.write` takes it, made from someone's file. */
export interface ImportedSave {
  bytes: Uint8Array;
  /** What was unpacked or converted, a sentence each. */
  notes: string[];
  /** The real moment at which the file's clock was read, where the file says. */
  realTime?: number | undefined;
}

/** All that a cartridge or a disk keeps without power. */
export interface Battery {
  /** A copy. Empty where there is nothing to keep. `edited` is the ROM with its live edits and cheats. */
  read(core: Core, rom: Uint8Array, edited: Uint8Array): Uint8Array;
  /**
   * Returns notes on what it dropped or filled in. Throws, having changed nothing, if the save cannot fit.
   * Stored journals replay through this, so what it does with a save must never change.
   */
  write(core: Core, rom: Uint8Array, save: Uint8Array): string[];
  /** A save without what changes by itself, such as a ticking clock. The result is only for comparing. */
  withoutClock?(save: Uint8Array): Uint8Array;
  /** A `counter` goes on from where the game set it, and a `calendar` shows the machine's own date. */
  clockKind?(core: Core, rom: Uint8Array): "counter" | "calendar" | undefined;
  /** Whether a file is a save though it could be loaded as a game, as a written disk is. */
  isWrittenMedium?(file: Uint8Array): boolean;
  /** Converts the forms that other programs keep. Returns undefined for a file that needs no conversion. */
  fromFile?(file: Uint8Array, rom: Uint8Array | undefined): ImportedSave | undefined;
  /** The form that other emulators read, with any clock dated `realTime`. */
  toFile?(save: Uint8Array, rom: Uint8Array, realTime: number): Uint8Array;
  /** Throws if a save cannot be this cartridge's. Without this, it must fit the size that `read` gives. */
  checkSize?(core: Core, rom: Uint8Array, save: Uint8Array): void;
}

/** One of a console's CPUs. */
interface Processor extends Cpu {
  /** Its bus. This is called afresh after the core has run, so it must be cheap. The host adds `rom` to the regions. */
  memory?(core: Core, rom: Region): MemoryMap;
  /** What the debugger needs, fetched when it is first used. */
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
    /** The key that the header sets, in lower case, where BizHawk runs this as a mode of another console. */
    mode?: string;
    /** The buttons that it names differently, by its names in lower case and without spaces. */
    buttons?: Record<string, string>;
  };
  /** The core options for a movie that says it is PAL, where the ROM does not decide that. */
  palOptions?: Record<string, string>;
}

/** One console. Tools never ask which: whatever differs between consoles is said here. */
export interface Platform {
  id: string;
  name: string;
  core: CoreDescription;
  /**
   * Where the core's defaults are wrong for testing. Regression files name only the options that differ from these, so
   * they never change: a better default goes in `Quirks.defaults`.
   */
  coreOptions: Record<string, string>;
  /** Lowercase, without the dot. */
  extensions: string[];
  detect(file: Uint8Array, extension?: string): Confidence;
  /** What a file that `detect` accepts really is, with its article, if it is for a relative that shares the format. */
  relativeOf?(file: Uint8Array): string | undefined;
  /** Throws a `CallError` that says what is wrong with a file. Cleaning a clean ROM changes nothing. */
  clean(file: Uint8Array, name?: string): CleanRom;
  /** For a ROM whose header the core would refuse or misread. Its options start with `romtab_load_`. */
  standIn?(rom: Uint8Array, coreOptions: Record<string, string>): StandIn;
  ports: Port[];
  /** On the console itself. They are pressed through port 0, and so is the keyboard. */
  switches?: Record<string, Signal>;
  keyboard?: Keyboard;
  /** The first is the main one, which the tools and all the other members here speak of. */
  cpus: [main: Processor & Required<Pick<Processor, "memory">>, ...others: Processor[]];
  addressMap(rom: Uint8Array): AddressMap;
  /** Where the core keeps the ROM, so that edits and cheats can change it while it runs. */
  romChips(core: Core, rom: Uint8Array): RomChip[];
  /** How its hardware answers writes from outside the game, fetched as a machine boots. */
  access(): Promise<{ access: Access }>;
  /** How its tiles, layers and sprites decode. This and the next four are fetched on first use too. */
  video?(): Promise<{ video: VideoChip }>;
  /** What each channel of its sound chip plays. */
  sound?(): Promise<{ sound: SoundChip }>;
  /** The causes of a blank picture that its registers give away. */
  blackScreen(): Promise<{ blackScreen: BlackScreen }>;
  /** Its cheat devices' codes. Raw codes work everywhere. */
  codes?(): Promise<{ codes: CodeFormats }>;
  /** Its ROM's header and checksums. */
  romLayout(): Promise<{ romLayout: RomLayout }>;
  /** What romtab puts right in its core, and what it tells of instead. */
  quirks?(): Promise<{ quirks: Quirks }>;
  /** Where the core's RETRO_MEMORY_SAVE_RAM block is not the whole story. */
  battery?: Battery;
  /** Whether the core's own state holds all but the picture for this ROM under `coreOptions`, and saving disturbs nothing. */
  hasExactStates?(rom: Uint8Array): boolean;
  otherEmulators?: OtherEmulators;
  /** The usual size of the picture, and its width over its height on the console's own display. */
  screen: { width: number; height: number; aspect: number };
  /** What this core hides or gets wrong, a sentence each. */
  limitations: string[];
  /** Markdown for a programmer: memory map, video limits, input, and what gives a black screen. */
  sheet: string;
}
