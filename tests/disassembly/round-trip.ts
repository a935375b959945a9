import { LONGEST_INSTRUCTION } from "../../worker/formats/instructions/instruction.ts";

export const range = (count) => Array.from({ length: count }, (_, i) => i);
const hexOf = (bytes) => Buffer.from(bytes).toString("hex");

/**
 * Decodes the start of each sample, assembles all the texts as one program, and decodes that.
 * `same` are those that came back byte for byte, `aliases` those that the assembler encodes otherwise,
 * and `unchecked` those that it has no syntax for.
 */
export function roundTrip({ decode, assemble, samples, origin, mode = {}, lacks = () => false, nameFrom }) {
  const result = { same: [], aliases: [], unchecked: [], invalid: [] };
  const program = [];
  const decodeAt = (bytes, address) => decode(bytes, address, mode, nameFrom?.(address));
  let address = origin;
  for (const sample of samples) {
    const bytes = Uint8Array.from(sample);
    const instruction = decodeAt(bytes, address);
    const entry = { ...instruction, hex: hexOf(bytes.subarray(0, instruction.length)), address };
    if (entry.text.startsWith(".byte")) result.invalid.push(entry);
    else if (lacks(entry)) result.unchecked.push(entry);
    else {
      program.push(entry);
      address += entry.length;
    }
  }
  const built = assemble(
    program.map(({ text }) => text),
    origin,
  );
  for (const entry of program) {
    const bytes = built.subarray(entry.address - origin).subarray(0, LONGEST_INSTRUCTION);
    if (hexOf(bytes.subarray(0, entry.length)) === entry.hex) result.same.push(entry);
    else result.aliases.push({ ...entry, assembled: decodeAt(bytes, entry.address).text });
  }
  return result;
}

/** The aliases whose text changed on the way, which only a wrong text should cause. */
export const changed = (aliases) => aliases.filter(({ text, assembled }) => text !== assembled);

export const counts = (result) =>
  Object.fromEntries(Object.entries(result).map(([kind, entries]) => [kind, entries.length]));

/** The first `digits` of each instruction that leaves the straight line, by its flow. */
export function opcodesByFlow({ same, aliases, unchecked }, digits = 2) {
  const byFlow = {};
  for (const { flow, hex } of [...same, ...aliases, ...unchecked])
    if (flow !== "next") byFlow[flow] = [...(byFlow[flow] ?? []), hex.slice(0, digits)];
  return Object.fromEntries(Object.entries(byFlow).map(([flow, all]) => [flow, all.sort().join(" ")]));
}

/** Assembles the rows' sources, and lists the result in their form: text, flow and any addresses. */
export function listing({ decode, assemble, rows, origin, mode = {}, names = {} }) {
  const built = assemble(
    rows.map(([source]) => source),
    origin,
  );
  const listed = [];
  for (let offset = 0; offset < built.length; ) {
    const bytes = built.subarray(offset, offset + LONGEST_INSTRUCTION);
    const { length, text, flow, nextMode, ...addresses } = decode(
      bytes,
      origin + offset,
      mode,
      (at) => names[at],
    );
    listed.push(Object.keys(addresses).length > 0 ? [text, flow, addresses] : [text, flow]);
    mode = nextMode ?? mode;
    offset += length;
  }
  return listed;
}
