/** Paths are absolute. Nothing here is known to exist, except `executable`. */
export interface Setup {
  /** As it was asked for. */
  mameExe: string;
  executable: string | undefined;
  system: string | undefined;
  /** Without them, `roms` in the work directory and the folders in the user's mame.ini are searched. */
  romFolders: string[] | undefined;
  cwd: string;
  workdir: string;
  /** By slot, as given. */
  media: Record<string, string>;
  /** The caller's. */
  env: NodeJS.ProcessEnv;
}
