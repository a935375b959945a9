/** The assembler's language, and the places where a wrong guess would give wrong bytes without a word. */
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { unlessRefused } from "../../worker/base/errors.ts";
import { limits } from "../../worker/base/limits.ts";
import { loadAssembler } from "../../worker/formats/assembler/assemble.ts";
import { ca65 } from "../disassembly/assemblers.ts";

const hexOf = (bytes) => Buffer.from(bytes).toString("hex");

/** Each row is a source, and then its bytes or a pattern that its error must match. */
async function rowsOn(set, symbols = {}, options = {}) {
  const assemble = await loadAssembler(set);
  const names = new Map(Object.entries(symbols));
  const run = (source, more = {}) =>
    assemble(source, {
      address: 0x8000,
      addressOf: (name) => names.get(name),
      isConstant: (name) => name.startsWith("MAX_"),
      names: () => [...names.keys()],
      ...options,
      ...more,
    });
  const check = (rows, more) =>
    test.each(rows)("%j", (source, expected) => {
      if (expected instanceof RegExp) expect(() => run(source, more)).toThrow(expected);
      else expect(hexOf(run(source, more).bytes)).toBe(expected.replaceAll(" ", ""));
    });
  return { run, check };
}

describe("the language", async () => {
  const { run, check } = await rowsOn("6502", { lives: 0x10, score: 0x300, "main::loop": 0xc000 });

  describe("labels", () =>
    check([
      ["top: dex\n bne top\n beq done\n nop\ndone: rts", "ca d0fd f001 ea 60"],
      ["one:\n@x: bne @x\ntwo:\n nop\n@x: bne @x\n jmp one@x", "d0fe ea d0fe 4c0080"],
      ["one:\n.x bne .x\ntwo::\n.x: jmp one.x", "d0fe 4c0080"],
      ["bne .L1\nother: nop\n.L1: rts", "d001 ea 60"],
      ["one:\n@x: nop\ntwo:\n@x: nop\nthree: bne @x", /known only up to the next label/],
      [": nop\n: bne :-\n bne :--\n bne :+\n bne :++\n: nop\n: nop", "ea d0fe d0fb d002 d001 ea ea"],
      ["-- nop\n- bne -\n bne --\n bne ++\n bne +\n+ nop\n++: nop", "ea d0fe d0fb d003 d000 ea ea"],
      ["1: bne 1b\n bne 1f\n1: bne 1b\n10: bne 10b\n lda #11b", "d0fe d000 d0fe d0fe a903"],
      ["00101$: bne 00101$", "d0fe"],
      ["bne :+", /no label for ":\+" after/],
      ["loop dex\n bne loop\nend\n jmp end", "ca d0fd 4c0380"],
      ["rtss\nrtss", /no instruction "rtss". Did you mean "rts"/],
      ["top: rtss", /no instruction "rtss"/],
      ["jmp set + 1\nset: rts", "4c0480 60"],
      ["a1: nop\na1: nop", /Line 2.*defined twice/],
      ["lda lives\nlives: rts", "ad0380 60"],
      ["jmp main::loop", "4c00c0"],
      ["lda livse", /Unknown name "livse". Did you mean "lives"/],
      ["lda #FF", /For hex, write \$FF/],
      ["constructor: jmp constructor\n__proto__: jmp __proto__", "4c0080 4c0380"],
    ]));

  describe("constants", () =>
    check([
      [
        "A1 = 1\nB1 equ 2\nC1: EQU 3\n.equ D1, 4\nDEF E1 EQU 5\n.define F1 6\nG1 := 7\ndb A1,B1,C1,D1,E1,F1,G1",
        "01020304050607",
      ],
      ["n .set 1\ndb n\nn .set n+1\ndb n\n.set n, 9\ndb n", "010209"],
      ["lda far\nfar = near+1\nnear = $10", "a511"],
      ["n = 1\nn = 2", /defined twice/],
      ["p = q\nq = p\nlda p", /defined by itself/],
      ["p = p+1", /defined by itself/],
      [".res end-*+1\nend:", /still move/],
    ]));

  describe("expressions", () =>
    check([
      [
        "db 26, $1a, 0x1A, 1Ah, %11010, 0b11010, 0o32, 0FFh, 0bh, 'a', ';', '\\n', %1111_0000",
        "1a1a1a1a1a1a1a ff 0b 61 3b 0a f0",
      ],
      [
        "db 1+2*3, (1+2)*3, 7/2, -7/2, 7%4, 7 % %11, 1<<4, 256>>4, 6&3, 6|3, 6^3, ~$80, !0, 2>1, 1&&0",
        "07 09 03 fd 03 01 10 10 02 07 05 7f 01 01 00",
      ],
      [
        "db <$1234, >$1234, ^$123456, LOW($1234), high($1234), .lobyte(1), >(score-1)",
        "34 12 12 34 12 01 02",
      ],
      ["dd 1<<31, $ffffffff & -2", "00000080 feffffff"],
      ["jmp *\njmp .\njmp @\njmp $\njmp *+3\ndw * * 1", "4c0080 4c0380 4c0680 4c0980 4c0f80 0f80"],
      ["lda #<score+1", "a901"],
      ["lda #>score+1", /\$03 to some assemblers and \$04 to others/],
      ["lda #1<<2+1", /Add brackets/],
      ["lda #010", /octal/],
      ["lda #1/0", /divides by zero/],
      ["lda #256", /\$100 does not fit in 8 bits/],
      ["lda #score", /\$300 does not fit/],
      ["lda #(1", /Expected "\)"/],
      ["lda #", /value is missing/],
      ["lda #'ab'", /not one character/],
      [`db ${"(".repeat(100)}1${")".repeat(100)}`, /levels deep/],
    ]));

  describe("data", () =>
    check([
      [
        '.byte "a;b, c : d", 0\n.asciiz "\\x80\\"", "\\\\"\n.asciz "a", "\\0"',
        "613b622c2063203a206400 80225c00 6100 0000",
      ],
      [
        ".word $1234, -1\ndw score\n.dbyt $1234\n.faraddr $123456\n.dword 1\ndc.b 1\ndc.w 2",
        "3412ffff 0003 1234 563412 01000000 01 0200",
      ],
      [".lobytes score, $1234\n.hibytes score\nhex 01ff 02", "0034 03 01ff02"],
      [".res 2\nds 2, $ff\n.fill 2, 2, 1\n.fill 1", "0000 ffff 01000100 00"],
      ["dl score, $1234\ndh score", "0034 03"],
      [".fill 2, 1", /disagree/],
      ["db 1\n.align 4\nrts\n.align 2\ndb 1\n.align 2, 9", "01000000 60ea 0109"],
      [".org $8000\nnop", "ea"],
      ["nop\n.org $9000", /is at \$8001, not \$9000/],
      ['db "é"', /not ASCII/],
      ['db "abc', /no closing quote/],
      [".res -1", /cannot be negative/],
      [".bite 1", /Did you mean ".byte"/],
      ['.incbin "a"', /cannot read files/],
    ]));

  describe("lines", () =>
    check([
      ["\ufeffLDA #1 ; one\r\n\tSta $10,X // two\r\n/* three\r\nfour */ RTS\r\n", "a901 9510 60"],
      ["ldx #2 : : dex : bne :- :: rts", "a202 ca d0fd 60"],
      ["lda #1; sta $10", /";" starts a comment, but code follows/],
      ["inx; rts\nnop", /";" starts a comment/],
      ["inx ; rts\nnop; and then some", "e8 ea"],
      ["nop; db 1", /starts a comment/],
      ["inx: iny", /"inx:" is a label/],
      ["lda #1: rts", /Put " : "/],
      ["nop /* rts", /no closing/],
      ["", ""],
    ]));

  describe("the 6502's operands", () =>
    check([
      [
        "lda $10\nlda $0010\nlda 16\nlda lives\nlda a:lives\nlda.w lives\nlda z:$0010\nlda lives,y",
        "a510 ad1000 a510 a510 ad1000 ad1000 a510 b91000",
      ],
      [
        "lda (1+2)*2\nlda (1+2)*(2),y\nlda (1+2),y\nlda [lives],y\nlda ( lives , X )",
        "a506 b90600 b103 b110 a110",
      ],
      ["lda $00ff+1\nlda $0310-$0300\nlda $0011-1", "ad0001 a510 ad1000"],
      ["asl\nasl A\nbge *\nblt *\nisb $10\nbrk\nbrk #1", "0a 0a b0fe 90fe e710 00 0001"],
      ["lda lives.w\nlda $0010.b,x\nlda #1.b", "ad1000 b510 a901"],
      ["lda (lives)", /make it a pointer. It has lda \(zp,x\) \| lda zp/],
      ["lda (score),y", /\$300 is not in the zero page/],
      ["stx score,y", /not in the zero page/],
      ["lda z:score", /not in the zero page/],
      ["lda f:score", /cannot take an address of 24 bits/],
      ["lda.w #1", /A has 8 bits/],
      ["lda !lives", /Force its size/],
      ["sta #1", /sta has no such addressing mode/],
      ["lda $10000", /not an address of this CPU/],
      ["stz $10", /no instruction "stz"/],
      ["bne *+129\nbne *-126", "d07f d080"],
      ["bne *+130", /1 byte too far ahead. Write jne/],
      ["bcc *-136", /10 bytes too far back/],
      ["jeq *\njeq $9000\njge +\n+", "f0fe d003 4c0090 b000"],
    ]));

  test("every fault is given at once, with its line", () => {
    let error;
    try {
      run("nop\r\n\r\nlda #300 ; lives\r\njmp nowhere");
    } catch (thrown) {
      error = thrown;
    }
    expect(error.message).toBe(
      'Line 3, "lda #300": $12C does not fit in 8 bits.\nLine 4, "jmp nowhere": Unknown name "nowhere".',
    );
    expect(error.details.errors.map(({ line }) => line)).toEqual([3, 4]);
    expect(() => run("x\n".repeat(25))).toThrow(/There are 15 more.$/);
  });

  test("the result tells where each label and statement is", () => {
    expect(run("n = 1\ngo: nop\n@on: db 1, 2\n: rts")).toMatchObject({
      lines: [
        { line: 2, address: 0x8000, length: 1, isInstruction: true },
        { line: 3, address: 0x8001, length: 2, isInstruction: false },
        { line: 4, address: 0x8003, length: 1, isInstruction: true },
      ],
    });
    expect(run("n = 1\ngo: nop\n@on: db 1, 2\n: rts").labels).toEqual({ go: 0x8000, "go@on": 0x8001 });
  });

  test("the source and the result have limits", () => {
    expect(() => run(" ".repeat(limits.assemblyCharacters + 1))).toThrow(/characters at most/);
    expect(() => run(".res $7fffffff")).toThrow(/bytes at most/);
    expect(() => run(".res $80000\n".repeat(1000))).toThrow(/bytes at most/);
  });

  test("an expression that is accepted has the value that ca65 gives it", () => {
    const { expression } = fc.letrec((tie) => ({
      expression: fc.oneof(
        { maxDepth: 3 },
        fc.integer({ min: 1, max: 600 }).map(String),
        fc
          .tuple(tie("expression"), fc.constantFrom(..."+-*/&|^"), tie("expression"))
          .map((parts) => parts.join(" ")),
        fc.tuple(tie("expression"), fc.constantFrom("<< 2", ">> 1")).map((parts) => parts.join(" ")),
        fc
          .tuple(fc.constantFrom("", "<", ">", "-", "~"), tie("expression"))
          .map(([sign, rest]) => `(${sign}${rest})`),
      ),
    }));
    const all = fc.sample(expression, { numRuns: 500, seed: 1 }).map((text) => `.word (${text}) & $ffff`);
    // ca65 shifts zeros into a negative number, which a division would bring down into the low bits.
    const accepted = all.filter((line) => !/>>.*\//.test(line) && unlessRefused(() => run(line)));
    expect(accepted.length).toBeGreaterThan(250);
    const expected = ca65("6502")(accepted, 0x8000);
    const differs = (line, at) => hexOf(run(line).bytes) !== hexOf(expected.subarray(at * 2, at * 2 + 2));
    expect(accepted.filter(differs)).toEqual([]);
  });

  test("a program gives the same bytes as in ca65", () => {
    const program = `pointer = $20
      COUNT = 3 * (2 + 1)
      copy: ldy #COUNT - 1
      @next: lda table,y
        beq :+
        sta (pointer),y
      : dey
        bpl @next
        lda #<table
        ldx #>(table + $ff)
        sta a:pointer + 1
        jmp (vectors)
      clear: ldx #'z' - 'a'
      @next: sta pointer,x
        dex
        bne @next
        rts
      table: .byte "text", %101, <-1, clear - copy
        .res 3, $ea
      vectors: .addr copy, clear - 1
        .dbyt vectors
        .hibytes copy, table
        .asciiz "a", "b"`;
    expect(hexOf(run(program).bytes)).toBe(hexOf(ca65("6502")([program], 0x8000)));
  });
});

describe("the HuC6280", async () => {
  const { check } = await rowsOn("huc6280", { lives: 0x2010, VDC_DATA: 0x0002, MAX_X: 0x20 });
  check([
    [
      "lda lives\nlda (lives),y\nlda <lives\nlda $10\nlda $2010\nlda ($2010)\nlda a:lives",
      "a510 b110 a510 a510 ad1020 b210 ad1020",
    ],
    ["sta VDC_DATA\nport = $0002\nsta port\nlda MAX_X", "8d0200 8d0200 a520"],
    ["lda (VDC_DATA),y", /not in the zero page, which is at \$2000/],
    ["tst #1, lives\ntst #1, VDC_DATA,x\ntia lives, VDC_DATA, 32", "830110 b3010200 e3102002002000"],
    [
      "bbs0 lives, *\njbs0 lives, $9000\ninc\ndea\ntam #$04\ntam3\ntma0",
      "8f10fd 0f1003 4c0090 1a 3a 5304 5308 4301",
    ],
    ["jbr1 $300, $9000", /not in the zero page/],
  ]);
});

describe("the 65816", async () => {
  const isSystemBank = (address) => (address & 0x400000) === 0;
  const usual = (address) =>
    !isSystemBank(address)
      ? address
      : (address & 0xffff) < 0x2000
        ? 0x7e0000 + (address & 0xffff)
        : address & 0x8000
          ? address & 0x7fffff
          : address & 0xffff;
  const { run, check } = await rowsOn(
    "65816",
    { lives: 0x7e0010, score: 0x7e0300, map: 0x7f0000, INIDISP: 0x2100, near: 0x019000, far: 0x828000 },
    { address: 0x818000, isSameByte: (first, second) => usual(first) === usual(second) },
  );
  const short = { shortA: true, shortIndex: true };

  describe("with its registers known", () =>
    check(
      [
        [
          "lda lives\nlda score\nlda map\nsta INIDISP\nlda f:lives\nlda a:lives\nlda [lives],y",
          "a510 ad0003 af00007f 8d0021 af10007e ad1000 b710",
        ],
        [
          "lda $10\nlda $0010\nlda $000010\nlda.l $10\nlda 3,s\nlda (3,S),y",
          "a510 ad1000 af100000 af100000 a303 b303",
        ],
        ["ldx map", /needs a long address, as the data bank is \$80/],
        ["ldx a:map\n.databank $7f\nldx map\nsta INIDISP", "ae0000 ae0000 8f002100"],
        [".dpage $2100\nstz INIDISP\nlda lives\nlda $10", "6400 ad1000 a510"],
        [
          "lda table,x\nphb : phk : plb\nlda table,x\nplb\nlda table,x\ntable:",
          "bf0f8081 8b4bab bd0f80 ab bf0f8081",
        ],
        ["pea $7f7f : plb : plb\nlda map\npha : plb\nlda score", "f47f7f abab ad0000 48ab af00037e"],
        ["phd : tcd\nlda lives\npld\nlda lives", "0b5b ad1000 2b a510"],
        ["mvn $7e, $7f\nlda map\nmvp score, map", "547f7e ad0000 447f7e"],
        [
          "jsr near\njmp near\njmp far\njsl far\njsr.l far\njmp $9000\njml [lives]",
          "200090 4c0090 5c008082 22008082 22008082 4c0090 dc1000",
        ],
        ["jsr far", /not in this code's bank, \$81. Use jml or jsl/],
        ["bra far", /not in this code's bank/],
        ["jmp (map)", /not in bank 0/],
        ["jeq far\njne near", "d004 5c008082 f003 4c0090"],
        [
          "lda #1\nrep #$20\nlda #1\nldx #1\n.i16\nldx #score\nsep #$30\nldy #^map",
          "a901 c220 a90100 a201 a20003 e230 a07f",
        ],
        ["php\nrep #$30\npha\nlda #1\npla\nplp\nlda #1", "08 c230 48 a90100 68 28 a901"],
        ["beq +\nrep #$20\nlda #1\nrts\n+ lda #1", "f006 c220 a90100 60 a901"],
        ["beq +\nrep #$20\n+ lda #1", /not known whether A has 8 or 16 bits/],
        ["jsr sub\nrep #$20\nrts\nsub: lda #1", "200680 c220 60 a901"],
        ["rep #$20\nbra go\nback: lda #1\nrts\ngo: sep #$20\nbra back", "c220 8003 a901 60 e220 80f9"],
        ["jsr sub\nrep #$20\nrts\nsub: nop\n- lda #1\nbne -", "200680 c220 60 ea a901 d0fc"],
        ["bra go\nrep #$20\nsub: nop\n- lda #1\nbne -\nrts\ngo: jsr sub", "8008 c220 ea a901 d0fc 60 200480"],
        ["- lda #1\nrep #$20\nbne -", /not known whether A has/],
        ["plp\nbra +\n.a16\n+ lda #1", "28 8000 a90100"],
        ["plp\nlda #1", /not known whether/],
        ["JOY_A = $0080\nand #JOY_A\nlda lives & $ffff\nlda $000000 | $10", "2980 ad1000 af100000"],
        ["lda #$0001", /A has 8 bits here, but the value is written with 16/],
        ["dw score\ndl score\npea score\npei lives\ncop #1", "0003 00037e f40003 d410 0201"],
      ],
      { mode: { ...short, dataBank: 0x80, directPage: 0 } },
    ));

  describe("with nothing known", () =>
    check([
      ["lda lives\nsta INIDISP\nlda z:lives\nlda a:score\nlda $10", "af10007e 8f002100 a510 ad0003 a510"],
      ["lda #$01\nlda #$0001\nldx.b #1", "a901 a90100 a201"],
      ["ldx #1", /not known whether X and Y have/],
      ["stz map", /data bank is not known/],
    ]));

  test("what is taken for granted is said", () => {
    expect(run("lda lives\nstz score\nlda (lives),y", { mode: short }).notes).toEqual([
      expect.stringMatching(/^Line 2.*data bank is taken/),
      expect.stringMatching(/^Line 3.*direct page is taken/),
    ]);
  });

  test("the result gives the mode that the code ends in", () => {
    expect(run("php\nrep #$20\ntcd", { mode: { ...short, directPage: 0 } }).mode).toEqual({
      shortA: false,
      shortIndex: true,
    });
  });
});

describe("the SM83", async () => {
  const { check } = await rowsOn("sm83", { lives: 0xc000, LY: 0xff44 });
  check([
    [
      "ld a,[hl]\nld a,(hl)\nld a,[hli]\nld [HLD],a\nldi a,(hl)\nldd [hl],a\nld a,( hl + )",
      "7e 7e 2a 32 2a 32 2a",
    ],
    [
      "ldh a,[LY]\nldh a,($44)\nld a,[LY]\nldh [c],a\nld [$ff00+c],a\nld a,(c)\nldh a,[$ff00+$44]",
      "f044 f044 fa44ff e2 e2 f2 f044",
    ],
    ["ldh (LY-$ff00),a", "e044"],
    ["ldh a,[lives]", /\$C000 is not from \$FF00 to \$FFFF/],
    ["add b\nadd a,b\nsub a,b\nsub a\ncp a,5\nxor a,a\ncpl a", "80 80 90 97 fe05 af 2f"],
    [
      "ld hl,sp+2\nld hl, sp - 2\nldhl sp,#2\nlda hl,2(sp)\nadd sp,-2\njp hl\njp (hl)\nstop",
      "f802 f8fe f802 f802 e8fe e9 e9 1000",
    ],
    [
      "ld a,(1+2)*3\nld a,(lives)\nld a,(lives+1)\nld a,#(1+2)\nld b,(1+2)\nand (1|2)",
      "3e09 fa00c0 fa01c0 3e03 0603 e603",
    ],
    ["ld a,(1+2)", /disagree on these brackets/],
    ["ld hl,(lives+1)", /cannot take these operands. It has ld hl, nn \| ld hl, sp\+n/],
    ["ld b,[lives]", /cannot take these operands/],
    ["z: jp z\njp z,z\njr c,z\nret NC", "c30080 ca0080 38f8 d0"],
    ["here: set 1+1,a\nrst $38\nrst 8", "cbd7 ff cf"],
    ["bit 8,a", /\$08 is not one of/],
    ["rst 7", /not one of \$00, \$08/],
    ["jr @+130", /1 byte too far ahead. Write jp/],
    ["ld a,lives", /does not fit in 8 bits/],
    ["djnz @", /no instruction "djnz"/],
  ]);
});

describe("the Z80", async () => {
  const { check } = await rowsOn("z80", { lives: 0xc000, VDP_DATA: 0x100be });
  check([
    [
      "ld a,(ix)\nld a,(IY - 1 + 3)\nld -2 (ix),#5\nld a,[ix+1]\njp (ix)\njp iy\nres 0,(iy-128)",
      "dd7e00 fd7e02 dd36fe05 dd7e01 dde9 fde9 fdcb8086",
    ],
    ["ld a,(ix+128)", /not an offset from -128 to 127/],
    ["jp (ix+1)", /cannot take these operands/],
    [
      "ld a,(1+2)\nld a,(1+2)*3\nld hl,(lives)\nld de,(lives)\nld hl,#lives\nld a,(#lives + 1)",
      "3a0300 3e09 2a00c0 ed5b00c0 2100c0 3a01c0",
    ],
    [
      "out (VDP_DATA),a\nld c,VDP_DATA\nin a,(0bfh)\nout (c),a\nin (c)\nout (c),0",
      "d3be 0ebe dbbf ed79 ed70 ed71",
    ],
    ["ld (VDP_DATA),a", /is a port/],
    [
      "ex af,af' ; it's swapped\nex af,af\nex hl,de\nim 1\nld a,xh\nld ly,1\nsli a\nldi",
      "08 08 eb ed56 dd7c fd2e01 cb37 eda0",
    ],
    ["ld ixh,iyl", /cannot take these operands/],
    ["ld h,ixl", /cannot take these operands/],
    ["ld h,(ix+1)\nm = 5\nld a,m\njp m,$", "dd6601 3e05 fa0580"],
  ]);
});
