/** Whatever a parser is given, it returns a sound result or throws an error that names the cause. */
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import fc from "fast-check";
import { gzipSync, strToU8, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { equalBytes } from "../../worker/base/bytes.ts";
import { CallError } from "../../worker/base/errors.ts";
import { compileValue } from "../../worker/base/expressions/compile.ts";
import { summarizeValue, valueAsJson } from "../../worker/base/expressions/show-value.ts";
import { sizeOf } from "../../worker/base/expressions/type-names.ts";
import { Bus } from "../../worker/base/memory/bus.ts";
import { textOf } from "../../worker/base/text.ts";
import { LinePrinter } from "../../worker/engine/emulator/line-printer.ts";
import { checkJournal } from "../../worker/engine/journal/check-journal.ts";
import { withFixedChecksums } from "../../worker/engine/media/checksums.ts";
import { prepareRom } from "../../worker/engine/media/prepare-rom.ts";
import { cartridgeOf } from "../../worker/engine/symbols/cartridge.ts";
import { SymbolTable } from "../../worker/engine/symbols/symbol-table.ts";
import { readRunFile } from "../../worker/engine/timeline/files/read-run-file.ts";
import { readCdl } from "../../worker/features/code-log/read-cdl.ts";
import { TextTable } from "../../worker/features/patching/text-table.ts";
import { parseScenario } from "../../worker/features/regression/parse.ts";
import { loadAssembler } from "../../worker/formats/assembler/assemble.ts";
import { DIALECTS } from "../../worker/formats/c-declarations/dialects.ts";
import { parseDeclarations } from "../../worker/formats/c-declarations/parse-declarations.ts";
import { TypeTable } from "../../worker/formats/c-declarations/type-table.ts";
import { Logged } from "../../worker/formats/code-log/code-log.ts";
import { pack, tryUnpack } from "../../worker/formats/compression/block.ts";
import { lz77 } from "../../worker/formats/compression/lz77.ts";
import { rle } from "../../worker/formats/compression/rle.ts";
import { applyPatch } from "../../worker/formats/patches/apply.ts";
import { createBps } from "../../worker/formats/patches/create-bps.ts";
import { Elf } from "../../worker/formats/programs/elf.ts";
import { readSymbols } from "../../worker/formats/symbols/read-symbols.ts";
import { platformById, platforms } from "../../worker/platforms/index.ts";
import { writeSdsc } from "../../worker/platforms/master-system/sdsc.ts";
import { printMarked, withHalves } from "../../worker/platforms/shared/marked-message.ts";
import { ELF, HARD_PROGRAM } from "../source/gcc.ts";
import { buildProgram } from "../source/program.ts";
import { readBuild } from "../source/sdcc.ts";
import { probeRom } from "../support/roms.ts";
import { BK2, bk2Of, FM2, IPS, REGRESSION, SYMBOL_FILES, TABLE } from "../support/samples.ts";
import { scratchFolder } from "../support/scratch.ts";
import { casesOf, slowTest } from "../support/tier.ts";
import { damagedBytes, damagedJson, damagedText, fuzz } from "./damage.ts";
import { useDwarf } from "./use-dwarf.ts";

const nes = probeRom("nes");

test.for(platforms)("the header of a $id ROM", async (platform) => {
  const rom = probeRom(platform.id);
  const { romLayout } = await platform.romLayout();
  const places = [0, 0x100, 0x180, 0x1f80, 0x7f80, rom.length - 0x80].map((at) => [at, at + 0x80]);
  const hot = [[0, 16], [0x140, 0x150], [0x7fd0, 0x7fe0], ...places].filter(([, end]) => end <= rom.length);
  await fuzz(
    fc.tuple(damagedBytes(rom, hot), fc.constantFrom(undefined, platform.id)),
    async ([bytes, id]) => {
      const { rom: clean } = await prepareRom(
        { name: `a.${platform.extensions[0]}`, bytes },
        { platform: id },
      );
      if (clean.platform !== platform) return;
      expect(equalBytes(platform.clean(clean.bytes).bytes, clean.bytes)).toBe(true);
      expect(`${Object.values(romLayout.facts(clean.bytes))} ${clean.notes}`).not.toMatch(/NaN|undefined/);
      platform.addressMap(clean.bytes);
      expect((await withFixedChecksums(platform, clean.bytes)).bytes.length).toBe(clean.bytes.length);
    },
    0.5,
  );
});

test.for([
  ["zip", zipSync({ "readme.txt": strToU8("Hello"), "a/a.nes": nes }, { mtime: new Date(2020, 0) })],
  ["gzip", gzipSync(nes, { mtime: 0 })],
])("a %s archive", async ([, archive]) => {
  await fuzz(damagedBytes(archive), (bytes) => prepareRom({ name: "a", bytes }, {}));
});

test.for([lz77, rle])("a block of $name", async (compression) => {
  const sample = pack(compression, strToU8("ABABABAB, CCCCCCCCCCCCCCCCCCCCCC and ABABAB again"));
  await fuzz(damagedBytes(sample), (block) => {
    const unpacked = tryUnpack(compression, block);
    if (typeof unpacked === "string") throw new CallError(unpacked);
    const { bytes, sources, packedLength } = unpacked;
    expect(packedLength).toBeLessThanOrEqual(block.length);
    expect(sources.every((source, at) => source < packedLength && block[source] === bytes[at])).toBe(true);
  });
});

describe("a patch", async () => {
  const sum = (bytes) => new Uint8Array(Uint32Array.of(crc32(bytes)).buffer);
  const source = new Uint8Array(100).map((_, at) => at * at);
  const target = Uint8Array.of(...source.subarray(50), 7, ...source.subarray(0, 30), ...Array(19).fill(7));
  const ups = [...strToU8("UPS1"), 100 | 128, 100 | 128, 3 | 128, 0xff, 0];
  /** With its own checksum right, or that alone would refuse it. */
  const sealed = (body) => damagedBytes(body).map((bytes) => Uint8Array.of(...bytes, ...sum(bytes)));

  test.for([
    ["IPS", damagedBytes(IPS)],
    ["BPS", sealed((await createBps(source, target)).subarray(0, -4))],
    ["UPS", sealed(Uint8Array.of(...ups, ...sum(source), ...sum(source.with(3, 9 ^ 0xff))))],
  ])("in %s", async ([, patches]) => {
    const before = source.slice();
    await fuzz(patches, (bytes) => applyPatch(source, { name: "p", bytes }));
    expect(source).toEqual(before);
  });
});

describe("symbols", () => {
  function check(name, bytes, platform) {
    const rom = probeRom(platform);
    const { file } = readSymbols({ name, bytes }, cartridgeOf(platformById(platform), rom));
    const isSound = ({ address, romOffset = 0, size = 0 }) =>
      [address, romOffset, size].every(Number.isSafeInteger) && romOffset >= 0 && romOffset < rom.length;
    expect([...file.labels, ...file.lines].filter((place) => !isSound(place))).toEqual([]);
    return file;
  }

  test.for(Object.entries(SYMBOL_FILES))("in %s", async ([name, text]) => {
    await fuzz(fc.tuple(damagedText(text), fc.constantFrom("nes", "gb", "snes", "pce")), (input) =>
      check(name, ...input),
    );
  });

  test("with a place below zero, or a size past all memory", () => {
    check("a.dbg", Buffer.from(SYMBOL_FILES["ca65.dbg"].replace(/val=\w+/, "val=-1")), "gb");
    check("a.nl", Buffer.from(`$c000#start#\n$c100/${"9".repeat(20)}#table#`), "gb");
  });

  for (const path of ["build/game.cdb", "build/main.asm", "main.c"])
    slowTest(`in SDCC's ${path}`, async () => {
      const { files } = await buildProgram("gb");
      const inputs = fc.tuple(
        damagedText(textOf(files[path])),
        damagedText(textOf(files["build/game.cdb"])),
        fc.boolean(),
      );
      await fuzz(
        inputs,
        async ([bytes, cdb, isBothDamaged]) => {
          const damaged = { ...files, ...(isBothDamaged && { "build/game.cdb": cdb }), [path]: bytes };
          const { file } = await readBuild("gb", { files: damaged }, "game.cdb");
          const places = [...file.labels, ...file.lines, ...(file.routines ?? [])];
          expect(
            places.filter(({ address, size = 0 }) => !(Number.isSafeInteger(address + size) && size >= 0)),
          ).toEqual([]);
        },
        0.25,
      );
    });

  test("in ELF", async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "a.s"), ".global _start\n_start: nop\n.size _start, 4\n.bss\nlives: .space 2\n");
    execFileSync("arm-none-eabi-gcc", ["-nostdlib", "-Wl,-N,-Ttext=0x8000000", "a.s"], {
      cwd,
      stdio: "pipe",
    });
    const elf = new Uint8Array(readFileSync(join(cwd, "a.out")));
    await fuzz(damagedBytes(elf), (bytes) => check("a.elf", bytes, "gba"));
  });

  test.for(
    casesOf(
      [["gba", "-O2"]],
      [
        ["genesis", "-O2 -gdwarf-2"],
        ["genesis", "-O2 -gz"],
        ["gba", "-O2 -flto"],
      ],
    ),
  )("in DWARF for the %s, with %s", async ([platform, flags]) => {
    const { files } = await buildProgram(platform, { flags, files: HARD_PROGRAM });
    const sections = Elf.open(files[ELF]).sections.filter(({ name }) => name.startsWith(".debug"));
    const hot = sections.map(({ offset, size }) => [offset, offset + size]);
    // Cutting the file would lose the table of sections at its end, and so never reach the DWARF.
    const damaged = damagedBytes(files[ELF], hot).filter(({ length }) => length === files[ELF].length);
    await fuzz(damaged, (bytes) => useDwarf(check("a.elf", bytes, platform)));
  });
});

