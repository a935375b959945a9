/** Writes a ROM with all that is known of it in Ghidra's XML format, which Ghidra imports as a whole program. */

import { groupBy } from "../../base/group-by.ts";
import { hexDigits } from "../../base/hex.ts";
import { type InstructionSet, IO_SPACE, type Mode } from "../../formats/instructions/instruction.ts";
import type { Extent } from "../../platforms/contract/rom-layout.ts";
import type { Section } from "./dialects/dialect.ts";
import type { Area } from "./game.ts";
import { type Listing, listingOf } from "./ghidra-listing.ts";
import type { ProjectFiles } from "./source-files.ts";
import type { Survey } from "./survey.ts";

interface Language {
  id: string;
  /** The repository on GitHub of the extension that has it, if Ghidra itself does not. */
  extension?: string;
  /** The values of the context registers that tell its disassembler the mode. */
  context?(mode: Mode): Record<string, boolean | undefined>;
}

export const LANGUAGES: Record<InstructionSet, Language> = {
  "6502": { id: "6502:LE:16:default" },
  "65c02": { id: "65C02:LE:16:default" },
  huc6280: { id: "HuC6280:LE:16:default", extension: "TiCoKH/Ghidra_HuC6280" },
  "65816": {
    id: "65816:LE:24:snes",
    extension: "joshleaves/ghidra-snes",
    context: ({ shortA, shortIndex }) => ({ ctx_MF: shortA, ctx_XF: shortIndex, ctx_EF: false }),
  },
  sm83: { id: "SM83:LE:16:default", extension: "Gekkio/GhidraBoy" },
  z80: { id: "z80:LE:16:default" },
  "68000": { id: "68000:BE:32:default" },
  arm: { id: "ARM:LE:32:v4t", context: ({ thumb }) => ({ TMode: thumb }) },
};

export const GHIDRA_FILE = "ghidra/game.xml";
const BYTES_FILE = "game.bytes";

/** XML has no way to write most control characters, or half of a surrogate pair. */
const escaped = (text: string) =>
  text
    .replace(/[^\P{Cc}\n\t]|[\p{Cs}\ufffe\uffff]/gu, " ")
    .replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

function element(name: string, attributes: Record<string, string | number>, content?: string): string {
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(String(value))}"`);
  return `<${name}${pairs.join("")}${content === undefined ? "/>" : `>${content}</${name}>`}`;
}

const group = (name: string, children: string[]) => element(name, {}, `\n${children.join("\n")}\n`);

type Span = Pick<Area, "address" | "length">;
const overlap = (a: Span, b: Span) => a.address < b.address + b.length && b.address < a.address + a.length;

class GhidraProgram {
  readonly #mapped: Section[];
  /** The sections that share addresses with another. Each gets an address space of its own. */
  readonly overlays: Set<Section>;

