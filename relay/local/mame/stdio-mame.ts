import { decode, encode } from "@msgpack/msgpack";
import { nanoid } from "nanoid";
import { WebSocket } from "ws";
import type * as z from "zod";
import { CallError } from "../../../worker/base/errors.ts";
import {
  type ArcadeNews,
  arcadeCommand,
  romsAnswer,
  type romsQuestion,
} from "../../../worker/base/protocol/arcade.ts";
import type { LoadedRoms, Outcome } from "../../../worker/base/protocol/wire.ts";
import { ARCADE_SOCKET_PATH } from "../../rooms/arcade-socket.ts";
import type { CallHooks } from "../../rooms/call.ts";
import { inLibrary } from "../files/loaded-roms.ts";
import { MameHost, type MameOptions } from "./host.ts";

const RETRY_MS = 2000;

const message = arcadeCommand.or(romsAnswer);

/** A stdio client's own MAME, shown on the relay's page whenever there is a relay. */
export class StdioMame {
  readonly #host: MameHost;
  readonly #session = nanoid();
  readonly #awaitedRoms = new Map<string, (roms?: LoadedRoms) => void>();
  #socket: WebSocket | undefined;
  #hasSentName = false;

  constructor(
    options: MameOptions,
    private readonly relayAddressOf: (path: string) => URL,
    private readonly clientName: () => string,
  ) {
    this.#host = new MameHost(
      options,
      (news) => this.#send(news),
      inLibrary(() => this.#loadedRoms()),
    );
    this.#connect();
  }

  call(tool: string, args: Record<string, unknown>, hooks: CallHooks): Promise<Outcome> {
    const session = this.#session;
    this.#hasSentName ||= this.#send({ kind: "client", session, name: this.clientName() });
    return this.#host.call({ tool, args, caller: { session, role: "owner" } }, hooks);
  }

  close(): Promise<void> {
    return this.#host.close();
  }

  #connect(): void {
    const { screens } = this.#host;
    this.#socket = new WebSocket(this.relayAddressOf(ARCADE_SOCKET_PATH))
      .on("open", () => screens.command({ kind: "watch" }))
      .on("message", (data) => {
        const parsed = message.parse(decode(data as Buffer));
        if (parsed.kind === "roms") this.#awaitedRoms.get(parsed.id)?.(parsed.roms);
        else screens.command(parsed);
      })
      .on("error", () => {})
      .on("close", () => {
        screens.command({ kind: "watch" });
        for (const settle of this.#awaitedRoms.values()) settle();
        setTimeout(() => this.#connect(), RETRY_MS).unref();
      });
  }

  /** With no relay there is no tab, and so no console has a ROM loaded. */
  async #loadedRoms(): Promise<LoadedRoms> {
    const id = nanoid();
    if (!this.#send({ kind: "listRoms", id })) return { paths: [], sha1s: [] };
    const roms = await new Promise<LoadedRoms | undefined>((resolve) => this.#awaitedRoms.set(id, resolve));
    this.#awaitedRoms.delete(id);
    if (roms) return roms;
    throw new CallError("the relay did not say whether it is a loaded ROM. Call again", 503);
  }

  #send(news: ArcadeNews | z.infer<typeof romsQuestion>): boolean {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(encode(news, { ignoreUndefined: true }));
    return true;
  }
}
