/**
 * A published relay's token and address, in a file that only its user can read. The token then outlasts a restart, and
 * `romtab stdio` can join the relay, or take its place behind the same proxy.
 */
import { mkdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import envPaths from "env-paths";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";

const publication = z.object({ token: z.string().min(1), publicUrl: z.url().optional() });
export type Publication = z.infer<typeof publication>;

function fileOf(port: number): string {
  return join(envPaths("romtab", { suffix: "" }).data, `relay-${port}.json`);
}

export function readPublication(port: number): Promise<Publication | undefined> {
  return readFile(fileOf(port), "utf8")
    .then((text) => publication.parse(JSON.parse(text)))
    .catch(() => undefined);
}

export async function writePublication(port: number, published: Publication): Promise<void> {
  await mkdir(dirname(fileOf(port)), { recursive: true });
  await writeFileAtomic(fileOf(port), JSON.stringify(published), { mode: 0o600 });
}
