/** What a build's symbol files say, in the one form that is stored. */

export interface Place {
  address: number;
  /** In the bus's "rom" region. It tells apart the banks that share an address. */
  romOffset?: number | undefined;
  /** How many bytes from here on belong to it. */
  size?: number | undefined;
}

export interface Label extends Place {
  name: string;
  /** A number that the source gave a name to. It may be no address at all, so no listing shows it. */
  isConstant?: boolean | undefined;
}

export interface SourceLine extends Place {
  /** An index of `SymbolFile.sources`. */
  source: number;
  line: number;
}

export interface Source {
  /** As the assembler was given it. */
  name: string;
  text?: string | undefined;
}

export interface SymbolFile {
  name: string;
  format: string;
  labels: Label[];
  /** Of several at one place, the first is shown. */
  lines: SourceLine[];
  sources: Source[];
}
