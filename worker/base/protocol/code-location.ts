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

/** The extension tells "main.c:61" from an address with a bank, such as "7E:0010". */
const FILE_AND_LINE = /^\s*(\S.*\.\w+):(\d{1,9})\s*$/;

export function splitFileAndLine(text: unknown): { file: string; line: number } | undefined {
  const [, file, line] = (typeof text === "string" && FILE_AND_LINE.exec(text)) || [];
  return file === undefined ? undefined : { file, line: Number(line) };
}
