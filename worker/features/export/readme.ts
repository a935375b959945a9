/** The README of an exported project. */

import { GHIDRA_FILE, LANGUAGES } from "./ghidra.ts";
import type { Tally } from "./section-writer.ts";
import type { Survey } from "./survey.ts";

export interface About {
  /** The name of the ROM's file. */
  name: string;
  console: string;
  output: string;
  sha1: string;
  /** How this ROM relates to the file that was loaded, a sentence each. */
  notes: string[];
}

export function readmeOf({ game, dialect }: Survey, tally: Tally, about: About): string {
  const { id, extension } = LANGUAGES[game.set];
  const needs = extension ? `, which the extension https://github.com/${extension} adds` : "";
  const name = about.name.replace(/\p{Cc}/gu, " ").replace(/[\\`*_[\]<>&#~]/g, "\\$&");
  return `# ${name}

romtab wrote this source from a ROM for the ${about.console}. To build it, install GNU make and ${dialect.assembler} (Debian's
package is \`${dialect.package}\`), and run:

    make

That writes \`${about.output}\`. Until you change the source, its SHA-1 is ${about.sha1}.
${about.notes.map((note) => `\n${note}\n`).join("")}
| Files | What they hold |
| --- | --- |
| \`src/\` | The ROM, in order. Of its ${game.program.rom.length} bytes, ${tally.code} are known to be code |
| \`data/\` | Any large blocks of data, which the sources include |
| \`variables.inc\`, \`hardware.inc\` | The names of variables and of the console's registers |
| \`ghidra/\` | The same program for Ghidra |

## Reading it

Each line ends with its address. \`not run\` marks code that was found by following other code, and that play has not
reached. An instruction that ${dialect.assembler} would encode in another way is written as bytes, with its text beside them.
Bytes that are not known to be code are written as data, so play more of the game and export again to get more code.

## Changing it

A change that keeps its size moves nothing. One that adds or removes bytes moves all that follows, as far as the next
line of padding, vector or header, or the end of the file, and the build fails if there is no room. Labels follow such a move, but an
address that is written as a number, or that lies in data, does not. So put new code just before a line of padding,
and jump to it.

\`make\` does not correct the header's checksums. romtab's \`build\` tool does, and loads the result with its names.

## Ghidra

Choose File, Import File, and pick \`${GHIDRA_FILE}\`. Its language is \`${id}\`${needs}.
`;
}
