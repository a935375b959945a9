export interface ReportedCaveat extends Partial<CodeLocation> {
  kind: string;
  frame: number | undefined;
  message: string;
  instruction: string | undefined;
  address: string | undefined;
}

export interface CodeLocation {
  pc: string;
  bank?: number;
  romOffset?: string;
  symbol?: string;
  source?: string;
}
