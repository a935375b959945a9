/** The .cdb that SDCC's linker writes with `-y`. It has the records of every object, and the symbols made from C. */

import { CallError, quote } from "../../base/errors.ts";
import { markOfRecord } from "../debug-info/sdcc/marks.ts";
import { isLinked, type LinkedSymbol, Records, scopedNameOf } from "../debug-info/sdcc/records.ts";
import type { SdccFiles, TextFormat } from "./format.ts";
import { addSdccLabels, labelNameOf } from "./noice.ts";

/** `take` returns whether the line is a record. */
export function cdbReader(): { files: SdccFiles; take(line: string): boolean } {
  const records = new Records();
  const files: SdccFiles = { symbols: records.linked, modules: records.modules, marks: [] };
  return {
    files,
    take(line) {
      const mark = markOfRecord(line);
      return mark ? files.marks.push(mark) > 0 : records.take(line);
    },
  };
}

/** Adds the label of each global, which a .cdb leaves out. The number of an I/O port is no address, so it goes. */
function withLabels({ symbols, modules }: SdccFiles): LinkedSymbol[] {
  const ports = new Set(
    modules.flatMap((module) =>
      module.symbols.flatMap(({ symbol, place }) => (place.kind === "port" ? symbol : [])),
    ),
  );
  return symbols
    .filter(({ name }) => !ports.has(name))
    .flatMap((symbol) => {
      const named = scopedNameOf(symbol.name);
      return named && !named.module ? [symbol, { ...symbol, name: labelNameOf(named) }] : symbol;
    });
}

export function cutOff(name: string): CallError {
  return new CallError(
    `${quote(name)} lacks some of its addresses, so it is cut off or damaged. Link it again.`,
  );
}

export const cdb: TextFormat = {
  reader(reading) {
    const { files, take } = cdbReader();
    return {
      take,
      finish(endsWithNewline) {
        const [before, last] = files.symbols.slice(-2).map(({ value }) => value);
        // The last address may have lost digits.
        const isShort = !endsWithNewline && last !== undefined && last * 8 < (before ?? 0);
        const names = new Set(files.symbols.map(({ name }) => name));
        if (isShort || !files.modules.every((module) => isLinked(module, names))) throw cutOff(reading.name);
        reading.sdcc = files;
        addSdccLabels(reading, withLabels(files));
      },
    };
  },
};
