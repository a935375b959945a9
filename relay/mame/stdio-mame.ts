import { decode, encode } from "@msgpack/msgpack";
import { nanoid } from "nanoid";
import { WebSocket } from "ws";
import { type ArcadeNews, arcadeCommand } from "../../worker/protocol/arcade.ts";
import type { Outcome } from "../../worker/protocol/wire.ts";
import type { CallHooks } from "../calls/dispatcher.ts";
import type { Options } from "../cli/options.ts";
import { ARCADE_SOCKET_PATH } from "../rooms/arcade-socket.ts";
import { MameHost } from "./host.ts";

const RETRY_MS = 2000;

/** A stdio client's own MAME, shown on the relay's page whenever there is a relay. */
export class StdioMame {
  readonly #host: MameHost;
  readonly #session = nanoid();
  #socket: WebSocket | undefined;
  #isNamed = false;

  constructor(
    options: Options,
    private readonly relayAddressOf: (path: string) => URL,
    private readonly clientName: () => string,
  ) {
    this.#host = new MameHost(options, (news) => this.#send(news));
    this.#connect();
  }

  call(tool: string, args: Record<string, unknown>, hooks: CallHooks): Promise<Outcome> {
    const session = this.#session;
    this.#isNamed ||= this.#send({ kind: "client", session, name: this.clientName() });
    return this.#host.call({ tool, args, caller: { session, role: "owner" } }, hooks);
  }

  close(): Promise<void> {
    return this.#host.close();
  }

  #connect(): void {
    const { showcase } = this.#host;
    this.#socket = new WebSocket(this.relayAddressOf(ARCADE_SOCKET_PATH))
      .on("open", () => showcase.command({ kind: "watch" }))
      .on("message", (data) => showcase.command(arcadeCommand.parse(decode(data as Buffer))))
      .on("error", () => {})
      .on("close", () => {
        showcase.command({ kind: "watch" });
        setTimeout(() => this.#connect(), RETRY_MS).unref();
      });
  }

  #send(news: ArcadeNews): boolean {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(encode(news, { ignoreUndefined: true }));
    return true;
  }
}
