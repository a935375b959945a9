import type { NamedFile } from "../named-file.ts";

/** What `romtab pack` tells the page, in a meta element. */
export interface PlaytestBuild {
  title: string;
  /** The ROM's file, which lies beside the page. */
  file: string;
  platform: string;
  sha1: string;
  /** Set where the ROM's own name gives its region. */
  knownAs?: string;
}

export const BUILD_META = "romtab-playtest";

interface PackOptions {
  /** The built page. */
  page: string;
  title?: string;
  platform?: string;
}

interface PackedSite extends PlaytestBuild {
  core: string;
  licence: string;
  commercialUse: boolean;
  /** The site's files, by their paths within it. */
  files: Map<string, Uint8Array | string>;
}

export type PackSite = (file: NamedFile, options: PackOptions) => Promise<PackedSite>;
