import { decode, encode } from "@msgpack/msgpack";
import type { WSEvents } from "hono/ws";
import { messageOf } from "../../../worker/base/errors.ts";
import { hostingLimits } from "../../../worker/base/limits.ts";
import { guestMessage } from "../../../worker/base/protocol/guests.ts";
import { KEEP_ALIVE, TRY_AGAIN_LATER } from "../../../worker/base/protocol/wire.ts";
import { INVALID_PAYLOAD, tabSocket } from "../tab-socket.ts";
import { Rate } from "./rate.ts";
import type { RoomConnection } from "./room-directory.ts";
import type { SharedRoom } from "./shared-room.ts";

const MAX_REASON = 120;
/** This close code is from RFC 6455. */
const MESSAGE_TOO_BIG = 1009;
const HELLO_MS = 10_000;

/**
 * Joins the room only once the socket is open, so that a failed upgrade leaves nothing behind. A refusal is sent as a
 * close, because a page cannot read the answer to an upgrade.
 */
function connectedEvents(
  begin: () => RoomConnection,
  maxBytes: number,
  eventsFor: (room: SharedRoom) => WSEvents,
): WSEvents {
  let connection: RoomConnection | undefined;
  let events: WSEvents | undefined;
  return {
    onOpen(event, socket) {
      try {
        connection = begin();
        events = eventsFor(connection.room);
        events.onOpen?.(event, socket);
      } catch (error) {
        socket.close(TRY_AGAIN_LATER, messageOf(error).slice(0, MAX_REASON));
      }
    },
    onMessage(event, socket) {
      if (event.data === KEEP_ALIVE) socket.send(KEEP_ALIVE);
      else if ((event.data as ArrayBuffer).byteLength <= maxBytes) events?.onMessage?.(event, socket);
      else socket.close(MESSAGE_TOO_BIG, `A message is binary, and ${maxBytes} bytes at most.`);
    },
    onClose(event, socket) {
      events?.onClose?.(event, socket);
      connection?.end();
      [connection, events] = [undefined, undefined];
    },
  };
}

export function roomTabSocket(begin: () => RoomConnection): WSEvents {
  return connectedEvents(begin, hostingLimits.messageBytes, (room) => {
    const events = tabSocket(room, false);
    const rate = new Rate(hostingLimits.tabMessagesPerSecond);
    let timer: ReturnType<typeof setTimeout> | undefined;
    return {
      ...events,
      onOpen(_, socket) {
        timer = setTimeout(() => socket.close(INVALID_PAYLOAD, "A tab says hello first."), HELLO_MS);
      },
      onMessage(event, socket) {
        clearTimeout(timer);
        if (rate.allows()) events.onMessage?.(event, socket);
        else
          socket.close(
            TRY_AGAIN_LATER,
            `A tab may send ${hostingLimits.tabMessagesPerSecond} messages a second.`,
          );
      },
    };
  });
}

export function guestSocket(begin: () => RoomConnection): WSEvents {
  return connectedEvents(begin, hostingLimits.guestMessageBytes, ({ guests }) => {
    let id = 0;
    return {
      onOpen(_, socket) {
        id = guests.enter({
          send: (bytes) => socket.readyState === 1 && socket.send(bytes),
          close: () => socket.close(1000),
        });
      },
      onMessage({ data }, socket) {
        try {
          guests.receive(id, guestMessage.parse(decode(data as ArrayBuffer)));
        } catch {
          socket.send(encode({ type: "dismissed", reason: "That is not a guest's message.", final: true }));
          socket.close(INVALID_PAYLOAD);
        }
      },
      onClose: () => guests.leave(id),
    };
  });
}
