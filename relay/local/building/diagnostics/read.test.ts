import { expect, test } from "vitest";
import { listed } from "../../../../tests/support/projects.ts";
import { rgblinkFreeSpace, wlalinkFreeSpace } from "../space/summaries.ts";
import { readDiagnostics } from "./read.ts";

/** The installed compilers are tested by running them. These are other programs, versions and systems. */
test.each([
  [
    "RGBDS 1",
    "error: Undefined symbol `Jump`\n    at src/a.asm::move(7) <- src/b.asm(2)",
    "src/a.asm:7 Undefined symbol `Jump`",
  ],
  [
    "RGBDS 0.9",
    "error: b.asm(2) -> a.asm::move(7):\n    syntax error, unexpected ,",
    "a.asm:7 syntax error, unexpected ,",
  ],
  ["rgblink 0.9", 'error: a.asm(9): Unknown symbol "Jump"', 'a.asm:9 Unknown symbol "Jump"'],
  [
    "rgblink",
    'FATAL: Unable to place "Maps" (ROMX section) anywhere',
    'Unable to place "Maps" (ROMX section) anywhere',
  ],
  ["WLA-DX", 'main.s:12: ERROR: Unknown symbol "lad".', 'main.s:12 Unknown symbol "lad".'],
  ["WLA-DX", "main.s:3: DIRECTIVE_ERROR: .BANK needs a value.", "main.s:3 .BANK needs a value."],
  [
    "wlalink",
    'main.o: main.s:40: FIX_REFERENCES: Reference to an unknown label "up".',
    'main.s:40 Reference to an unknown label "up".',
  ],
  [
    "wlalink",
    'main.o: main.s: INSERT_SECTIONS: No room for section "a" (9 bytes).',
    'main.s No room for section "a" (9 bytes).',
  ],
  [
    "asar",
    "asm/hack.asm:17: error: (E5117): Unknown command. [lad #1]",
    "asm/hack.asm:17 (E5117): Unknown command. [lad #1]",
  ],
  [
    "a later WLA-DX",
    'ERROR: Cannot process "lad".\n  at main.s:17:M()\n  <- main.s:19',
    'main.s:17 Cannot process "lad".',
  ],
  [
    "a later WLA-DX",
    `DIRECTIVE_ERROR: No bank.\nERROR: Couldn't parse ".bank".\n  at main.s:16`,
    "main.s:16 No bank.",
  ],
  ["asar", "a.asm:3 (called from b.asm:6): error: Unknown command.", "a.asm:3 Unknown command."],
  [
    "rgblink",
    'error: "A" is defined at a.asm(7), but also at b.asm(2)',
    'b.asm:2 "A" is defined at a.asm(7), but also at b.asm(2)',
  ],
  ["dasm", "kernel.asm (57): error: Unknown Mnemonic 'lad'.", "kernel.asm:57 Unknown Mnemonic 'lad'."],
  [
    "dasm",
    "--- Unresolved Symbol List\nup    0000 ????    (R )\n--- 1 Unresolved Symbol",
    "Unresolved symbol 'up'",
  ],
  ["a later cc65", "main.c:4: Error: ';' expected", "main.c:4 ';' expected"],
  [
    "a later ld65",
    "ld65: Warning: a.cfg:3: Segment 'CODE' overflows memory area 'PRG' by 2 bytes",
    "a.cfg:3 Segment 'CODE' overflows memory area 'PRG' by 2 bytes",
  ],
  [
    "an earlier sdas",
    "?ASxxxx-Error-<q> in line 5 of a.s\n              <q> missing operator",
    "a.s:5 missing operator",
  ],
  [
    "GCC on Windows",
    "C:\\My Games (new)\\main.c:3:9: error: expected ';'",
    "C:\\My Games (new)\\main.c:3:9 expected ';'",
  ],
  [
    "ld on Windows",
    "C:/arm/bin/ld.exe: region `ROM' overflowed by 4 bytes",
    "region `ROM' overflowed by 4 bytes",
  ],
  [
    "cmd",
    "'png2chr' is not recognized as an internal or external command,",
    "png2chr is not installed, or is not on the relay's PATH.",
  ],
])("an error of %s is read, with either line ending", (_, log, error) => {
  for (const ending of ["\n", "\r\n"])
    expect(listed({ diagnostics: readDiagnostics(`${log}\n`.replaceAll("\n", ending)) })).toEqual([error]);
});

test.each([
  ["warning: a.asm(5): [-Wtruncation]\n    Expression must be 8-bit", "a.asm:5 Expression must be 8-bit"],
  ["warning: Old syntax [-Wobsolete]\n    at a.asm(5)", "a.asm:5 Old syntax [-Wobsolete]"],
  ["main.s:8: WARNING: The section is empty.", "main.s:8 The section is empty."],
  ["/usr/bin/ld: warning: cannot find entry symbol _start", "cannot find entry symbol _start"],
])("%j is a warning", (log, warning) => {
  expect(listed({ diagnostics: readDiagnostics(log) }, "warning")).toEqual([warning]);
});

test("commands and quoted source are not diagnostics", () => {
  const log =
    'gcc -Werror -c error.c\n    3 | puts("error: no");\na.c:1:1: note: error: here\nBuilding: error.o\nROM_SIZE: 32K\n';
  expect(readDiagnostics(log)).toEqual([]);
});

test("an error is kept after any number of warnings", () => {
  const warnings = Array.from({ length: 2000 }, (_, at) => `a.c:${at + 1}: warning: unused\n`).join("");
  expect(listed({ diagnostics: readDiagnostics(`${warnings}b.c:1: error: bad`) })).toEqual(["b.c:1 bad"]);
});

test("rgblink's summary gives the room", () => {
  const map = "SUMMARY:\n\tROMX: 20000 bytes used / 12768 free in 2 banks\n\tHRAM: 1 byte used / 126 free\n";
  expect(rgblinkFreeSpace(map)).toEqual([
    { name: "ROMX", kind: "rom", size: 32768, free: 12768 },
    { name: "HRAM", kind: "ram", size: 127, free: 126 },
  ]);
});

test("wlalink's summary gives the room", () => {
  const log = "ROM bank 0 (16380 bytes (99.98%) free)\nROM: 32764 bytes (99.99%) free of total 32768.\n";
  expect(wlalinkFreeSpace(log)).toEqual([{ name: "ROM", kind: "rom", size: 32768, free: 32764 }]);
});
