/** Paths are absolute. Nothing here is known to exist, except `executable`. */
export interface Setup {
  /** The program as the caller named it. `executable` is where it was found. */
  mameExe: string;
  executable: string | undefined;
  system: string | undefined;
  /** If this is undefined, `roms` in the work directory and the folders in the user's mame.ini are searched. */
  romFolders: string[] | undefined;
  cwd: string;
  workdir: string;
  /** The file or software name for each slot, as the caller gave it. */
  media: Record<string, string>;
  env: NodeJS.ProcessEnv;
}
