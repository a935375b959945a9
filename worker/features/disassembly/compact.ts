/** A listing as plain text, which costs an agent a fifth of what a list of objects does. */

import { hexDigits } from "../../base/hex.ts";

export const NOT_RUN = "?";
export const NOT_RUN_NOTE = `Lines with "${NOT_RUN}" after the address have not run in any play.`;

export interface TextLine {
  pc: number;
  text: string;
  label?: string | undefined;
  /** One character that goes straight after the address. The result's notes say what it means. */
  mark?: string | undefined;
  /** Each of these becomes a comment after the instruction. */
  remarks?: (string | undefined | false)[] | undefined;
}

function compactLine({ pc, text, label, mark = "", remarks = [] }: TextLine): string {
  const comments = remarks.flatMap((remark) => (remark ? remark.split("\n") : []));
  const line = [`${hexDigits(pc, 4)}${mark} ${text}`, ...comments].join(" ; ");
  return label === undefined ? line : `${label}:\n${line}`;
}

export function compactText(lines: TextLine[]): string {
  return lines.map(compactLine).join("\n");
}
