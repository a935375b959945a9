import { readdir, stat } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { CallError, quote } from "../../../worker/base/errors.ts";
import { TEST_FILE } from "../../../worker/base/protocol/verdict.ts";
import { resolvePath } from "../../local/files/paths.ts";

export interface TestFile {
  path: string;
  /** The path from the working directory, with forward slashes on every system. */
  name: string;
}

async function inFolder(folder: string): Promise<string[]> {
  const found: string[][] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
    if (entry.isDirectory()) found.push(await inFolder(path));
    else if (TEST_FILE.test(entry.name)) found.push([path]);
  }
  return found.flat();
}

/** Finds the test files, in an order that is the same on every machine so that shards agree. */
export async function findTests(operands: string[]): Promise<TestFile[]> {
  const paths = new Set<string>();
  for (const operand of operands) {
    const path = resolvePath(operand);
    const info = await stat(path).catch(() => undefined);
    if (!info) throw new CallError(`There is no file or folder ${quote(operand)}.`);
    const found = info.isDirectory() ? await inFolder(path) : [path];
    if (found.length === 0) throw new CallError(`There is no *.playtest.json in ${quote(operand)}.`);
    for (const file of found) paths.add(file);
  }
  return [...paths]
    .map((path) => ({ path, name: relative(process.cwd(), path).replaceAll(sep, "/") }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Says whether the test at an index is in the shard `text`, such as "2/4". */
export function shardFilter(text: string): (test: unknown, at: number) => boolean {
  const [, index = 0, count = 0] = /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text)?.map(Number) ?? [];
  if (index < 1 || index > count)
    throw new CallError(`--shard is ${quote(text)}. Give i/n with i from 1 to n, such as 2/4.`);
  return (_, at) => at % count === index - 1;
}