test.for([
  ["fm2", damagedText(FM2)],
  [
    "binary fm2",
    damagedBytes(strToU8("version 3\nbinary 1\nlength 2\nport0 1\nport1 1\n|\0\x01\x02\x01\0\0")),
  ],
  [
    "bk2",
    fc
      .tuple(fc.oneof(fc.constant(strToU8(BK2.header)), damagedText(BK2.header)), damagedText(BK2.log))
      .map((files) => bk2Of(...files)),
  ],
])("a movie in %s", async ([, movies]) => {
  await fuzz(movies, async (bytes) => {
    const { recording } = await readRunFile({ name: "movie", bytes });
    expect(() => checkJournal(recording)).not.toThrow();
  });
});

test("a regression file", async () => {
  await fuzz(fc.oneof(damagedJson(REGRESSION), damagedText(REGRESSION)), parseScenario);
});

test("a text table", async () => {
  await fuzz(damagedText(TABLE), (bytes) => TextTable.parse(bytes, "t").decode(nes.subarray(0, 32)));
});

test.for([
  ["6502", "lda (n),y : jeq top\n sta a:n+1,x"],
  ["huc6280", "tst #1, n,x\n jbs0 n, top : tam3"],
  ["65816", ".a8\n php : rep #$20\n lda #n\n plp\n mvn 1, 2\n ldx.w top"],
  ["sm83", "ldi a,[hl]\n ld hl,sp-n\n ldh [$ff00+c],a : jr nz,top"],
  ["z80", "ex af,af'\n set 1,(ix+n)\n ld -2 (iy),#1 : rst 8"],
  ["68000", "move.l #n,-4(a0,d1.w)\n movem.l d0-d2/a1,-(sp)\n bne top"],
  ["arm", "ldr r0, =top @ a\n push {r1-r3, lr}\n .thumb\n adds r0, #n\n .pool"],
])("assembly for the %s", async ([set, code]) => {
  const assemble = await loadAssembler(set);
  const source = `n = (1 << 2) | %1 ; a\ntop: ${code}\n.x: .byte "a\\n", <:+, 'c', HIGH(1f) /* b */\n: .res n, 0FFh\n1: .balign 4\n.word .x, *`;
  assemble(source, { address: 0x100 });
  await fuzz(damagedText(source), (text) => {
    const { bytes, lines } = assemble(textOf(text), { address: 0x100 });
    expect(lines.reduce((sum, { length }) => sum + length, 0)).toBe(bytes.length);
  });
});

