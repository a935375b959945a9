/** Writes the sources of a ROM, and the Makefile that builds them. */

import { groupBy } from "../../base/group-by.ts";
import { formatAddress } from "../../base/hex.ts";
import { hex } from "../../formats/instructions/reader.ts";
import type { Section, Source } from "./dialects/dialect.ts";
import type { Variable } from "./game.ts";
import { commentLines, statement } from "./lines.ts";
import { Cutter } from "./pieces.ts";
import { SectionWriter, type Shared, type Tally } from "./section-writer.ts";
import type { Survey } from "./survey.ts";

/** The project's files, by their path in its folder. */
export type ProjectFiles = Map<string, Uint8Array | string>;

/** A project has about this many binary files at most, unless it has more banks. */
const MOST_BINARIES = 256;

const textOf = (lines: string[]) => `${lines.join("\n")}\n`;

function equatesOf({ dialect, names }: Survey, variables: Variable[]): string[] {
  return variables
    .toSorted((a, b) => a.address - b.address)
    .flatMap((variable) => {
      const { name, comment } = variable;
      const { text, value } = names.equates.get(variable) ?? { text: "", value: 0 };
      const remarks = [...(text === name ? [] : [name]), ...(comment ? [comment] : [])];
      return [
        ...remarks.flatMap((remark) => commentLines(dialect, remark)),
        `${text} = ${hex(value, value < 0x100 ? 2 : 4, dialect.hexPrefix)}`,
      ];
    });
}

function includesOf(survey: Survey): Map<string, string> {
  const { game, dialect } = survey;
  const title = (text: string) => [...commentLines(dialect, text), ""];
  const others = game.otherComments.flatMap(({ address, text }) =>
    commentLines(dialect, `${formatAddress(address)}: ${text}`),
  );
  const includes = new Map([
    ["hardware.inc", textOf([...title("The console's registers."), ...equatesOf(survey, game.registers)])],
    [
      "variables.inc",
      textOf([
        ...title("The game's names for places outside the ROM."),
        ...equatesOf(survey, game.variables),
        ...others,
      ]),
    ],
  ]);
  return dialect.macros ? includes.set("macros.inc", dialect.macros) : includes;
}

function headingOf({ offset, length, address, hasAddress }: Section): string {
  const seen = hasAddress ? `, which the CPU sees from ${formatAddress(address)}` : "";
  return `Bytes ${formatAddress(offset)} to ${formatAddress(offset + length - 1)} of the ROM${seen}.`;
}

function sharedOf(survey: Survey): Shared {
  const { game, dialect, sections } = survey;
  const comments = Array.from(
    groupBy(game.comments, ({ romOffset }) => romOffset),
    ([offset, all]) =>
      [
        offset,
        [...new Set(all.map(({ text }) => text))].flatMap((text) => commentLines(dialect, text, "\t")),
      ] as const,
  );
  const vectors = game.entries.flatMap(({ vector, name }) =>
    vector ? [[vector.offset, `${name} vector`] as const] : [],
  );
  const remarks = new Map([...game.fields.map(({ offset, name }) => [offset, name] as const), ...vectors]);
  const starts = game.entries.flatMap(({ vector, name, address, offset = game.map.offsetOf(address) }) =>
    !vector && offset !== undefined && game.program.entryNames(offset).includes(name) ? offset : [],
  );
  return {
    survey,
    tally: { code: 0, notRun: 0, codeAsBytes: 0, pointers: 0, text: 0, fill: 0, data: 0 },
    comments: new Map(comments),
    remarks,
    fixed: new Set([...remarks.keys(), ...starts]),
    exported: new Map(),
    mostBinaries: Math.ceil(MOST_BINARIES / sections.length),
  };
}

function makefileOf(rules: string, output: string): string {
  return `ROM = ${output}

all: $(ROM)

${rules}
build:
	mkdir -p build

clean:
	rm -rf build

.PHONY: all clean
.SECONDARY:
.DELETE_ON_ERROR:
`;
}

/** `output` is the path of the ROM that the Makefile is to write. */
export async function sourceFiles(
  survey: Survey,
  output: string,
): Promise<{ files: ProjectFiles; tally: Tally }> {
  const { dialect, sections } = survey;
  const [shared, cutter] = [sharedOf(survey), new Cutter(survey)];
  const files: ProjectFiles = new Map();
  const sources: (Source & { body: string })[] = [];
  for (const section of sections) {
    const writer = new SectionWriter(shared, section);
    await cutter.cut(section, (piece) => writer.write(piece));
    writer.finish();
    for (const [path, bytes] of writer.binaries) files.set(path, bytes);
    const path = `src/${section.name}.s`;
    sources.push({ section, path, includes: [...writer.binaries.keys()], body: textOf(writer.lines) });
  }

  // The values of the equates are settled by their use.
  const includes = includesOf(survey);
  for (const [path, text] of includes) files.set(path, text);
  for (const source of sources) source.includes.unshift(...includes.keys());

  const exported = groupBy([...shared.exported], ([, offset]) => survey.names.sectionAt(offset));
  for (const { section, path, body } of sources) {
    const labels = (exported.get(section) ?? []).sort(([, a], [, b]) => a - b).map(([label]) => label);
    const indented = (lines: string[]) => lines.map((line) => statement(dialect, line));
    const opening = indented(dialect.opening(section, [...includes.keys()], labels));
    const head = [
      ...commentLines(dialect, headingOf(section)),
      "",
      ...opening,
      "",
      dialect.label(section.name, 0),
    ];
    const closing = dialect.closing ? textOf(["", ...indented(dialect.closing(section))]) : "";
    files.set(path, textOf(head) + body + closing);
  }
  const plan = dialect.plan(sources, [...includes.keys()]);
  for (const [path, text] of Object.entries(plan.files)) files.set(path, text);
  return { files: files.set("Makefile", makefileOf(plan.makefile, output)), tally: shared.tally };
}
