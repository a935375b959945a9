import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { hostingLimits, limits } from "../../../worker/base/limits.ts";

const OVERHEAD = 1 << 20;
const PING_MS = 30_000;

/** Gives each route its own limit before a message is buffered, and closes sockets whose other end has vanished. */
export class Sockets extends WebSocketServer {
  constructor(private readonly hasOwner: boolean) {
    super({ noServer: true });
  }

  override handleUpgrade(
    request: IncomingMessage,
    stream: Duplex,
    head: Buffer,
    done: (socket: WebSocket, request: IncomingMessage) => void,
  ): void {
    const path = request.url?.split("?")[0] ?? "";
    const isOwners = this.hasOwner && ["/tab", "/arcade"].includes(path);
    this.options.maxPayload = isOwners
      ? limits.tabMessageBytes + OVERHEAD
      : path.endsWith("/tab")
        ? hostingLimits.messageBytes
        : hostingLimits.guestMessageBytes;
    super.handleUpgrade(request, stream, head, (socket) => {
      // The owner's sockets are not pinged, because its tab is on this machine and may be stopped in a debugger.
      if (!isOwners) keepAlive(socket);
      done(socket, request);
    });
  }
}

function keepAlive(socket: WebSocket): void {
  let isHeard = true;
  const timer = setInterval(() => {
    if (isHeard) socket.ping();
    else socket.terminate();
    isHeard = false;
  }, PING_MS).unref();
  socket.on("pong", () => {
    isHeard = true;
  });
  socket.on("close", () => clearInterval(timer));
}
