import { decode, encode } from "@msgpack/msgpack";
import type { WSEvents } from "hono/ws";
import { tabMessage } from "../../worker/base/protocol/tab-messages.ts";
import type { Room, Tab } from "./room.ts";

/** This close code from RFC 6455 says that a message's data did not fit its type. */
export const INVALID_PAYLOAD = 1007;

export function tabSocket(room: Pick<Room, "receive" | "leave">, mayUseFiles: boolean): WSEvents {
  let tab: Tab | undefined;
  return {
    onMessage({ data }, socket) {
      tab ??= {
        send: (message) => socket.send(encode(message, { ignoreUndefined: true })),
        close: () => socket.close(1000),
        mayUseFiles,
      };
      try {
        room.receive(tab, tabMessage.parse(decode(data as ArrayBuffer)));
      } catch {
        socket.close(INVALID_PAYLOAD, "That is not a romtab message.");
      }
    },
    onClose: () => tab && room.leave(tab),
  };
}
