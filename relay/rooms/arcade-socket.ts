import { decode, encode } from "@msgpack/msgpack";
import type { WSEvents } from "hono/ws";
import { type ArcadeCommand, arcadeNews, romsQuestion } from "../../worker/base/protocol/arcade.ts";
import type { LoadedRoms } from "../../worker/base/protocol/wire.ts";
import type { Room } from "./room.ts";
import { INVALID_PAYLOAD } from "./tab-socket.ts";

export const ARCADE_SOCKET_PATH = "/arcade";

const message = arcadeNews.or(romsQuestion);

/** The socket on which a `romtab stdio --mame` shows its MAME, which it runs itself with its client's environment. */
export function arcadeSocket(room: Room): WSEvents {
  const machines = new Set<string>();
  let obey: (command: ArcadeCommand) => void;
  return {
    onOpen(_, socket) {
      obey = (command) => socket.send(encode(command, { ignoreUndefined: true }));
      room.arcades.add(obey);
    },
    onMessage({ data }, socket) {
      try {
        const news = message.parse(decode(data as ArrayBuffer));
        if (news.kind === "listRoms") {
          const answer = (roms?: LoadedRoms) =>
            socket.send(encode({ kind: "roms", id: news.id, roms }, { ignoreUndefined: true }));
          room.loadedRoms().then(answer, () => answer());
          return;
        }
        if (news.kind === "machine") machines.add(news.machine.id);
        if (news.kind === "ended") machines.delete(news.id);
        room.showArcade(news);
      } catch {
        socket.close(INVALID_PAYLOAD, "That is not a romtab message.");
      }
    },
    onClose() {
      room.arcades.delete(obey);
      for (const id of machines) room.showArcade({ kind: "ended", id });
    },
  };
}
