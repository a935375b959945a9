/** How each program words a problem. The first pattern that matches a line wins. */

export interface Format {
  /**
   * It is tried at the start of a line, and may span several. Its optional groups are file, line, column, severity,
   * message, and program, which names a missing program.
   */
  pattern: RegExp;
  /** The severity to use if the pattern has no such group. The default is "error". */
  severity?: "warning" | "ignored";
  /** Replaces the message group. "$<name>" in it stands for the text of that group. */
  message?: string;
}

/** A colon is part of a path only after a drive letter. */
const PATH = String.raw`(?:[A-Za-z]:[\\/])?[^:\n]{1,500}?`;
const FILE = `(?<file>${PATH})`;
const LINE = String.raw`(?<line>\d+)`;
const MESSAGE = "(?<message>.+)";
const SEVERITY = "(?<severity>(?:fatal |internal compiler )?error|fatal|warning)";
const LD = String.raw`(?:${PATH}[\\/-])?ld(?:\.\w+)?`;
const MAKE = String.raw`[\w-]*make(?:\.exe)?(?:\[\d+\])?`;
/** RGBDS names a macro or a repetition after its file. */
const RGBDS_PLACE = String.raw`${FILE}(?:::[^(\n]*)?\(${LINE}\)`;

const format = (source: string, more: Omit<Format, "pattern"> = {}): Format => ({
  pattern: new RegExp(source, "imy"),
  ...more,
});

export const FORMATS: Format[] = [
  // These lines only count or follow other errors, or are source that GCC quotes.
  format(String.raw`\s+\d*\s*\||collect2|cc1: (all|some) warnings|.*: (note|in function)\b`, {
    severity: "ignored",
  }),
  format(String.raw`ld65(\.exe)?: Error: (\d+ unresolved external|Cannot generate most)`, {
    severity: "ignored",
  }),
  format(String.raw`${MAKE}: (\*\*\* )?(\[.*\] Error \d+|Waiting for|Deleting)`, { severity: "ignored" }),

  // cc65 2.19 writes file(line), and later versions file:line.
  format(String.raw`Unresolved external '(?<name>.+)' referenced in:\n\s+${FILE}[(:]${LINE}`, {
    message: "Unresolved external '$<name>'",
  }),
  format(
    String.raw`(?:ld65(?:\.exe)?: Warning: )?${FILE}[(:]${LINE}\)?: (?:Warning: )?(?<message>Segment .* overflows .*)`,
  ),
  format(
    String.raw`(?:ld65(?:\.exe)?: )?${FILE}[(:]${LINE}\)?: (?:Warning|Error): (?<message>Unresolved external .*)`,
  ),
  format(String.raw`ld65(?:\.exe)?: ${SEVERITY}: ${FILE}[(:]${LINE}\)?: ${MESSAGE}`),

  // SDCC. Its linker calls a missing function a warning.
  format(String.raw`${FILE}:${LINE}: (?<message>syntax error: .*?)(?: ; column (?<column>\d+))?$`),
  format(String.raw`\?ASlink-Warning-(?<message>(?:Undefined Global|Byte PCR|Couldn't find library).*)`),
  format(String.raw`\?AS(?:link|xxxx)-Error-.* in line ${LINE} of ${FILE}\n\s+(?:<\w> )?${MESSAGE}`),
  format(String.raw`\?AS(?:link|xxxx)-${SEVERITY}-(?<message>.*(?:\n {10,}<.*)?)`),
  format("(?:ASlink-Warning-)?(?<message>(?:Multiple|No) definition of .*)"),

  // Later WLA-DX puts the place last, after the cause and any "Couldn't parse".
  format(
    String.raw`(?:(?<severity>warning)|fail|(?:\w+_)?error|[a-z]+(?:_\w+)+): ${MESSAGE}(?:\nERROR: Couldn't parse.*)?\n {2}at ${FILE}:${LINE}`,
  ),

  // RGBDS: from 1.0 the place follows the message. Before, it came first, with the innermost place last.
  format(String.raw`${SEVERITY}: (?<message>.+(?:\n {4}(?!at ).+){0,5})\n\s+at ${RGBDS_PLACE}`),
  format(String.raw`${SEVERITY}: (?:.* -> )?${RGBDS_PLACE}:(?: \[-W.*\])?\s+${MESSAGE}`),
  format(`${SEVERITY}: (?<message>.* at ${RGBDS_PLACE}.*)`),

  // GNU ld, which mostly says neither "error" nor "warning".
  format(
    String.raw`(?:${LD}: )?${FILE}:(?:${LINE}:)?(?:\(.*?\):)? (?<message>(?:undefined reference|multiple definition|relocation truncated|dangerous relocation).*)`,
  ),
  format(`${LD}:${FILE}:${LINE}(?::| ) ?(?:${SEVERITY}: )?${MESSAGE}`),
  format(`${LD}: (?:${PATH}: (?=warning))?(?:${SEVERITY}: )?${MESSAGE}`),

  // GCC, as, cc65, ca65, SDCC, sdas, asar and dasm.
  format(
    String.raw`${FILE}(?::| ?\()${LINE}\)?(?: \(called from .*?\))?:(?:(?<column>\d+):)? ${SEVERITY}(?: \d+)?: (?:<\w> )?${MESSAGE}`,
  ),

  // Earlier WLA-DX names the stage that failed, and its linker the object first.
  format(`(?:${PATH}: )?${FILE}:${LINE}: (?:[A-Z_]+: )?WARNING: ${MESSAGE}`, {
    severity: "warning",
  }),
  {
    pattern: new RegExp(
      String.raw`(?:${PATH}: )?${FILE}:(?:${LINE}:)? (?:FAIL|[A-Z]+(?:_[A-Z\d]+)+): ${MESSAGE}`,
      "my",
    ),
  },
  { pattern: /(?:INSERT|FIX|LOAD|MEM|COMPUTE|PARSE|OBTAIN)_[A-Z_]+: (?<message>.+)/my },

  // make, and the shell that it starts.
  format(String.raw`${FILE}:${LINE}: \*\*\* (?<message>.+?)(?: {2}Stop\.)?$`),
  format(String.raw`${MAKE}: \*\*\* (?<message>.+?)(?: {2}Stop\.)?$`),
  format(
    String.raw`(?:${MAKE}|\S*sh(?:: (?:line )?\d+)?): (?<program>${PATH}): (?:(?:command )?not found|No such file or directory)$`,
  ),
  format(
    String.raw`(?:'|process_begin: CreateProcess\(NULL, )(?<program>[^\s',]+)(?:' is not recognized| .*failed)`,
  ),

  // dasm gives no place, and its last line does not give the cause.
  format(String.raw`--- Unresolved Symbol List\n(?<name>\S+)`, { message: "Unresolved symbol '$<name>'" }),

  // Any program that names no place.
  format(String.raw`(?:${PATH}: )?${SEVERITY}(?: \d+)?: ${MESSAGE}`),
  format(String.raw`(?:cc|ca|cl|ld|ar)65(?:\.exe)?: ${MESSAGE}`),
];
