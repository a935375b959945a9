/** Adds lines, routines and types to the names that an SDCC .noi or .cdb gave. */

import type { FileReader } from "../../engine/media/companions.ts";
import type { PlatformCartridge } from "../../engine/symbols/cartridge.ts";
import type { Mark } from "../../formats/debug-info/sdcc/marks.ts";
import { type Described, describeProgram, type Target } from "../../formats/debug-info/sdcc/program.ts";
import type { Row } from "../../formats/debug-info/sdcc/rows.ts";
import { loadDecoder } from "../../formats/instructions/decoders.ts";
import { LONGEST_INSTRUCTION } from "../../formats/instructions/instruction.ts";
import { dataOfCType, type SdccFiles } from "../../formats/symbols/format.ts";
import { labelNameOf } from "../../formats/symbols/noice.ts";
import type { ReadSymbols } from "../../formats/symbols/read-symbols.ts";
import type { Label, Source, SymbolFile } from "../../formats/symbols/symbol-file.ts";
import { findHeaders } from "./find-headers.ts";
import { gatherSdccFiles } from "./sdcc-files.ts";
import { findSdccSources } from "./sdcc-sources.ts";

function describeLabels(labels: Label[], { variables, routines, types }: Described, { at }: Target): void {
  const keyOf = ({ name, address, romOffset }: Label) =>
    `${name.slice(name.lastIndexOf(":") + 1)} ${address} ${romOffset}`;
  const byKey = new Map(labels.filter(({ isConstant }) => !isConstant).map((label) => [keyOf(label), label]));
  const describe = (label: Label, traits: Partial<Label>) =>
    Object.assign(byKey.get(keyOf(label)) ?? {}, traits);
  for (const variable of variables)
    describe({ name: labelNameOf(variable), ...at(variable.value) }, dataOfCType(types, variable.type));
  for (const { name, address, romOffset, size } of routines)
    describe({ name: `_${name}`, address, romOffset }, { kind: "code", size });
}

function assemblyRows(instructions: Mark[], { rom, at: placeOf, decode }: Target): Row[] {
  return instructions.map(({ at, file, line }) => {
    const { address, romOffset } = placeOf(at);
    const bytes =
      romOffset === undefined ? undefined : rom.subarray(romOffset, romOffset + LONGEST_INSTRUCTION);
    return { at, file, line, size: bytes ? decode(bytes, address, {}).length : 1 };
  });
}

function addLines(file: SymbolFile, rows: Row[], sources: Map<string, Source>, { at }: Target): void {
  const indexes = new Map<string, number>();
  for (const { at: value, file: name, line, size, isMidStatement } of rows) {
    const source = indexes.get(name) ?? file.sources.push(sources.get(name) ?? { name }) - 1;
    indexes.set(name, source);
    file.lines.push({ ...at(value), size, source, line, ...(isMidStatement && { isMidStatement }) });
  }
}

export async function addSdccDebugInfo(
  files: FileReader,
  path: string | undefined,
  opened: ReadSymbols & { sdcc: SdccFiles },
  cartridge: PlatformCartridge,
): Promise<void> {
  const instructionSet = (await cartridge.platform.cpus[0].instrumentation?.())?.instrumentation
    .instructionSet;
  if (instructionSet === undefined) return;
  const { file, notes } = opened;
  const target = { ...cartridge, decode: await loadDecoder(instructionSet) };
  const build = await gatherSdccFiles(files, path, opened.sdcc);
  notes.push(...build.notes);
  const sources = await findSdccSources(files, path, opened, build);
  const headers = await findHeaders(files, path, opened, [...sources.values()]);
  const described = describeProgram(
    { ...build, textOf: (name) => sources.get(name)?.text, headerOf: (name) => headers.get(name)?.text },
    target,
  );
  addLines(file, [...described.rows, ...assemblyRows(build.handwritten, target)], sources, target);
  describeLabels(file.labels, described, target);
  if (described.types.length > 0) file.types = described.types;
  // The frames of SDCC's other CPUs are laid out differently.
  if (described.routines.length > 0 && ["z80", "sm83"].includes(instructionSet))
    file.routines = described.routines;
}
