import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import { getConnInfo } from "@hono/node-server/conninfo";
import { CallError, messageOf, quote } from "../../../worker/base/errors.ts";
import type { PeerAddress } from "../trust/peer.ts";
import { Sockets } from "./sockets.ts";

/** This is longer than clients keep an idle connection, so that they never send on one that is closing. */
const KEEP_ALIVE_MS = 120_000;

type Fetch = Parameters<typeof createAdaptorServer>[0]["fetch"];

export interface Listening {
  port: number;
  close(): void;
}

export const peerAddress: PeerAddress = (c) => getConnInfo(c).remote.address;

export function isLoopback(host: string): boolean {
  return ["127.0.0.1", "::1", "localhost"].includes(host);
}

function explain(error: unknown, host: string, port: number): CallError {
  const { code } = error as NodeJS.ErrnoException;
  if (code === "EADDRINUSE") {
    return new CallError(
      `Port ${port} is in use. If romtab has it, open http://127.0.0.1:${port}/; otherwise give another with --port.`,
    );
  }
  if (code === "EACCES")
    return new CallError(`This user may not listen on port ${port}. Give one above 1023 with --port.`);
  return new CallError(
    `Cannot listen on ${quote(host)} (${code ?? messageOf(error)}). Give --host an address of this machine, or leave it and HOST out.`,
  );
}

/** Listens on IPv4 and IPv6 loopback, and on `host` if that is another address. */
export async function listen(
  fetch: Fetch,
  wantedPort: number,
  host = "127.0.0.1",
  { hasOwner = true } = {},
): Promise<Listening> {
  const open: { server: Server; sockets: Sockets }[] = [];
  let port = wantedPort;
  const close = () => {
    for (const { server, sockets } of open) {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
    }
  };
  const wildcards: Record<string, string[]> = { "0.0.0.0": ["0.0.0.0", "::1"], "::": ["::"] };
  for (const address of wildcards[host] ?? [...(isLoopback(host) ? [] : [host]), "127.0.0.1", "::1"]) {
    const sockets = new Sockets(hasOwner);
    const server = createAdaptorServer({ fetch, websocket: { server: sockets } }) as Server;
    server.keepAliveTimeout = KEEP_ALIVE_MS;
    try {
      await once(server.listen(port, address), "listening");
      port = (server.address() as AddressInfo).port;
      open.push({ server, sockets });
    } catch (error) {
      // Many machines and containers have no IPv6.
      if (address === "::1" && (error as NodeJS.ErrnoException).code !== "EADDRINUSE") continue;
      close();
      throw explain(error, address, port);
    }
  }
  return { port, close };
}
