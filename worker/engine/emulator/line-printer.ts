import type { Bus } from "../../base/memory/bus.ts";
import type { Core, PrintState } from "../../cores/libretro/core.ts";
import { LONGEST_LINE, type MessageChannels, type Printer } from "../../platforms/contract/messages.ts";

/** One line of a game's debug messages, or of a logging breakpoint. */
export interface PrintedLine {
  text: string;
  channel?: string | undefined;
  level?: string | undefined;
  breakpoint?: number;
  /** It has no end yet. The channel's next line is this one again, with more text. */
  unfinished?: true;
  /** How many of the frame's instructions had begun. Only the instrumented core knows. */
  instruction?: number | undefined;
}

/** A console whose platform says nothing else has one port, which takes a character at a time. */
export const characterPort: MessageChannels = (printer) => ({
  printed: (_kind, _address, value) => printer.write("", String.fromCharCode(value & 0xff)),
});

/** What is left of a game's printing when it is reset, or when a state is loaded. */
export function interrupted(state: PrintState | undefined): PrintState | undefined {
  return state?.lines && { lines: state.lines, isInterrupted: true };
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** Bytes that are not UTF-8 are taken for Latin-1. */
function decode(bytes: string): string {
  if (!/[\x80-\xff]/.test(bytes)) return bytes;
  try {
    return utf8.decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
  } catch {
    return bytes.replace(/[\x80-\x9f]/g, "\ufffd");
  }
}

/** A record with one entry set or removed. An empty one is undefined, so that a silent game adds nothing to a snapshot. */
function withEntry<Value>(record: Record<string, Value> | undefined, name: string, value: Value | undefined) {
  const { [name]: _, ...others } = record ?? {};
  if (value !== undefined) return { ...others, [name]: value };
  return Object.keys(others).length > 0 ? others : undefined;
}

/** Gathers what one core prints into lines, a frame at a time. */
export class LinePrinter implements Printer {
  countInstructions: (() => number) | undefined;
  #finished: PrintedLine[] = [];
  /** For each channel whose unfinished line has grown in this frame, the instruction that last added to it. */
  readonly #grown = new Map<string, number | undefined>();

  constructor(
    readonly core: Core,
    private readonly currentBus: () => Bus,
  ) {}

  /** The lines of the frame that ran last, as far as it ran. The unfinished ones come after the others. */
  get lines(): PrintedLine[] {
    if (this.#grown.size === 0) return this.#finished;
    const unfinished = Array.from(this.#grown, ([channel, instruction]) => ({
      ...this.#line(channel, this.core.printState?.lines?.[channel] ?? ""),
      unfinished: true as const,
      instruction,
    }));
    return [...this.#finished, ...unfinished];
  }

  startFrame(): void {
    this.#finished = [];
    this.#grown.clear();
    const { isInterrupted, lines = {} } = this.core.printState ?? {};
    if (!isInterrupted) return;
    this.core.printState = undefined;
    for (const [channel, text] of Object.entries(lines)) this.add(this.#line(channel, text));
  }

  bus(): Bus {
    // Banks may have been switched since the frame began.
    this.core.revision++;
    return this.currentBus();
  }

  add(line: PrintedLine): void {
    this.#finished.push({ ...line, instruction: this.countInstructions?.() });
  }

  write(channel: string, text: string, level?: string): void {
    const { printState } = this.core;
    const before = printState?.lines?.[channel] ?? "";
    let [line, hasChanged] = [before, false];
    for (const character of text) {
      if (character !== "\n" && character !== "\t" && (character < " " || character === "\x7f")) continue;
      hasChanged = true;
      if (character === "\n" || line.length === LONGEST_LINE) {
        if (line) this.add(this.#line(channel, line, level));
        line = "";
      }
      if (character !== "\n") line += character;
    }
    if (!hasChanged) return;
    if (line) this.#grown.set(channel, this.countInstructions?.());
    else this.#grown.delete(channel);
    if (line !== before)
      this.#keep(withEntry(printState?.lines, channel, line || undefined), printState?.memory);
  }

  recall(name: string): string | number | undefined {
    return this.core.printState?.memory?.[name];
  }

  remember(name: string, value: string | number | undefined): void {
    const { lines, memory } = this.core.printState ?? {};
    if (value !== memory?.[name]) this.#keep(lines, withEntry(memory, name, value));
  }

  #keep(lines: PrintState["lines"], memory: PrintState["memory"]): void {
    this.core.printState = (lines || memory) && { lines, memory };
  }

  #line(channel: string, bytes: string, level?: string): PrintedLine {
    return { text: decode(bytes), channel: channel || undefined, level };
  }
}
