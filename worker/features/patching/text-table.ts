/** A game's own character set: a .tbl file, as hex editors keep it, or a few characters and their bytes. */

import { concatBytes } from "@noble/hashes/utils.js";
import { hex } from "@scure/base";
import { holds } from "../../base/bytes.ts";
import type { Files } from "../../base/calls/files.ts";
import { CallError, quote } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import { textOf } from "../../base/text.ts";

/** An alphabet is named by its first character. */
export const ALPHABETS = ["ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz", "0123456789"];

interface Entry {
  text: string;
  bytes: number[];
  isEnd?: boolean;
}

/** Many tables name a terminator, such as "[END]", without marking it as one. */
const END_NAME = /^[<[{(].*\b(end|eos|stop|null)\b.*[>\]})]/i;

export class TextTable {
  static readonly ASCII = new TextTable(
    Array.from({ length: 0x7f - 0x20 }, (_, at) => ({
      text: String.fromCharCode(0x20 + at),
      bytes: [0x20 + at],
    })),
    'ASCII. Give a "table", or "hex"',
  );

  /** The byte of "A", "a" or "0" also sets those of the rest of its alphabet. */
  static of(characters: Record<string, number>): TextTable {
    const given = Object.entries(characters);
    const following = given.flatMap(([first, byte]) =>
      Array.from(
        ALPHABETS.find((alphabet) => alphabet[0] === first) ?? "",
        (text, at) => [text, (byte + at) % 256] as const,
      ),
    );
    return new TextTable([...given, ...following].map(([text, byte]) => ({ text, bytes: [byte] })));
  }

  /** Reads lines such as "0A=A", "8F01=the", "*FE" for a line break and "/FF=<end>". */
  static parse(file: Uint8Array, name: string): TextTable {
    const entries = textOf(file)
      .split(/\r\n?|\n/)
      .flatMap((line, at) => {
        // This skips comments, and the bookmarks that the editor Thingy wrote.
        if (/^\s*($|[#;@([{]|\/\/)/.test(line)) return [];
        if (line.includes("\ufffd"))
          throw new CallError(
            `Line ${at + 1} of the table ${quote(name)} is not UTF-8. If the file is Shift JIS, save it again as UTF-8.`,
          );
        const [, mark, digits, text] = /^\s*([*/$]?)((?:[\da-f]{2})+)\s*(?:=(.*))?$/i.exec(line) ?? [];
        const meaning = text || { "*": "\n", "/": "<end>" }[mark ?? ""];
        // An editor that trims lines leaves the space's entry empty.
        if (digits !== undefined && (meaning ?? text) !== undefined)
          return [{ text: meaning ?? " ", bytes: [...hex.decode(digits)], isEnd: mark === "/" }];
        throw new CallError(`Line ${at + 1} of the table ${quote(name)} is not like "0A=A": ${quote(line)}.`);
      });
    if (entries.length === 0) throw new CallError(`The table ${quote(name)} has no lines like "0A=A".`);
    return new TextTable(entries);
  }

  readonly #entries: Entry[];

  private constructor(
    entries: Entry[],
    private readonly name = "the table",
  ) {
    this.#entries = entries.filter(({ text }) => text !== "");
  }

  /** The longest entry that fits wins. A byte that has none is written as "[8F]". */
  encode(text: string): Uint8Array {
    const longestFirst = this.#entries.toSorted((a, b) => b.text.length - a.text.length);
    const pieces: Uint8Array[] = [];
    for (let at = 0; at < text.length; ) {
      const raw = /^\[([\da-f]{2})\]/i.exec(text.slice(at, at + 4));
      const entry = raw
        ? { text: raw[0], bytes: hex.decode(raw[1] as string) }
        : longestFirst.find((one) => text.startsWith(one.text, at));
      if (!entry)
        throw new CallError(
          `${quote(String.fromCodePoint(text.codePointAt(at) as number))} is not in ${this.name}.`,
        );
      pieces.push(Uint8Array.from(entry.bytes));
      at += entry.text.length;
    }
    return concatBytes(...pieces);
  }

  /** How many bytes the entry at an offset has, and whether it ends a text. Undefined where the table has none. */
  entryAt(bytes: Uint8Array, at: number): { length: number; isEnd: boolean } | undefined {
    const [entry] = this.#entries
      .filter((one) => holds(bytes, at, one.bytes))
      .sort((a, b) => b.bytes.length - a.bytes.length);
    return entry && { length: entry.bytes.length, isEnd: entry.isEnd || END_NAME.test(entry.text) };
  }

  decode(bytes: Uint8Array): string {
    const longestFirst = this.#entries.toSorted((a, b) => b.bytes.length - a.bytes.length);
    let text = "";
    for (let at = 0; at < bytes.length; ) {
      const entry = longestFirst.find((one) => holds(bytes, at, one.bytes));
      text += entry?.text ?? `[${hex.encode(bytes.subarray(at, at + 1)).toUpperCase()}]`;
      at += entry?.bytes.length ?? 1;
    }
    return text;
  }
}

/** The path of a .tbl file, or characters and their bytes. */
export type TableArgument = string | Record<string, number>;

export async function readTable(files: Files, table: TableArgument | undefined): Promise<TextTable> {
  if (table === undefined) return TextTable.ASCII;
  if (typeof table !== "string") return TextTable.of(table);
  const { bytes, name } = await files.read(table, limits.tableFileBytes);
  return TextTable.parse(bytes, name);
}
