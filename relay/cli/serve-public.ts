import { upgradeWebSocket } from "@hono/node-server";
import { CallError } from "../../worker/base/errors.ts";
import { readCatalog } from "../local/catalog.ts";
import { CallLog } from "../rooms/calls/log.ts";
import { RoomDirectory } from "../rooms/shared/room-directory.ts";
import { version } from "../rooms/version.ts";
import { listen, peerAddress } from "../server/node/listen.ts";
import { site } from "../server/node/site.ts";
import { createPublicApp } from "../server/public-app.ts";
import { exitCleanly } from "./lifetime.ts";
import { type Options, wholeNumber } from "./options.ts";

const FOR_AN_OWNER = ["mame", "build", "headless", "token", "allow-origin"] as const;

export async function servePublic({ flags, publicUrl, dist, port, host }: Options): Promise<void> {
  if (!publicUrl)
    throw new CallError(
      "--public needs --public-url, the address that people will open, such as https://relay.example.",
    );
  const stray = FOR_AN_OWNER.find((flag) => flags[flag] !== undefined);
  if (stray) throw new CallError(`A public relay has no owner, so it cannot take --${stray}.`);
  const rooms = new RoomDirectory({
    catalog: await readCatalog(dist),
    log: flags.verbose ? new CallLog(true) : undefined,
    urls: () => [publicUrl.href],
    maxRooms:
      flags["max-rooms"] === undefined ? undefined : wholeNumber(flags["max-rooms"], "--max-rooms", 1),
  });
  const app = createPublicApp({
    rooms,
    upgradeWebSocket,
    peerAddress,
    site: site(dist, { isBehindProxy: true }),
  });
  const listening = await listen(app.fetch, port, host, { hasOwner: false });
  exitCleanly(async () => listening.close());
  console.log(
    `romtab ${version} is public at ${publicUrl}, and listens on http://127.0.0.1:${listening.port}`,
  );
}
