import { decode, encode } from "@msgpack/msgpack";
import { signal } from "@preact/signals";
import type { GuestMessage, ToGuest } from "../../worker/protocol/guests.ts";
import { siteUrl, socketUrl } from "../link/address.ts";
import type { Casts } from "../sharing/casts.ts";
import { preference } from "../shell/preference.ts";
import { say } from "../shell/toasts.tsx";
import { playCastSound } from "./guest-sound.ts";

const RETRY_MS = 1000;
const REPEAT_MS = 800;
const CASTS_PER_RECEIPT = 4;

export const guestName = preference("guestName", "");

/** A guest's place in someone's room. It needs no secure context, and comes back by itself. */
export class Visit {
  /** Why the room cannot be seen, if it cannot. */
  readonly problem = signal<string | undefined>("Connecting…");
  readonly ports = signal<number[]>([]);
  readonly casts = {
    stage: signal<Casts["stage"]>(null),
    picture: signal<Casts["picture"]>(null),
    feed: signal<Casts["feed"]>([]),
  };
  /** By port. */
  readonly #held = new Map<number, string[]>();
  #socket: WebSocket | undefined;
  #seen = 0;

  constructor(
    private readonly room: string,
    private readonly token: string,
  ) {
    this.#connect();
    setInterval(() => {
      this.send({ type: "seen", count: this.#seen });
      for (const [port, buttons] of this.#held)
        if (buttons.length > 0) this.send({ type: "buttons", port, buttons });
    }, REPEAT_MS);
  }

  press(port: number, buttons: string[]): void {
    this.#held.set(port, buttons);
    this.send({ type: "buttons", port, buttons });
  }

  /** The owner learns a name when a guest joins. */
  rename(name: string): void {
    guestName.value = name;
    this.#socket?.close();
  }

  send(message: GuestMessage): boolean {
    const isOpen = this.problem.peek() === undefined && this.#socket?.readyState === WebSocket.OPEN;
    if (isOpen) this.#socket?.send(encode(message, { ignoreUndefined: true }));
    return isOpen;
  }

  #connect(): void {
    const socket = Object.assign(new WebSocket(socketUrl(siteUrl, `/r/${this.room}/guest`)), {
      binaryType: "arraybuffer",
    });
    let dismissal: { reason: string; final: boolean } | undefined;
    [this.#socket, this.#seen] = [socket, 0];
    socket.onopen = () => socket.send(encode({ type: "join", token: this.token, name: guestName.value }));
    socket.onmessage = ({ data }) => {
      const message = decode(data) as ToGuest;
      if (message.type === "dismissed") dismissal = message;
      else if (message.type === "said") say(message.text);
      else if (message.type === "admitted")
        [this.ports.value, this.problem.value] = [message.ports, undefined];
      else this.#show(message);
    };
    socket.onclose = ({ reason }) => {
      this.problem.value = dismissal?.final
        ? dismissal.reason
        : `${dismissal?.reason || reason || "The connection was lost."} Trying again…`;
      if (dismissal?.final) this.casts.stage.value = null;
      else setTimeout(() => this.#connect(), RETRY_MS);
    };
  }

  #show({ kind, body }: ToGuest & { type: "cast" }): void {
    if (kind === "sound") playCastSound(decode(body) as Casts["sound"]);
    else this.casts[kind].value = decode(body) as never;
    if (++this.#seen % CASTS_PER_RECEIPT === 0) this.send({ type: "seen", count: this.#seen });
  }
}
