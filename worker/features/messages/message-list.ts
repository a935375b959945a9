import type { PrintedLine } from "../../engine/emulator/line-printer.ts";

/** `frame` counts the frames that had ended when its last character was printed. */
export interface Message extends Omit<PrintedLine, "instruction"> {
  frame: number;
}

export interface Listed {
  message: Message;
  /** Which of its frame's lines it is. */
  line: number;
  /** How many finished messages of its frame have matched before it. */
  earlier: number;
}

/** Which messages to keep: `limit` of them after the first `skip`, or with `last` the newest. */
interface Window {
  text?: string | undefined;
  skip: number;
  limit: number;
  last?: boolean;
}

/** Counts the messages of frame after frame and keeps one page of them, however many a game prints. */
export class MessageList {
  count = 0;
  #kept: Listed[] = [];
  /** Each channel's line that has not ended, as far as the frames have been added. */
  readonly #unfinished = new Map<string | undefined, Listed>();
  #latest = { frame: -1, finished: 0 };
  readonly #text: string;

  constructor(private readonly window: Window) {
    this.#text = window.text?.toLowerCase() ?? "";
  }

  add(frame: number, lines: readonly PrintedLine[]): void {
    if (lines.length === 0) return;
    this.#latest = { frame, finished: 0 };
    for (const [line, { instruction: _, ...printed }] of lines.entries()) {
      if (printed.breakpoint === undefined) this.#unfinished.delete(printed.channel);
      if (this.#text && !printed.text.toLowerCase().includes(this.#text)) continue;
      const listed = { message: { frame, ...printed }, line, earlier: this.#latest.finished };
      if (printed.unfinished) this.#unfinished.set(printed.channel, listed);
      else {
        this.#latest.finished++;
        this.#keep(listed);
      }
    }
  }

  /** How many finished messages have matched in a frame, which must be the last that was added or a later one. */
  finishedIn(frame: number): number {
    return frame === this.#latest.frame ? this.#latest.finished : 0;
  }

  /** Ends the list with the lines that have no end yet. */
  close(): Listed[] {
    for (const listed of this.#unfinished.values()) this.#keep(listed);
    this.#unfinished.clear();
    return this.#kept.slice(-this.window.limit);
  }

  #keep(listed: Listed): void {
    const { skip, limit, last } = this.window;
    if (this.count++ < skip || (!last && this.#kept.length === limit)) return;
    if (this.#kept.push(listed) > 2 * limit) this.#kept = this.#kept.slice(-limit);
  }
}

/** Drops the oldest until the rest fit in so many characters of a result. One always stays. */
export function newestThatFit(listed: Listed[], characters: number): Listed[] {
  let used = 0;
  const tooOld = listed.findLastIndex(({ message }) => {
    used += JSON.stringify(message).length + 1;
    return used > characters;
  });
  return listed.slice(Math.min(tooOld + 1, listed.length - 1));
}
