/** The tab's workspace under Node: real cores and real comlink, with channels for Workers and IndexedDB in memory. */
import "fake-indexeddb/auto";
import { expose } from "comlink";
import { clear, createStore } from "idb-keyval";
import { nanoid } from "nanoid";
import { afterEach, beforeEach } from "vitest";
import { inLibrary } from "../../relay/local/files/loaded-roms.ts";
import { localFiles } from "../../relay/local/files/local-files.ts";
import { Workspace } from "../../web/workspace/workspace.ts";
import { blobFiles } from "../../worker/base/calls/blob-files.ts";
import { MachineService } from "../../worker/service.ts";
import { loadedRoms } from "../../worker/workspace/library/loaded-roms.ts";
import { loadCore } from "./cores.ts";
import { probeRom } from "./roms.ts";

function spawn() {
  const { port1, port2 } = new MessageChannel();
  expose(new MachineService(loadCore, spawn), port1);
  const terminate = () => {
    // Other channels outlive a Worker here, and through its listener they would keep its core.
    port1.removeAllListeners("message");
    port1.close();
  };
  return { endpoint: port2, terminate };
}

/** A tab whose workspace is opened by `wipe`. `disk` stands in for the relay's files. */
export function openWorkspace() {
  const tab = {
    workspace: undefined,
    disk: new Map(),

    async reload() {
      await tab.workspace?.close();
      tab.workspace = await Workspace.open({ spawn, hangMs: 60_000, site: "https://romtab.test/" });
    },

    async wipe() {
      await tab.workspace?.close();
      await clear(createStore("romtab", "records"));
      await tab.reload();
    },

    file: blobFiles({
      find: (path) => (tab.disk.has(path) ? new Blob([tab.disk.get(path)]) : undefined),
      save: async (path, blob) => void tab.disk.set(path, new Uint8Array(await blob.arrayBuffer())),
      missing: (path) => `There is no such file: ${path}`,
    }),

    /** Gives the result's fields, or throws its error. With a `folder`, its files are real and pass the relay's gate. */
    session(session, { folder, ...defaults } = {}) {
      return async (tool, args = {}, { progress, ...extra } = {}) => {
        const call = {
          id: nanoid(),
          resend: false,
          tool,
          args,
          session,
          role: "owner",
          ...defaults,
          ...extra,
        };
        const file = folder ? localFiles(folder, inLibrary(loadedRoms)) : tab.file;
        const outcome = await tab.workspace.call(call, { file, progress });
        if (!outcome.ok) throw Object.assign(new Error(outcome.error), { status: outcome.status });
        return outcome.images.length > 0 ? { ...outcome.value, images: outcome.images } : outcome.value;
      };
    },

    /** Puts a file on `disk`, and loads it in the session of `call`. */
    load(call, path, bytes, args = {}) {
      tab.disk.set(path, bytes);
      return call("loadMedia", { path, ...args });
    },

    /** A session with a probe loaded and running its main loop. */
    async playing(session = "agent", platform = "nes", frames = 20) {
      const call = tab.session(session);
      await tab.load(call, `probe.${platform}`, probeRom(platform));
      await call("frame", { op: "step", frames });
      return call;
    },
  };
  return tab;
}

/** A new, empty workspace for each test. */
export function useWorkspace() {
  const tab = openWorkspace();
  beforeEach(async () => {
    tab.disk.clear();
    await tab.wipe();
  });
  afterEach(() => tab.workspace.close());
  return tab;
}

/** The same, with an agent that starts each test at frame 20 of the NES probe. */
export function usePlayingAgent() {
  const tab = useWorkspace();
  beforeEach(async () => {
    await tab.playing();
  });
  return { tab, call: tab.session("agent") };
}

export async function peek(call, address, more = {}) {
  return Number.parseInt((await call("memory", { op: "read", address, length: 1, ...more })).hex, 16);
}
