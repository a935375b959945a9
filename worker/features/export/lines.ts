/** Lays out the lines of a source file. */

import type { Dialect } from "./dialects/dialect.ts";

const COMMENT_COLUMN = 36;
/** SDCC's assemblers take lines of only a few hundred bytes. */
const WRAPPED = /\S.{0,78}(?=\s|$)|\S.{0,78}/gu;

export const statement = ({ comment }: Dialect, text: string, remark?: string) =>
  remark === undefined ? `\t${text}` : `\t${text.padEnd(COMMENT_COLUMN)} ${comment} ${remark}`;

/** Writes anyone's text as lines of comment, so that nothing in it can be taken for source. */
export function commentLines({ comment }: Dialect, text: string, indent = ""): string[] {
  return text
    .split(/\r\n|[\r\n\u0085\u2028\u2029]/)
    .flatMap((line) => line.replace(/\p{Cc}/gu, " ").match(WRAPPED) ?? [""])
    .map((line) => `${indent}${comment} ${line}`.trimEnd());
}
