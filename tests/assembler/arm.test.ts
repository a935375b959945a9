import fc from "fast-check";
import { expect, test } from "vitest";
import { ARM_ROWS, CONDITIONS } from "../../worker/formats/instructions/arm-opcodes.ts";
import { range } from "../disassembly/round-trip.ts";
import { isFull, slowTest } from "../support/tier.ts";
import { ARM, combinations, DIVIDED_ARM, DIVIDED_THUMB, sampled, THUMB, unmeant } from "./gnu.ts";

const LONG = 120_000;
const word = fc.noBias(fc.integer());
const bytesOf = (opcode) => new Uint8Array(Int32Array.of(opcode).buffer);

const routines = { inThumb: 0x8001000, inArm: 0x8002000, v1: 0x8002000, unknown: 0x8003000 };
const game = {
  addressOf: (name) => routines[name],
  modeAt: (address) => ({ [routines.inThumb]: { thumb: true }, [routines.inArm]: { thumb: false } })[address],
};

test(
  "every Thumb opcode assembles to what GNU as gives",
  () => {
    const halves = sampled(range(0xf000), 61).map(bytesOf);
    const pairs = sampled(range(0x800), 61).map((n) => bytesOf(0xf800f000 | n | (((n * 797) & 0x7ff) << 16)));
    const { differences, taken } = THUMB.compare(THUMB.textsOf([...halves, ...pairs], () => true));
    // GNU as takes these only in the divided syntax.
    const withPc = differences.map(({ line }) => line).filter((line) => /^cmp.*pc/.test(line));
    expect(differences).toHaveLength(withPc.length);
    expect(DIVIDED_THUMB.compare(withPc).differences).toEqual([]);
    expect(taken + withPc.length).toBeGreaterThanOrEqual(isFull ? 0xf000 - 5360 + 0x800 : 900);
  },
  LONG,
);

test(
  "every ARM form, with seeded fields, assembles to what GNU as gives, or is refused by both",
  () => {
    const each = isFull ? 100 : 2;
    const noise = fc.sample(word, { seed: 7, numRuns: ARM_ROWS.length * each });
    const samples = noise.map((bits, at) => {
      const { mask, match } = ARM_ROWS[Math.floor(at / each)];
      return bytesOf(match | (bits & ~mask));
    });
    const { differences, taken } = ARM.compare(ARM.textsOf(samples, (distance) => distance % 4 === 0));
    // GNU as has no syntax for MSR's rotation, and takes a large number after the PC for a negative one.
    const isBeyondGnu = /^msr.*#.*#|^add\w* \w+, pc, #0x[89a-f]\w{7}$/;
    expect(differences.filter(({ line, ours }) => !isBeyondGnu.test(line) || ours === "refused")).toEqual([]);
    expect(taken).toBeGreaterThan(samples.length * 0.8);
  },
  LONG,
);

