import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import untildify from "untildify";

/** A path as people paste it: in quotes, as a `file://` URL, from `~/` or relative to `directory`. */
export function resolvePath(text: string, directory = process.cwd()): string {
  const bare = text.trim().replace(/^(["'])(.*)\1$/s, "$2");
  return /^file:\/\//i.test(bare) ? fileURLToPath(bare) : resolve(directory, untildify(bare));
}
