import { realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { DiskFile } from "../../files/disk-file.ts";
import { isAmong } from "../../files/loaded-roms.ts";
import { isInside, resolvePath } from "../../files/paths.ts";
import { defaultRomFolder } from "./search-paths.ts";
import type { Setup } from "./setup.ts";

/** A set may need its parent, a BIOS or a device, so every archive in a ROM folder counts. */
const ARCHIVE = /\.(zip|7z|chd)$/i;

/** The ROM sets and media that this process has given to MAME, which the gate must not replace. */
export class LoadedSets {
  readonly #files = new Set<string>();
  readonly #romFolders = new Set<string>();
  readonly #setFolders = new Set<string>();

  add(setup: Setup): void {
    const { romFolders, system, media, cwd } = setup;
    for (const name of Object.values(media)) this.#files.add(resolvePath(name, cwd));
    for (const folder of romFolders ?? [defaultRomFolder(setup)]) {
      this.#romFolders.add(folder);
      if (!system) continue;
      this.#setFolders.add(join(folder, system));
      for (const ending of ["zip", "7z"]) this.#files.add(join(folder, `${system}.${ending}`));
    }
  }

  async has(file: DiskFile): Promise<boolean> {
    const real = (folders: Set<string>) =>
      Promise.all([...folders].map((folder) => realpath(folder).catch(() => folder)));
    return (
      (await isAmong(file, this.#files)) ||
      (ARCHIVE.test(file.path) && (await real(this.#romFolders)).includes(dirname(file.path))) ||
      (await real(this.#setFolders)).some((folder) => isInside(folder, file.path))
    );
  }
}
