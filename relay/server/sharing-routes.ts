import { type Context, Hono } from "hono";
import type { UpgradeWebSocket } from "hono/ws";
import { hostingLimits } from "../../worker/base/limits.ts";
import { ROOM_ID, TOKEN } from "../../worker/base/protocol/guests.ts";
import type { RoomDirectory } from "../rooms/shared/room-directory.ts";
import { guestSocket, roomTabSocket } from "../rooms/shared/room-sockets.ts";
import type { RelayEnv } from "./http/env.ts";
import { limitBody } from "./http/errors.ts";
import { confirmReachable } from "./http/reachability.ts";
import { toolEndpoint } from "./http/tool-endpoint.ts";
import { mcpEndpoint } from "./mcp/endpoint.ts";
import { referencePages } from "./pages/index.ts";
import { clientAddress, type PeerAddress } from "./trust/peer.ts";

export interface SharingOptions {
  rooms: RoomDirectory;
  upgradeWebSocket: UpgradeWebSocket;
  peerAddress: PeerAddress;
}

/** The routes that a link can reach. A caller on these is never the owner. */
export function sharingRoutes({ rooms, upgradeWebSocket, peerAddress }: SharingOptions): Hono<RelayEnv> {
  const connector = (c: Context) => {
    const [id, address] = [c.req.param("room") as string, clientAddress(c, peerAddress)];
    return () => rooms.connect(id, address);
  };
  const agents = new Hono<RelayEnv>()
    .use(
      async (c, next) => {
        const { room, end } = connector(c)();
        const token = c.req.param("token") as string;
        try {
          await room.admitAgent(token);
          c.set("dispatcher", room.dispatcher);
          c.set("role", "agent");
          c.set("token", token);
          await next();
        } finally {
          // The room is held until its calls end, because a streamed answer outlasts this handler.
          void room.dispatcher.settled().then(end);
        }
      },
      limitBody(hostingLimits.messageBytes - hostingLimits.castBytes),
    )
    .route("/mcp", mcpEndpoint())
    .route("/tool", toolEndpoint())
    .route("/", referencePages());
  const room = `/r/:room{${ROOM_ID}}`;
  return new Hono<RelayEnv>()
    .get(
      `${room}/tab`,
      upgradeWebSocket((c) => roomTabSocket(connector(c))),
      confirmReachable,
    )
    .get(
      `${room}/guest`,
      upgradeWebSocket((c) => guestSocket(connector(c))),
      confirmReachable,
    )
    .route(`${room}/:token{${TOKEN}}`, agents);
}
