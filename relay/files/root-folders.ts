import { stat } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { isRelative } from "./paths.ts";

/** What the MCP endpoint needs of a disk to use a client's roots. On Cloudflare it has none. */
export const rootFolders = {
  isRelative,

  /** A root can also be a file, another kind of URI, or a folder on another computer. */
  async first(uris: string[]): Promise<string | undefined> {
    for (const uri of uris) {
      try {
        const path = fileURLToPath(uri);
        if ((await stat(path)).isDirectory()) return path;
      } catch {}
    }
    return undefined;
  },
};
