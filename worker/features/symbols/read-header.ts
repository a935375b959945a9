/** Reads a C header from disk, with those that it includes from its own project. */
import type { Files } from "../../base/calls/files.ts";
import { CallError } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import { textOf } from "../../base/text.ts";
import { joined } from "./sources.ts";

const MAX_HEADERS = 100;
const INCLUDE = /^[ \t]*#[ \t]*include[ \t]*"([^"\r\n]+\.h)"/gim;

export interface Header {
  name: string;
  text: string;
  /** The text of each header that was found, by the name that includes it. */
  included: Map<string, string>;
  missing: string[];
}

export async function readHeader(files: Files, path: string): Promise<Header> {
  const read = async (from: string) => {
    const file = await files.read(from, 2 * limits.declarationCharacters);
    return { name: file.name, folder: file.path.split(/[\\/]/).slice(0, -1), text: textOf(file.bytes) };
  };
  const first = await read(path);
  const [included, missing] = [new Map<string, string>(), new Set<string>()];
  const pending = [first];
  for (const { folder, text } of pending)
    for (const [, name = ""] of text.matchAll(INCLUDE)) {
      if (included.has(name) || missing.has(name)) continue;
      const isAllowed = included.size + missing.size < MAX_HEADERS;
      const found = isAllowed && (await read(joined(folder, name.split(/[\\/]/))).catch(unlessBug));
      if (found) {
        included.set(name, found.text);
        pending.push(found);
      } else missing.add(name);
    }
  return { name: first.name, text: first.text, included, missing: [...missing] };
}

function unlessBug(error: unknown): undefined {
  if (!(error instanceof CallError)) throw error;
}
