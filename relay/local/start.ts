import { networkInterfaces } from "node:os";
import { upgradeWebSocket } from "@hono/node-server";
import { nanoid } from "nanoid";
import open from "open";
import { CallError, messageOf } from "../../worker/base/errors.ts";
import { Dispatcher } from "../rooms/calls/dispatcher.ts";
import { CallLog } from "../rooms/calls/log.ts";
import { Room } from "../rooms/room.ts";
import { RoomDirectory } from "../rooms/shared/room-directory.ts";
import { createApp } from "../server/app.ts";
import { mameIsOff } from "../server/mcp/categories.ts";
import { isLoopback, listen, peerAddress } from "../server/node/listen.ts";
import { site } from "../server/node/site.ts";
import { readPublication, writePublication } from "../server/trust/publication.ts";
import { defaultProfile, HeadlessBrowser } from "./browser/headless.ts";
import { Builder } from "./building/builder.ts";
import { isMameTool, readCatalog } from "./catalog.ts";
import { inLibrary } from "./files/loaded-roms.ts";
import { localFiles } from "./files/local-files.ts";
import { rootFolders } from "./files/root-folders.ts";
import { MameHost } from "./mame/host.ts";

const TAB_WAIT_MS = 5000;
/** A call waits this much longer for a tab when the relay itself is starting a browser. */
const BROWSER_WAIT_MS = 30_000;

export interface RelayOptions {
  /** The build's output folder. */
  dist: URL;
  port: number;
  host: string | undefined;
  token: string | undefined;
  allowedOrigins: string[];
  publicUrl: URL | undefined;
  idleMs: number;
  flags: Partial<
    Record<"build" | "headless" | "mame" | "no-open" | "verbose", boolean> & { profile: string }
  >;
}

export interface RunningRelay {
  url: string;
  remoteUrls: string[];
  token: string;
  /** Gives the owner's address for a path. On a published relay it holds the token. */
  addressOf(path: string): string;
  dispatcher: Dispatcher;
  /** Opens the page in a browser at most once, and only if that is wanted and there is no tab. */
  openPage(): Promise<void>;
  close(): Promise<void>;
}

function remoteHosts(host: string | undefined): string[] {
  if (host === undefined || isLoopback(host)) return [];
  if (host !== "0.0.0.0" && host !== "::") return [host.includes(":") ? `[${host}]` : host];
  const all = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);
  const found = all
    .filter(({ internal, family }) => !internal && family === "IPv4")
    .map(({ address }) => address);
  return found.length > 0 ? found : ["0.0.0.0"];
}

export async function startRelay(
  options: RelayOptions,
  { opensPageOnDemand = false } = {},
): Promise<RunningRelay> {
  const { flags, idleMs, dist, allowedOrigins, publicUrl } = options;
  const earlier = await readPublication(options.port);
  const token = options.token ?? (publicUrl && earlier?.token) ?? nanoid(32);
  const addressOf = (path: string) => {
    const address = new URL(path, url);
    if (publicUrl) address.searchParams.set("token", token);
    return address.href;
  };
  if (flags.profile !== undefined && !flags.headless) throw new CallError("--profile goes with --headless.");
  let mayOpenPage = !flags["no-open"] && !flags.headless;
  const openPage = async () => {
    if (!mayOpenPage || room.hasTab) return;
    mayOpenPage = false;
    await open(addressOf("/")).catch(() =>
      console.error(`romtab: no browser could be opened. Open ${addressOf("/")} yourself.`),
    );
  };
  const room: Room = new Room({
    idleMs,
    waitMs: flags.headless || (opensPageOnDemand && mayOpenPage) ? BROWSER_WAIT_MS : TAB_WAIT_MS,
    howToOpen: () => `Open ${addressOf("/")} in a browser, or start romtab with --headless; then call again.`,
    onTabWanted: opensPageOnDemand ? openPage : undefined,
    builds: flags.build ?? false,
    callBuild: (session, args) =>
      dispatcher.call({ tool: "build", args, caller: { session, role: "owner" } }, {}),
  });
  const log = new CallLog(flags.verbose ?? false);
  const isLoadedRom = inLibrary(() => room.loadedRoms());
  const mame = flags.mame ? new MameHost(options, (news) => room.showArcade(news), isLoadedRom) : undefined;
  if (mame) room.arcades.add((command) => mame.screens.command(command));
  const builder = new Builder({
    mayBuild: flags.build ?? false,
    dist,
    isLoadedRom,
    // With no tab the call is dropped, because a tab that comes back catches up by itself.
    call: async (request) => room.hasTab && dispatcher.call(request, {}),
  });
  const dispatcher: Dispatcher = new Dispatcher({
    catalog: await readCatalog(dist, flags.mame),
    subprocess: {
      has: isMameTool,
      call: (request, hooks) => mame?.call(request, hooks) ?? Promise.reject(mameIsOff()),
      endSession: async (session) =>
        void (await Promise.all([mame?.endSession(session), builder.endSession(session)])),
    },
    room,
    log,
    idleMs,
    filesIn: (directory) => localFiles(directory, isLoadedRom),
    builderFor: (caller) => (request, signal) => builder.serve(request, caller, signal),
  });
  const trust = {
    token,
    allowedOrigins,
    peerAddress,
    publicUrl,
  };
  const rooms = new RoomDirectory({
    catalog: await readCatalog(dist),
    log,
    urls: () => (publicUrl ? [publicUrl.href] : remoteUrls),
  });
  const app = createApp({
    dispatcher,
    log,
    trust,
    rooms,
    rootFolders,
    upgradeWebSocket,
    site: site(dist, { isBehindProxy: publicUrl !== undefined }),
  });

  const { port, close } = await listen(app.fetch, options.port, options.host);
  const url = `http://127.0.0.1:${port}`;
  const remoteUrls: string[] = remoteHosts(options.host).map((host) => `http://${host}:${port}`);
  const published = publicUrl ? { token, publicUrl: publicUrl.href } : earlier && { token: earlier.token };
  if (published)
    await writePublication(port, published).catch((error) =>
      console.error(`romtab: the token could not be stored, so fix it with --token. ${messageOf(error)}`),
    );
  const browser = flags.headless
    ? new HeadlessBrowser(addressOf("/?headless"), flags.profile ?? defaultProfile(port))
    : undefined;
  await browser?.start().catch((error) => {
    close();
    throw error;
  });
  return {
    url,
    remoteUrls,
    token,
    addressOf,
    dispatcher,
    openPage,
    async close() {
      await Promise.all([browser?.close(), mame?.close(), builder.close()]);
      close();
    },
  };
}
