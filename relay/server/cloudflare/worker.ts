/** The public relay on Cloudflare Workers. Each room is a Durable Object that runs the same app, and stores nothing. */
import { ROOM_ID } from "../../../worker/base/protocol/guests.ts";
import { createApp, type Env } from "./app.ts";
import { openSocket, upgradeWith } from "./sockets.ts";

// Deployments know the class by this name, from wrangler.json.
export { RoomObject as Room } from "./durable-object.ts";

const ROOM_PATH = new RegExp(`^/r/(${ROOM_ID})/`);

/** Outside a room, a socket is opened only to be closed with a reason. */
const upgradeWebSocket = upgradeWith((server, events) => {
  server.accept();
  openSocket(server, events);
});

let front: ReturnType<typeof createApp> | undefined;

export default {
  fetch(request: Request, env: Env): Response | Promise<Response> {
    const { origin, pathname } = new URL(request.url);
    const id = ROOM_PATH.exec(pathname)?.[1];
    if (id !== undefined) return env.ROOMS.get(env.ROOMS.idFromName(id)).fetch(request);
    front ??= createApp(origin, upgradeWebSocket);
    return front.app.fetch(request, env);
  },
};
