/** What GNU as has in common for all CPUs. One source includes the others, and the ROM is its only section. */

import { hex } from "../../../formats/instructions/reader.ts";
import type { BuildPlan, Dialect, Source } from "./dialect.ts";
import { exactly, makeList } from "./terms.ts";

export const GNU_PREFIX = "0x";

interface Target
  extends Pick<Dialect, "package" | "comment" | "instruction" | "modeDirectives" | "isReserved"> {
  /** What the names of the programs start with, the usual first. */
  prefixes: string[];
  flags: string;
  /** The lines that start the program, and those that end it. */
  directives: string[];
  ending?: string[];
  numbers: Dialect["numbers"];
}

function plan(
  { prefixes, flags, directives, ending = [] }: Target,
  sources: Source[],
  includes: string[],
): BuildPlan {
  const paths = sources.map(({ path }) => path);
  // On the ARM, a section of code would be padded to a whole word.
  const isWhole = sources.reduce((size, { section }) => size + section.length, 0) % 4 === 0;
  const main = [
    `.section .rom, "${isWhole ? "ax" : "a"}"`,
    ...directives,
    ...[...includes, ...paths].map((path) => `.include "${path}"`),
    ...ending,
  ];
  const origin = hex(sources[0]?.section.address ?? 0, 1, GNU_PREFIX);
  const [usual, other] = prefixes;
  const prefix = other ? `$(if $(shell command -v ${other}as),${other},${usual})` : usual;
  return {
    files: {
      "main.s": main.map((line) => `\t${line}\n`).join(""),
      "link.ld": `SECTIONS {\n\t.rom ${origin} : { *(.rom) }\n}\n`,
    },
    makefile: `TOOLS = ${prefix}
SOURCES =${makeList([...new Set([...paths, ...sources.flatMap((source) => source.includes)])])}

$(ROM): build/game.elf
	$(TOOLS)objcopy -O binary -j .rom $< $@

build/game.elf: build/game.o link.ld
	$(TOOLS)ld -T link.ld -o $@ $<

build/game.o: main.s $(SOURCES) | build
	$(TOOLS)as ${flags} --no-pad-sections -o $@ $<
`,
  };
}

export function gnuDialect(target: Target): Dialect {
  const offsetText = (offset: number) => hex(offset, 6, GNU_PREFIX);
  return {
    ...target,
    assembler: `${target.prefixes[0]}as`,
    isLinear: true,
    here: ".",
    hexPrefix: GNU_PREFIX,
    text: ".ascii",
    isReserved: (name) => name === "_GLOBAL_OFFSET_TABLE_" || target.isReserved(name),
    label: (name, distance) => (distance === 0 ? `${name}:` : `${name} = . + ${distance}`),
    pointer: (term, value) => exactly(term, value, GNU_PREFIX),
    fill: (length, value) => `.fill ${length}, 1, ${value}`,
    fillTo: (section, offset, value) => `.org ${offsetText(section.offset + offset)}, ${value}`,
    // This keeps each file in its place, whatever is done to the one before.
    opening: ({ offset }) => [`.org ${offsetText(offset)}, 0xff`],
    plan: (sources, includes) => plan(target, sources, includes),
  };
}
