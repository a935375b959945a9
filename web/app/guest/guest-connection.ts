import { decode, encode } from "@msgpack/msgpack";
import { signal } from "@preact/signals";
import type { GuestMessage, ToGuest } from "../../../worker/base/protocol/guests.ts";
import { KEEP_ALIVE } from "../../../worker/base/protocol/wire.ts";
import { siteUrl, socketUrl } from "../../link/address.ts";
import type { Broadcasts } from "../../link/sharing/broadcasts.ts";
import { keepAlive, untilRelayAnswers } from "../../link/sockets.ts";
import { preference } from "../../ui/preference.ts";
import { say } from "../../ui/toasts.tsx";
import { playCastSound } from "./guest-sound.ts";

/** Retries slow down after this many, because each one costs a hosted relay two requests while the owner is away. */
const QUICK_RETRIES = 60;
const SLOW_RETRY_MS = 20_000;
/** The screen is cleared only after this wait, so that it does not blink when a new picture follows at once. */
const BLANK_MS = 500;
const REPEAT_MS = 800;
const CASTS_PER_RECEIPT = 4;

export const guestName = preference("guestName", "");

/** A guest's socket to a shared room. It needs no secure context, and reconnects by itself. */
export class GuestConnection {
  /** Why the room cannot be seen, if it cannot. */
  readonly problem = signal<string | undefined>("Connecting…");
  readonly ports = signal<number[]>([]);
  readonly casts = {
    stage: signal<Broadcasts["stage"]>(null),
    picture: signal<Broadcasts["picture"]>(null),
    feed: signal<Broadcasts["feed"]>([]),
  };
  /** The buttons that are held on each port. */
  readonly #held = new Map<number, string[]>();
  #socket: WebSocket | undefined;
  #seen = 0;
  /** The value of `#seen` that was last reported to the relay. */
  #reported = 0;
  #failures = 0;
  #blanking: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly room: string,
    private readonly token: string,
  ) {
    this.#connect();
    setInterval(() => {
      if (this.#seen !== this.#reported) this.#report();
      for (const [port, buttons] of this.#held)
        if (buttons.length > 0) this.send({ type: "buttons", port, buttons });
    }, REPEAT_MS);
  }

  press(port: number, buttons: string[]): void {
    this.#held.set(port, buttons);
    this.send({ type: "buttons", port, buttons });
  }

  /** Reconnects, because the owner learns a guest's name only when the guest joins. */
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
    const url = socketUrl(siteUrl, `/r/${this.room}/guest`);
    const socket = Object.assign(new WebSocket(url), { binaryType: "arraybuffer" });
    keepAlive(socket);
    let dismissal: { reason: string; final: boolean } | undefined;
    this.#socket = socket;
    socket.onopen = () => socket.send(encode({ type: "join", token: this.token, name: guestName.value }));
    socket.onmessage = ({ data }) => {
      if (data === KEEP_ALIVE) return;
      const message = decode(data) as ToGuest;
      if (message.type === "dismissed") dismissal = message;
      else if (message.type === "said") say(message.text);
      else if (message.type === "admitted") {
        [this.#seen, this.#reported, this.#failures] = [0, 0, 0];
        [this.ports.value, this.problem.value] = [message.ports, undefined];
      } else this.#show(message);
    };
    socket.onclose = ({ reason }) => {
      this.problem.value = dismissal?.final
        ? dismissal.reason
        : `${dismissal?.reason || reason || "The connection was lost."} Trying again…`;
      if (dismissal?.final) this.casts.stage.value = null;
      else
        setTimeout(
          () => untilRelayAnswers(url).then(() => this.#connect()),
          ++this.#failures > QUICK_RETRIES ? SLOW_RETRY_MS : 0,
        );
    };
  }

  #show({ kind, body }: ToGuest & { type: "cast" }): void {
    if (kind === "sound") playCastSound(decode(body) as Broadcasts["sound"]);
    else if (kind === "picture") this.#showPicture(decode(body) as Broadcasts["picture"]);
    else if (kind === "stage") this.casts.stage.value = decode(body) as Broadcasts["stage"];
    else this.casts.feed.value = decode(body) as Broadcasts["feed"];
    if (++this.#seen % CASTS_PER_RECEIPT === 0) this.#report();
  }

  #showPicture(picture: Broadcasts["picture"]): void {
    clearTimeout(this.#blanking);
    if (picture) this.casts.picture.value = picture;
    else this.#blanking = setTimeout(() => (this.casts.picture.value = null), BLANK_MS);
  }

  #report(): void {
    if (this.send({ type: "seen", count: this.#seen })) this.#reported = this.#seen;
  }
}
