/** What `romtab pack` tells the page, in a meta element. */
export interface PlaytestBuild {
  title: string;
  /** Beside the page. */
  file: string;
  platform: string;
  sha1: string;
  /** Set where the ROM's own name gives its region. */
  knownAs?: string | undefined;
}

export const BUILD_META = "romtab-playtest";
