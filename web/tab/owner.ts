import { effect, signal } from "@preact/signals";
import { nanoid } from "nanoid";
import { type Spawn, spawned } from "../../worker/engine/machine/watched-worker.ts";
import { Batch } from "../../worker/engine/storage/database.ts";
import { STORAGE_ID, settings } from "../../worker/engine/storage/records.ts";
import { loadedRoms } from "../../worker/workspace/library/loaded-roms.ts";
import { coresUrl, relayUrl, siteUrl, socketUrl } from "../link/address.ts";
import { callFromRelay } from "../link/addressed-call.ts";
import { Arcades } from "../link/arcades.ts";
import type { Feed } from "../link/feed/feed.ts";
import { type LinkHandlers, RelayLink } from "../link/relay-link.ts";
import { Grants } from "../link/sharing/grants.ts";
import { Sharing } from "../link/sharing/sharing.ts";
import { Workspace } from "../workspace/workspace.ts";
import { thisBuild } from "./this-build.ts";

const spawn: Spawn = (onError) => {
  const worker = new Worker(
    new URL("../../worker/main.ts", import.meta.url),
    /* @vite-ignore */ { type: "module", name: coresUrl },
  );
  return spawned(worker, onError);
};

async function storageId(): Promise<string> {
  const stored = await settings.get(STORAGE_ID);
  if (stored) return String(stored.value);
  const value = nanoid();
  await Batch.of((batch) => settings.put(batch, [STORAGE_ID], { value }));
  return value;
}

/** Holds what only the tab that owns the storage has: the workspace, and the link that brings it calls. */
export class Owner {
  readonly link = signal<RelayLink | undefined>(undefined);
  readonly arcades: Arcades;
  readonly #unlink: () => void;

  static async start(feed: Feed): Promise<Owner> {
    const [workspace, storage, grants] = await Promise.all([
      Workspace.open({ spawn, site: siteUrl.href }),
      storageId(),
      Grants.open(),
    ]);
    return new Owner(workspace, storage, feed, new Sharing(grants, workspace, feed, storage));
  }

  private constructor(
    readonly workspace: Workspace,
    storage: string,
    feed: Feed,
    readonly sharing: Sharing,
  ) {
    this.arcades = new Arcades(this.link, feed);
    const handlers: LinkHandlers = {
      arcade: (news) => this.arcades.receive(news),
      call: (call, caller) => feed.follow(call, callFromRelay(workspace, call, caller)),
      loadedRoms,
      cancel: (id) => workspace.cancel(id),
      welcome: (idleMs) => workspace.pool.parkAfter(idleMs),
      sessionOpened: (session, client) => feed.sessionOpened(session, client),
      sessionEnded: (session) => workspace.endSession(session).then(() => feed.sessionEnded(session)),
    };
    this.#unlink = effect(() => {
      if (thisBuild) return undefined;
      const link = new RelayLink(socketUrl(relayUrl.value), { storage }, handlers);
      this.link.value = link;
      return () => link.close();
    });
  }

  async stop(): Promise<void> {
    this.#unlink();
    this.sharing.stop();
    await this.workspace.close();
  }
}
