/** Uses all that was read from a damaged ELF file, so that a fault which would show only later shows now. */
import { sizeOf, spellType } from "../../worker/base/expressions/type-names.ts";
import { NoValue } from "../../worker/formats/debug-info/dwarf/evaluate.ts";
import { gather } from "../../worker/formats/debug-info/dwarf/pieces.ts";

const seven = () => 7;
const FRAME = {
  endian: "little",
  register: seven,
  registerAtEntry: seven,
  address: seven,
  base: seven,
  read: (_, length) => Array(length).fill(7),
};

function insist(holds, what) {
  if (!holds) throw new Error(`${what} is out of range.`);
}

export function useDwarf({ lines, sources, types = [{ kind: "void" }], routines = [] }) {
  for (const { source, line } of lines) insist(sources[source] && line > 0, "A line");
  for (const id of types.keys()) spellType({ table: types, id });
  const useBlock = ({ variables, blocks, inlined }) => {
    insist(!inlined || sources[inlined.source], "An inlined call's file");
    for (const { type, place } of variables) {
      insist(types[type], "A variable's type");
      for (const expression of place.during?.map((stretch) => stretch.at(-1)) ?? [place.always]) {
        try {
          gather(expression, sizeOf({ table: types, id: type }) ?? 0, FRAME);
        } catch (error) {
          if (!(error instanceof NoValue)) throw error;
        }
      }
    }
    blocks.forEach(useBlock);
  };
  for (const { body } of routines) useBlock(body);
}