describe("C", () => {
  const header = `#define N (1 << 1)
#define PAIR(a) s8 a##x, a##y
#if N > 1 && !defined(M)
#pragma pack(push, 2)
#endif
enum mood { CALM, ANGRY = N + 'a' };
typedef struct node { PAIR(d); unsigned on : 1, : 0; union { float f; char name[N][2]; }; struct node *next; void (*run)(int); } Node;
__at(0x10) Node nodes[sizeof(long)] __attribute__((aligned(2)));
int sum(Node *p) { for (int i = 0; i < N; i++) { static enum mood m = CALM; } }`;

  test.for([false, true])("declarations, with lenient %s", async (lenient) => {
    await fuzz(damagedText(header), (bytes) => {
      const table = new TypeTable(DIALECTS.gccArm);
      const { skipped } = parseDeclarations(textOf(bytes), table, { lenient });
      for (const id of table.types.keys())
        expect(sizeOf(table.ref(id)) ?? 0).toSatisfy((size) => Number.isSafeInteger(size) && size >= 0);
      if (skipped[0]) throw new CallError(skipped[0]);
    });
  });

  test("an expression", async () => {
    const dialect = DIALECTS.sdcc;
    const { declarations } = parseDeclarations(header, new TypeTable(dialect));
    const symbols = new SymbolTable([{ name: "nodes", address: 16, declaredAs: "Node[4]" }], [], {
      dialect,
      declarations,
    });
    const bus = { endian: "little", readByte: (address) => address & 3 };
    const scope = symbols.scopeOn({ emulator: { bus, platform: platformById("gb"), rom: nes }, frame: 0 });
    const text =
      "*(changed(nodes) || u8[nodes[1].dx] > sizeof(Node) ? (Node *)0x10 + (s8)nodes->f : prev(nodes[N].next)->next)";
    await fuzz(
      damagedText(text),
      (bytes) => {
        const value = compileValue(textOf(bytes), scope)();
        if (typeof value !== "number")
          expect(summarizeValue(value, bus) + JSON.stringify(valueAsJson(value, bus))).not.toContain(
            "undefined",
          );
      },
      5,
    );
  });
});

