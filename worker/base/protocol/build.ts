/** What the tab asks of the relay's compilers, and what they answer. */

export interface Diagnostic {
  severity: "error" | "warning";
  /** The path is relative to the project's folder if it is inside that. A linker may name no file or line. */
  file?: string;
  line?: number;
  column?: number;
  message: string;
}

/** How full a part of ROM or RAM is, in bytes. */
export interface FreeSpace {
  name: string;
  kind: "rom" | "ram";
  size: number;
  free: number;
}

export interface BuildRequest {
  /** A project's folder, its Makefile, or one source file. */
  path: string;
  /** A project with no Makefile needs this. */
  platform?: string;
  /** The Makefile's target. */
  target?: string;
  /** The ROM that the Makefile writes, if romtab cannot work that out. With no Makefile, it is where to write the ROM. */
  output?: string;
  /** With no Makefile, lets the ROM and its symbols replace files that romtab did not write. */
  overwrite?: boolean;
}

export interface BuildReport {
  ok: boolean;
  /** "make", or the compiler that was run. */
  builtWith: string;
  diagnostics: Diagnostic[];
  /** The end of what the programs printed, for a failure that the diagnostics do not explain. */
  log?: string;
  room: FreeSpace[];
  /** This is an absolute path, as are `rom` and `symbols`. */
  folder: string;
  rom?: string;
  /** Whether this build wrote `rom`. make can leave one as it was. */
  isRomNew?: boolean;
  symbols: string[];
  compileMs: number;
  notes: string[];
}

export interface ToolchainStatus {
  name: string;
  platforms: string[];
  installed: boolean;
  version?: string;
  /** How to install it, if it is missing. */
  install?: string;
}
