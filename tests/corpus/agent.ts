import { join } from "node:path";
import { beforeAll } from "vitest";
import { connectAgent, startRelay } from "../support/relay.ts";
import { ROOT } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { corpusPath, GAMES } from "./files.ts";

// With the wrong folder, every test would be skipped and the run would pass.
if (!GAMES.some(([file]) => corpusPath(file)))
  throw new Error("Set ROMTAB_CORPUS to the folder of public ROMs that docs/development.md lists.");

/** One agent on a headless relay for the whole file. Pictures go to dist/corpus, to be looked at. */
export function useAgent() {
  const agent = {
    /** Skips the test if the file is not in the corpus. */
    async load({ skip }, file, frames) {
      skip(!corpusPath(file));
      const loaded = await agent.call("loadMedia", { path: corpusPath(file), blankSave: true });
      if (frames) await agent.call("frame", { op: "step", frames });
      return loaded;
    },
    shoot: (file) =>
      agent.call("frame", {
        op: "screenshot",
        path: join(ROOT, "dist/corpus", `${file.replace("/", "-")}.png`),
      }),
    read: async (address, length) =>
      Buffer.from((await agent.call("memory", { op: "read", address, length })).hex, "hex"),
  };
  beforeAll(async () => {
    const relay = await startRelay(["--headless", "--profile", scratchFolder()]);
    agent.call = (await connectAgent(relay.url)).call;
  });
  return agent;
}