test.each([
  ["fceux", [], [0x09, 0x02]],
  [
    "mesen",
    [...strToU8("CDLv2"), ...new Uint8Array(Uint32Array.of(crc32(nes.subarray(16, 0x8010))).buffer)],
    [0x01, 0x02],
  ],
])("a code/data log of %s", async (_, header, [code, data]) => {
  const sample = new Uint8Array(header.length + nes.length - 16);
  sample.set(header);
  sample.fill(code, header.length + 0x4000, header.length + 0x4040).fill(data, header.length + 0x7ffa);
  const target = { platform: platformById("nes"), instructionSet: "6502", rom: nes };
  await fuzz(
    damagedBytes(sample, [
      [0, 16],
      [0x4000, 0x4080],
      [sample.length - 16, sample.length],
    ]),
    async (bytes) => {
      const { flags } = (await readCdl(bytes, target)).log;
      expect([flags.length, flags.subarray(0, 16).some(Boolean)]).toEqual([nes.length, false]);
      expect(flags.some((flag) => flag & Logged.OPCODE && !(flag & Logged.CODE))).toBe(false);
    },
    0.3,
  );
});

// An error here would be taken for a crash of the core, so no text may be refused.
test("a game's debug message", () => {
  const pieces =
    "% %% ( ) [ ] ; A hl $ff 9 + / > = ! . , * & sizeof changed ALLREGS ZERO 04 h l d s x a mb vw pr vr \n \xff";
  const texts = fc.array(fc.constantFrom(...pieces.split(" ")), { maxLength: 40, size: "max" });
  const region = (name, size) => ({ name, kind: "ram", bytes: new Uint8Array(size) });
  const property = fc.property(texts, fc.constantFrom(0, 1, 0x200), (parts, form) => {
    const [ram, text] = [region("ram", 0x400), Buffer.from(parts.join(""), "latin1")];
    ram.bytes.set([0x18, 0x7f, 0x64, 0x64, form & 0xff, form >> 8, ...text]);
    const map = {
      regions: [ram, region("vram", 0x4000), region("palette", 64)],
      locate: (offset) => ({ region: ram, offset }),
    };
    const printer = new LinePrinter(
      {},
      () => new Bus(map, { name: "CPU", endian: "little", addressBits: 16 }),
    );
    printMarked(printer, 0, () => ({ registers: withHalves({ af: 1, de: 8, hl: 6 }), variables: {} }));
    const sources = { register: () => [1, 8], vdpRegister: () => 2, colourBits: 8 };
    for (const byte of text) writeSdsc(printer, sources, byte);
    for (const line of printer.lines) expect(line.text).not.toMatch(/undefined|NaN|\n/);
  });
  fc.assert(property, { numRuns: 300, seed: 1 });
});