  constructor(private readonly survey: Survey) {
    this.#mapped = survey.sections.filter(({ hasAddress }) => hasAddress);
    this.overlays = new Set(this.#mapped.filter((a) => this.#mapped.some((b) => a !== b && overlap(a, b))));
  }

  /** The order of the elements is the order in which Ghidra applies them. */
  xml(listing: Listing, name: string): string {
    const { set, endian } = this.survey.game;
    const { id } = LANGUAGES[set];
    const body = [
      element("INFO_SOURCE", { TOOL: "romtab" }),
      element("PROCESSOR", {
        NAME: id.split(":")[0] as string,
        LANGUAGE_PROVIDER: `${id}:default`,
        ENDIAN: endian,
      }),
      group("MEMORY_MAP", this.#blocks()),
      group("REGISTER_VALUES", this.#modes(listing)),
      group(
        "CODE",
        listing.code.map((run) => element("CODE_BLOCK", this.#range(run))),
      ),
      group(
        "DATA",
        listing.data.map((data) => this.#data(data)),
      ),
      group("COMMENTS", this.#comments()),
      group("BOOKMARKS", this.#bookmarks(listing)),
      group("SYMBOL_TABLE", this.#symbols()),
      // Its analysis makes functions of these. An imported function would be fixed as having no parameters.
      group(
        "PROGRAM_ENTRY_POINTS",
        listing.routines.map((entry) => element("PROGRAM_ENTRY_POINT", { ADDRESS: this.#at(entry) })),
      ),
      group(
        "MARKUP",
        listing.references.map(([from, to]) => this.#reference(from, to)),
      ),
    ];
    const program = element("PROGRAM", { NAME: name, IMAGE_BASE: 0 }, `\n${body.join("\n")}\n`);
    return `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n<?program_dtd version="1"?>\n${program}\n`;
  }

  #at(offset: number): string {
    const { names } = this.survey;
    const section = names.sectionAt(offset);
    return (this.overlays.has(section) ? `${section.name}::` : "") + hexDigits(names.valueAt(offset), 4);
  }

  #outside(address: number): string {
    const isPort = this.survey.game.set === "z80" && address >= IO_SPACE;
    return isPort ? `io:${hexDigits(address - IO_SPACE, 4)}` : hexDigits(address, 4);
  }

  #isMapped(offset: number): boolean {
    return this.survey.names.sectionAt(offset).hasAddress;
  }

  #range({ offset, length }: Extent) {
    return { START: this.#at(offset), END: this.#at(offset + length - 1) };
  }

  #blocks(): string[] {
    const { areas, map } = this.survey.game;
    const inFile = this.#mapped.map(({ name, offset, length }) =>
      element(
        "MEMORY_SECTION",
        {
          NAME: name,
          START_ADDR: this.#at(offset),
          LENGTH: length,
          PERMISSIONS: map.runsFromRam ? "rwx" : "rx",
        },
        element("MEMORY_CONTENTS", { FILE_NAME: BYTES_FILE, FILE_OFFSET: offset }),
      ),
    );
    // RAM goes around whatever is loaded into it.
    const taken: Span[] = this.#mapped.filter((section) => !this.overlays.has(section));
    const others = areas.flatMap(({ name, address, length, isRegisters }) => {
      const free: Span[] = [];
      let start = address;
      const inside = taken
        .filter((span) => overlap(span, { address, length }))
        .sort((a, b) => a.address - b.address);
      for (const span of [...inside, { address: address + length, length: 0 }]) {
        if (span.address > start) free.push({ address: start, length: span.address - start });
        start = span.address + span.length;
      }
      taken.push(...free);
      return free.map((span) =>
        element("MEMORY_SECTION", {
          ...{ NAME: name, START_ADDR: this.#outside(span.address), LENGTH: span.length },
          ...(isRegisters ? { PERMISSIONS: "rw", VOLATILE: "y" } : { PERMISSIONS: "rwx" }),
        }),
      );
    });
    return [...others, ...inFile];
  }

  #modes({ code }: Listing): string[] {
    const { context } = LANGUAGES[this.survey.game.set];
    return code.flatMap(({ offset, length, mode }) =>
      Object.entries(context?.(mode) ?? {}).map(([REGISTER, isSet]) =>
        element("REGISTER_VALUE_RANGE", {
          REGISTER,
          VALUE: isSet ? 1 : 0,
          START_ADDRESS: this.#at(offset),
          LENGTH: length,
        }),
      ),
    );
  }

  #data({ offset, length, type }: Listing["data"][number]): string {
    const DATATYPE = type.replace("[]", length === 1 ? "" : `[${length}]`);
    return element("DEFINED_DATA", { ADDRESS: this.#at(offset), DATATYPE, SIZE: length });
  }

  #comments(): string[] {
    const { comments, variables, otherComments, fields } = this.survey.game;
    const inFile = [...fields.map(({ offset, name }) => ({ romOffset: offset, text: name })), ...comments];
    const all = [
      ...inFile
        .filter(({ romOffset }) => this.#isMapped(romOffset))
        .map(({ romOffset, text }) => [this.#at(romOffset), text]),
      ...variables.flatMap(({ address, comment }) => (comment ? [[this.#outside(address), comment]] : [])),
      ...otherComments.map(({ address, text }) => [this.#outside(address), text]),
    ] as [string, string][];
    return Array.from(
      groupBy(all, ([address]) => address),
      ([ADDRESS, here]) =>
        element("COMMENT", { ADDRESS, TYPE: "pre" }, escaped(here.map(([, text]) => text).join("\n"))),
    );
  }

  #bookmarks({ code }: Listing): string[] {
    return code
      .filter(({ hasRun }) => !hasRun)
      .map(({ offset, length }) =>
        element("BOOKMARK", {
          ...{ ADDRESS: this.#at(offset), TYPE: "Info", CATEGORY: "Not run" },
          DESCRIPTION: `These ${length} bytes of code have not run in play.`,
        }),
      );
  }

  /** Ghidra makes up labels of its own, so only the game's names and those of routines are given. */
  #symbols(): string[] {
    const { labels, equates } = this.survey.names;
    const { program } = this.survey.game;
    const symbol = (ADDRESS: string, NAME: string, isFirst: boolean) =>
      element("SYMBOL", { ADDRESS, NAME, SOURCE_TYPE: "IMPORTED", PRIMARY: isFirst ? "y" : "n" });
    const inFile = [...labels].flatMap(([offset, all]) =>
      this.#isMapped(offset)
        ? all.flatMap(({ text, original }, at) =>
            original || program.isRoutine(offset) ? symbol(this.#at(offset), text, at === 0) : [],
          )
        : [],
    );
    const outside = [...groupBy([...equates], ([{ address }]) => address)].flatMap(([address, all]) =>
      all.map(([, { text }], at) => symbol(this.#outside(address), text, at === 0)),
    );
    return [...inFile, ...outside];
  }

  #reference(from: number, to: number): string {
    return element("MEMORY_REFERENCE", {
      ADDRESS: this.#at(from),
      TO_ADDRESS: this.#at(to),
      USER_DEFINED: "y",
    });
  }
}

export async function ghidraFiles(survey: Survey, name: string): Promise<ProjectFiles> {
  const program = new GhidraProgram(survey);
  const xml = program.xml(await listingOf(survey, program.overlays), name);
  return new Map<string, string | Uint8Array>([
    [GHIDRA_FILE, xml],
    [`ghidra/${BYTES_FILE}`, survey.game.program.rom],
  ]);
}
