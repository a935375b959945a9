import type { ResultOf } from "../../../worker/base/calls/declare.ts";
import { limits } from "../../../worker/base/limits.ts";
import type { listMessages } from "../../../worker/features/messages/list-messages.ts";
import type { Message } from "../../../worker/features/messages/message-list.ts";
import { callOn } from "../../tab/person.ts";
import type { MachineHandle } from "../../workspace/machine-handle.ts";

type Result = ResultOf<typeof listMessages>;

const MOST_SHOWN = 300;
/** Play waits while frames are replayed. If the whole run takes more seconds than this, only its end is shown. */
const QUICK_REPLAY = 0.3;
const RECENT_FRAMES = 600;

export interface Shown {
  messages: Message[];
  /** The list has every message from this frame on. */
  from: number;
}

/** Keeps the newest messages of a machine's branch, and while it plays asks only for the new ones. */
export class MessageReader {
  #from = 0;
  #messages: Message[] = [];
  #polled: Pick<Result, "branch" | "since"> | undefined;

  /** With `isPatient`, it waits for any replay. */
  constructor(
    private readonly machine: MachineHandle,
    private readonly text: string,
    private readonly isPatient: boolean,
  ) {}

  async read(): Promise<Shown> {
    const { machine } = this;
    const polled = machine.isRunning ? this.#polled : undefined;
    const news = polled && (await this.#ask({ ...polled.since, limit: MOST_SHOWN }));
    const goesOn =
      news && news.branch === polled.branch && news.since.from >= polled.since.from && !news.truncated;
    const result = goesOn ? news : await this.#readAll();
    const repeated = new Set(result.messages.filter(isGames).map(({ channel }) => channel));
    const old = goesOn
      ? this.#messages.filter(({ unfinished, channel }) => !unfinished || !repeated.has(channel))
      : [];
    this.#keep([...old, ...result.messages], result.truncated);
    this.#polled = machine.isRunning ? result : undefined;
    return { messages: this.#messages, from: this.#from };
  }

  /** Stands the machine just after the instruction that printed a message of the list. */
  goTo(message: Message, messages: Message[]): Promise<unknown> {
    const { frame } = message;
    const isBefore = (other: Message) => other.frame === frame && (!other.unfinished || message.unfinished);
    const skip = messages.filter(isBefore).indexOf(message);
    this.machine.yieldToPerson();
    return this.#ask({ from: frame, to: frame, skip, limit: 1, goto: true });
  }

  async #readAll(): Promise<Result> {
    const { frame } = this.machine.status.peek();
    const recent = Math.max(0, frame - RECENT_FRAMES);
    // The recorded future is listed too, so that the list stays as it is when a click goes back.
    const all = { to: limits.runFrames, last: MOST_SHOWN };
    if (this.#from > frame || (this.#from > recent && this.#messages.length === 0)) this.#from = recent;
    const result = await this.#ask({
      ...all,
      from: this.#from,
      ...(!this.isPatient && { timeBudget: QUICK_REPLAY }),
    });
    if (!result.stopped) return result;
    this.#from = Math.max(this.#from, recent);
    return this.#ask({ ...all, from: this.#from });
  }

  /** A message is found again by its place in its frame, so a frame is kept whole or not at all. */
  #keep(messages: Message[], isCut = false): void {
    const newest = messages.slice(-MOST_SHOWN);
    const oldest = newest[0]?.frame ?? 0;
    const later = newest.filter(({ frame }) => frame > oldest);
    const dropsOldest = (isCut || newest.length < messages.length) && later.length > 0;
    this.#messages = dropsOldest ? later : newest;
    if (dropsOldest) this.#from = oldest + 1;
  }

  #ask(args: Record<string, unknown>): Promise<Result> {
    return callOn<Result>(this.machine, "watch", { op: "messages", text: this.text, ...args });
  }
}

const isGames = ({ breakpoint }: Message) => breakpoint === undefined;
