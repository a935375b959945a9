import { isAbsolute, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import untildify from "untildify";

const FILE_URL = /^file:\/\//i;

const unquote = (text: string) => text.trim().replace(/^(["'])(.*)\1$/s, "$2");

/** Resolves a path as people paste it: in quotes, as a `file://` URL, from `~/` or relative to `directory`. */
export function resolvePath(text: string, directory = process.cwd()): string {
  const bare = unquote(text);
  return FILE_URL.test(bare) ? fileURLToPath(bare) : resolve(directory, untildify(bare));
}

export function isRelative(text: string): boolean {
  const bare = unquote(text);
  return !FILE_URL.test(bare) && !isAbsolute(untildify(bare));
}

/** Gives a sentence to end an error with, if any of the paths was given as a relative one. */
export function whereRelativePathsStart(given: string[], directory = process.cwd()): string {
  return given.some(isRelative) ? ` Relative paths start in ${JSON.stringify(resolve(directory))}.` : "";
}

/** A folder counts as inside itself. */
export function isInside(directory: string, path: string): boolean {
  const route = relative(directory, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}
