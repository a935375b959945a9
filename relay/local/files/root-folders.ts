import { stat } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import type { RootFolders } from "../../server/mcp/roots.ts";
import { isRelative } from "./paths.ts";

export const rootFolders: RootFolders = {
  isRelative,

  /** A root can also be a file, another kind of URI, or a folder on another computer. */
  async first(uris) {
    for (const uri of uris) {
      try {
        const path = fileURLToPath(uri);
        if ((await stat(path)).isDirectory()) return path;
      } catch {}
    }
    return undefined;
  },
};