test.each([
  ["ARM", ARM],
  ["Thumb", THUMB],
])(
  "a listing of %s code assembles to the same instruction, with names or without",
  (_, cpu) => {
    const address = fc.integer({ min: 0, max: 0x3fffffe }).map((unit) => unit * (cpu.mode.thumb ? 2 : 4));
    const comesBack = fc.property(word, address, fc.boolean(), (opcode, at, isNamed) => {
      const nameOf = (place) => (isNamed && place % 4 === 0 ? `at${place}` : undefined);
      const listed = cpu.decode(bytesOf(opcode), at, cpu.mode, nameOf);
      fc.pre(listed.flow !== "invalid");
      let bytes;
      try {
        ({ bytes } = cpu.assemble(listed.text, { address: at, addressOf: (name) => Number(name.slice(2)) }));
      } catch (error) {
        expect(cpu).toBe(ARM);
        return void expect(error.message).toMatch(
          /cannot use pc|back to pc|for pc it must|register of its own/,
        );
      }
      // Thumb has two ways to add a small number to a register.
      const shortened = ({ text, ...rest }) => ({
        ...rest,
        text: text.replace(/^((?:add|sub)s (r\d), )\2, #/, "$1#"),
      });
      expect(shortened(cpu.decode(bytes, at, cpu.mode, nameOf))).toEqual(shortened(listed));
    });
    fc.assert(comesBack, { seed: 4, numRuns: isFull ? 30_000 : 400 });
  },
  LONG,
);

test("each mnemonic takes each condition, before its suffix or after", () => {
  const forms = [
    ...[
      "b .",
      "bl .",
      "bx r1",
      "swi 1",
      "nop",
      "push {r1}",
      "mrs r1, cpsr",
      "adr r1, .",
      "swp|b r1, r2, [r3]",
    ],
    ...combinations(["mov", "mvn"], ["|s r1, r2"]),
    ...combinations("and eor sub rsb add adc sbc rsc orr bic mul".split(" "), [" ", "|s "], ["r1, r2, r3"]),
    ...combinations("mla umull umlal smull smlal".split(" "), [" ", "|s "], ["r1, r2, r3, r4"]),
    ...combinations(["ldr|"], ["", "b", "h", "sb", "sh", "t", "bt"], [" r1, [r2]"]),
    ...combinations(["ldm|", "stm|"], "ia ib da db fd ed fa ea".split(" "), [" r1!, {r2, r3}"]),
  ];
  const lines = (place) =>
    sampled(
      [...CONDITIONS, "cs", "cc"].flatMap((condition) => forms.map((form) => place(form, condition))),
      7,
    );
  const unified = lines((form, condition) => form.replace("|", "").replace(/ |$/, `${condition} `));
  const divided = lines((form, condition) => form.replace(/\||(?= )|$/, condition));
  expect(ARM.compare(unified)).toEqual({ differences: [], taken: unified.length });
  expect(DIVIDED_ARM.compare(divided)).toEqual({ differences: [], taken: divided.length });
});

const registers = ["r0", "r1", "r8", "sp", "pc"];
const numbers = combinations(["#"], "0 1 -1 7 8 -8 32 255 256 -256 1020 0xff00".split(" "));
const offsets = combinations([", #"], [0, 2, 4, -4, 31, 124, 128, 256, 1020, 4096], ["]"]);
const SPELLINGS = [
  ...combinations(
    "mov mvn add sub adc sbc rsb and orr eor bic cmp cmn tst neg mul lsl lsr asr ror".split(" "),
    [" ", "s "],
    [
      ...combinations(registers, [", "], [...registers, ...numbers]),
      ...combinations(
        ["r0, ", "r8, ", "sp, "],
        registers,
        [", "],
        [...registers, ...numbers, "lsl #2", "lsr #0", "ror r0", "rrx"],
      ),
    ],
  ),
  ...combinations(
    ["ldr", "str", "ldrb", "strh", "ldrsh"],
    [" r0, ", " r8, "],
    [
      ...combinations(
        ["[r1", "[sp", "[pc"],
        ["]", "]!", ", r2]", ", -r2]", "], #4", ", r2, lsl #0]", ", r2, asr #32]!", ...offsets],
      ),
      ...[".+8", ".-8", ".+2000"],
    ],
  ),
  ...combinations(
    ["ldm", "stm"],
    ["", "ia", "fd", "db"],
    [" r0!, ", " sp!, "],
    ["{r0}", "{r1-r3}", "{r0,r1}", "{r1,lr}", "{r1,pc}"],
  ),
  ...combinations(
    ["push ", "pop "],
    ["{r0}", "{lr}", "{pc}", "{sp}", "{a1-v4,lr}", "{r4,pc}", "{sb}", "{fp,ip}"],
  ),
  ...combinations(["adr r0, .+"], [0, 4, 6, 8, 1024, 1028]),
  ...combinations(["msr cpsr", "msr SPSR"], ["", "_all", "_flg", "_ctl", "_cxsf"], [", r0"]),
];

slowTest.each([
  ["ARM", ARM, /^$/],
  // For an instruction that Thumb lacks, GNU as gives another: PUSH for STMIA, and LDR for LDRB.
  ["unified Thumb", THUMB, /^stm(ia)? sp/],
  // `movs` has its unified meaning, where GNU as ignores the `s`.
  ["divided Thumb", DIVIDED_THUMB, /^(ldrb|strh) r0, (\[sp|\[pc|\.)|^movs \w+, \w+$/],
])(
  "what GNU as takes as %s gives its bytes",
  (_, cpu, isMeant) => {
    const result = cpu.compare(SPELLINGS);
    expect(unmeant(result, isMeant)).toEqual([]);
    expect(result.taken).toBeGreaterThan(400);
  },
  LONG,
);

test("a program with both modes, literals and pointers is what GNU as makes of it", () => {
  const source = `
        ldr r0, =0x04000000     @ These three need no pool.
        ldr r1, =0xffffff00
        ldreq r2, =0
        ldr r3, =0x12345678
        ldrh r4, =0x12345678
        ldr r5, =table
        ldr r6, =copy
        adr r7, table
        adrl r8, table
        bx r6
        .ltorg
        .thumb
        .thumb_func
copy:   push {r4-r7, lr}
        ldr r0, =5
        ldr r1, table
        adr r2, table
        mov r3, r1
        add r3, #-1
1:      ldmia r0!, {r4, r5}
        neg r4, r4
        sub r3, #1
        bne 1b
        bl copy
        swi 5
        pop {r4-r7, pc}
        .pool
        .p2align 2,,3
        .p2align 6,,3
table:  .word copy, copy+1, table, table-copy
        nop
        .arm
        bx lr`;
  expect(DIVIDED_ARM.hex(source).match(/.{8}/g)).toEqual(DIVIDED_ARM.gnuHex(source).match(/.{8}/g));
});

test.each([
  [ARM, "add r0, r1, lsl #2", "add r0, r0, r1, lsl #2"],
  [ARM, "LDMEQFD SP!, { R0 - R3 , PC }^", "ldmeq sp!, {r0-r3, pc}^"],
  [ARM, "mov r0, #','", "mov r0, #44"],
  [
    ARM,
    "bl v1 : mov r0, #v1",
    "bl .+0x2000; mov r0, #0x2000",
    { ...game, address: 0, addressOf: () => 0x2000 },
  ],
  [ARM, "adrl r0, .-0x1234", "sub r0, pc, #0x23c; sub r0, r0, #0x1000"],
  [ARM, "ldrls pc, [pc, r0, lsl #2]", "ldrls pc, [pc, r0, lsl #2]"],
  [THUMB, "stmfd sp!, {r0, lr} : ldmfd sp!, {r0, pc}", "push {r0, lr}; pop {r0, pc}"],
  [THUMB, "ldsh r0, [r1, r2] : mov r0, r1, lsl #2", "ldrsh r0, [r1, r2]; lsls r0, r1, #2"],
  [THUMB, "bl inThumb : bl inThumb+1 : bl unknown", "bl .+0x1000; bl .+0xffc; bl .+0x2ff8"],
  [THUMB, "add lr, pc, #-0x1000 : bl lr+0xffc", "bl ."],
])("spelling %# means what the plain one does", (cpu, source, plain, options = game) => {
  expect(cpu.hex(source, options)).toBe(cpu.gnuHex(plain));
});

test("a pointer has bit 0 set only if it is the name of Thumb code", () => {
  const source =
    ".word inThumb, inThumb|1, inThumb & ~1, 0x8001000, inArm, unknown, own\n.thumb\nown: nop : nop";
  const { bytes, notes } = ARM.assemble(source, game);
  expect([...new Uint32Array(bytes.buffer, 0, 7)].map((value) => value & 1)).toEqual([1, 1, 0, 0, 0, 0, 1]);
  expect(notes).toEqual([expect.stringContaining("bit 0 set")]);
});

test.each([
  ["mov r0, #0x101", "0x101 is not a byte rotated by an even number of bits"],
  ["mov r0, #0x100000000", "does not fit in 32 bits"],
  ["lsl r0, r1, #32", "takes 1 to 31"],
  ["ldrh r0, [r1, #256]", "takes -255 to 255"],
  ["ldrh r0, [r1, r2, lsl #1]", "It takes: rd, [rn] | rd, [rn, #n]"],
  ["ldr r0, 0x4000000", "ldr rN, =address"],
  ["ldr r0, .+6", "misaligned"],
  ["ldr r0, =0x12345 : bxeq lr", "would run on into the literals"],
  ["ldr r0, =0x12345 : bx lr : .space 4100", "The literal pool is 4100 bytes from the PC"],
  ["adr r0, .+0x1234", "Use adrl"],
  ["b .+2", "misaligned"],
  ["bl inThumb", "is Thumb code, and only bx can leave ARM code"],
  ["b own : .thumb : own: nop", "is Thumb code"],
  ["mul pc, r0, r1", "cannot use pc"],
  ["push {r3-r1}", "rising ranges"],
  ["blx r0", "for later ARMs"],
  [".thumb : mov r8, #1", "r8 is a high register"],
  [".thumb : adds r0, r8", "r8 is a high register"],
  [".thumb : push {r8}", "only r0 to r7 and lr"],
  [".thumb : add r0, r1, #8", "takes 0 to 7"],
  [".thumb : add sp, #3", "multiple of 4"],
  [".thumb : ldrh r0, [r1, #3]", "multiple of 2"],
  [".thumb : ldrb r0, [sp]", "sp is a high register"],
  [".thumb : here: ldr r0, here", "reaches from 0 to 1020"],
  [".thumb : ldmia r0, {r1}", "always writes back"],
  [".thumb : mul r0, r1, r2", "in one of its operands"],
  [".thumb : moveq r0, r1", "only b can have a condition"],
  [".thumb : teq r0, r1", "Thumb has no teq"],
  [".thumb : beq .+260", "reaches from -256 to 254"],
  [".thumb : bl .+0x400004", "reaches from -4194304 to 4194302"],
  [".thumb : bl inArm", "is ARM code, and only bx can leave Thumb code"],
])("%s is refused", (source, cause) => {
  expect(() => ARM.assemble(source, game)).toThrow(cause);
});
