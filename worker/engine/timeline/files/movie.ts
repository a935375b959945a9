import { base64, hex } from "@scure/base";
import { BOOT_TIME } from "../../../cores/libretro/core.ts";
import { resolveButtons } from "../../../platforms/contract/controls.ts";
import type { Platform } from "../../../platforms/contract/platform.ts";
import type { JournalEvent } from "../../journal/journal.ts";
import { type Recording, straightHead } from "../recording.ts";

export interface ReadRun {
  recording: Recording;
  notes: string[];
}

/** The title of a movie that names no ROM. */
export const UNTITLED = "a game";

export const FROM_FOREIGN_STATE =
  "This movie starts from another emulator's saved state or save RAM, which romtab cannot load. Only movies that start at power-on can be imported.";

/** Builds a run from another emulator's log, a frame at a time. */
export class MovieBuilder {
  readonly notes = new Set<string>();
  readonly #events: JournalEvent[] = [];
  readonly #held: string[] = [];
  #frame = 0;

  constructor(private readonly platform: Platform) {}

  /** `held` has the platform's own names, for each port. */
  addFrame(held: string[][], reset?: "soft" | "hard"): void {
    const frame = this.#frame++;
    // The console has only just been switched on.
    if (reset && !(frame === 0 && reset === "hard"))
      this.#events.push({ frame, kind: "reset", hard: reset === "hard" });
    for (const port of this.platform.ports.keys()) {
      const buttons = held[port] ?? [];
      if (buttons.join() === (this.#held[port] ?? "")) continue;
      this.#held[port] = buttons.join();
      this.#events.push({
        frame,
        kind: "input",
        port,
        buttons: resolveButtons(this.platform, port, buttons),
      });
    }
  }

  finish(emulator: string, about: Pick<Recording, "title" | "sha1" | "md5" | "coreOptions">): ReadRun {
    const head = straightHead({ frame: this.#frame, index: this.#events.length });
    const drift = `This movie was made with ${emulator}. Another emulator's timing may differ, so the replay can drift from the original.`;
    return {
      recording: {
        ...about,
        platform: this.platform.id,
        coreVersion: "",
        battery: new Uint8Array(),
        clock: BOOT_TIME,
        head,
        events: [this.#events],
        blobs: {},
        marks: [],
      },
      notes: [drift, ...[...this.notes].slice(0, 5)],
    };
  }
}

/** A header's checksum of the ROM: hex, or FCEUX's "base64:…". Some tools write zeros for none. */
export function checksumOf(value = ""): Pick<Recording, "sha1" | "md5"> {
  const encoded = /^base64:([A-Za-z\d+/]{21}[AQgw]==)$/.exec(value.trim())?.[1];
  const digits = encoded
    ? hex.encode(base64.decode(encoded))
    : value
        .trim()
        .toLowerCase()
        .replace(/^(0x|sha1:|md5:)/, "");
  const has = (length: number) => digits.length === length && /^(?!0+$)[\da-f]+$/.test(digits);
  return { sha1: has(40) ? digits : "", md5: has(32) ? digits : undefined };
}

/** Parses lines of "key value", with the keys in lower case. */
export function headerOf(lines: string[]): Map<string, string> {
  return new Map(
    lines.map((line) => [line.split(/\s/, 1)[0]?.toLowerCase() ?? "", line.replace(/^\S*\s*/, "")]),
  );
}

export function isSet(value: string | undefined): boolean {
  return /^(1|true)$/i.test(value ?? "");
}
