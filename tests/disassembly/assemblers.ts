/** The real assemblers. Each takes lines in the decoder's syntax, and returns the bytes from `origin` on. */
import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../support/scratch.ts";

function build(source, command) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "in.s"), `${source.join("\n")}\n`);
  execSync(command, { cwd, stdio: "pipe", maxBuffer: 2 ** 28 });
  return new Uint8Array(readFileSync(join(cwd, "out.bin")));
}

const cHex = (line) => line.replaceAll("$", "0x");

export const ca65 =
  (cpu, { shortA = true, shortIndex = true } = {}) =>
  (lines, origin) =>
    build(
      [
        ...(cpu === "65816" ? [shortA ? ".a8" : ".a16", shortIndex ? ".i8" : ".i16", ".smart"] : []),
        `.org ${origin}`,
        // This ca65 leaves BRK's signature to the programmer.
        ...lines.map((line) => line.replace(/brk #/, "brk\n.byte ")),
      ],
      `ca65 --cpu ${cpu} in.s -o in.o && ld65 -t none -S 0 -D __STACKSIZE__=0 in.o -o out.bin`,
    );

/** The Z80's undocumented instructions. */
export const SDAS_LACKS = /^(sll|in f|out \(c\), 0)|i[xy][hl]|^(r[lr]|s[lr]|res|set).*\), \w$/;

export const inSdasSyntax = (line) =>
  cHex(line)
    .replaceAll("[", "(")
    .replaceAll("]", ")")
    .replace(/\((i[xy])\+?(-?\w+)\)/, "$2($1)")
    .replace("jp hl", "jp (hl)")
    .replace(/^ld hl, sp\+?/, "ldhl sp, ")
    .replace(/^((?:ld|ldhl|add|adc|sub|sbc|and|xor|or|cp) (?:\S+, )?)(-?0x\w+)$/, "$1#$2");

export const sdas = (cpu) => (lines, origin) =>
  build(
    [".area CODE (ABS)", `.org ${origin}`, ...lines.map(inSdasSyntax)],
    `sdas${cpu} -o in.rel in.s && sdld${cpu} -n -i in.ihx in.rel && makebin -p -s 65536 in.ihx out.bin`,
  ).subarray(origin);

const binutils = (prefix, flags, lines, origin) =>
  build(
    lines,
    `${prefix}-as ${flags} in.s -o in.o && ${prefix}-ld -Ttext=${origin.toString(16)} -e 0 in.o -o in.elf` +
      ` && ${prefix}-objcopy -O binary -j .text in.elf out.bin`,
  );

export const gas68000 = (lines, origin) =>
  binutils("m68k-linux-gnu", "-m68000 --register-prefix-optional", lines.map(cHex), origin);

export const gasArm = (thumb) => (lines, origin) =>
  binutils(
    "arm-none-eabi",
    "-mcpu=arm7tdmi -W",
    [".syntax unified", thumb ? ".thumb" : ".arm", "start:", ...lines],
    origin,
  );
