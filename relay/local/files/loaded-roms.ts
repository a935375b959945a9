import { stat } from "node:fs/promises";
import type { LoadedRoms } from "../../../worker/base/protocol/wire.ts";
import { type DiskFile, inodeOf } from "./disk-file.ts";

export type RomTest = (file: DiskFile) => Promise<boolean>;

/** Whether any of `paths` leads to `file`, by whatever link or spelling. */
export async function isAmong(file: DiskFile, paths: Iterable<string>): Promise<boolean> {
  const inodes = [...paths].map((path) => stat(path, { bigint: true }).then(inodeOf, () => undefined));
  return (await Promise.all(inodes)).includes(file.inode);
}

/** Tests whether a file is one of the library's ROMs. `list` is called only when a file is about to be replaced. */
export function inLibrary(list: () => Promise<LoadedRoms>): RomTest {
  return async (file) => {
    const { paths, sha1s } = await list();
    return (await isAmong(file, paths)) || (sha1s.length > 0 && sha1s.includes(await file.sha1()));
  };
}
