/** The editor's debug console, which shows what the game prints and takes tool calls. */
import { CallError, messageOf } from "../../../worker/base/errors.ts";
import type { SendEvent } from "./execution.ts";
import type { RemoteMachine, Status } from "./remote-machine.ts";

/** A call is written as in the docs, for example `input {"op": "press", "buttons": ["start"]}`. */
const TOOL_CALL = /^\s*(\w+)\s*(\{.*\})\s*$/s;
const MESSAGES_AT_ONCE = 200;

interface Messages {
  messages: { frame: number; text: string; unfinished?: true }[];
  since: Record<string, number>;
}

export class DebugConsole {
  #since: Record<string, number> | undefined;

  constructor(
    private readonly remote: RemoteMachine,
    private readonly send: SendEvent,
  ) {}

  /** Prints the messages that have come since the last time. */
  async showMessages({ frame }: Status): Promise<void> {
    const request = { op: "messages", ...(this.#since ?? { from: frame }), limit: MESSAGES_AT_ONCE };
    const { messages, since } = await this.remote.call<Messages>("watch", request);
    this.#since = since;
    for (const message of messages.filter(({ unfinished }) => !unfinished))
      this.send("output", { category: "stdout", output: `[frame ${message.frame}] ${message.text}\n` });
  }

  /** Returns undefined if the text is not a tool call. */
  async run(text: string): Promise<{ result: string; variablesReference: 0 } | undefined> {
    const [, tool, json] = TOOL_CALL.exec(text) ?? [];
    if (tool === undefined || json === undefined) return undefined;
    const args = await Promise.resolve(json)
      .then(JSON.parse)
      .catch((error) =>
        Promise.reject(new CallError(`The arguments of ${tool} are not JSON. ${messageOf(error)}`)),
      );
    return {
      result: JSON.stringify(await this.remote.call(tool, args), undefined, 2),
      variablesReference: 0,
    };
  }
}
