/** Each program must be found exactly: every instruction but the dead ones, and nothing else. */
import { expect, test } from "vitest";
import { emptyLog, Logged, noteAddress, noteArrival } from "../../worker/formats/code-log/code-log.ts";
import { assembled, offsetsOf } from "./assembled.ts";

const CASES = "case0: inx : rts\ncase1: iny : rts\ncase2: dex : rts\ndead: dey : rts";
const Z80_CASES = "case0: inc b : ret\ncase1: inc c : ret\ncase2: dec b : ret\ndead: dec c : ret";
const CASES_68000 =
  "case0: moveq #1,d0 : rts\ncase1: moveq #2,d0 : rts\ncase2: moveq #3,d0 : rts\nrts // dead";
const THUMB = "add r0, pc, #1 : bx r0\n.thumb\n";
const THUMB_CASES =
  "case0: movs r0, #1 : bx lr\ncase1: movs r0, #2 : bx lr\ncase2: movs r0, #3 : bx lr\ndead: movs r0, #4 : bx lr";
const ARM_CASES = THUMB_CASES.replaceAll("movs", "mov");

/** The labels "case0" and so on are the destinations of the program's one table. */
const PROGRAMS = [
  [
    "a table of words",
    "nrom",
    `lda $10 : asl a : tax : lda table,x : sta $00 : lda table+1,x : sta $01 : jmp ($0000)
    table: .word case0, case1, case2\n${CASES}`,
  ],
  [
    "a split table",
    "nrom",
    `ldy $10 : lda low,y : sta $00 : lda high,y : sta $01 : jmp ($0000)\n${CASES}
    low: .lobytes case0, case1, case2\nhigh: .hibytes case0, case1, case2`,
  ],
  [
    "the RTS trick",
    "nrom",
    `ldx $10 : lda table+1,x : pha : lda table,x : pha : rts\n${CASES}
    table: .word case0-1, case1-1, case2-1`,
  ],
  [
    "a table that a comparison ends",
    "nrom",
    `lda $10 : cmp #3 : bcs case0 : asl a : tax
    lda table,x : sta $00 : lda table+1,x : sta $01 : jmp ($0000)\n${CASES}\ntable: .word case0, case1, case2, dead`,
  ],
  [
    "a table that a mask ends",
    "nrom",
    `lda $10 : and #3 : tax : lda high,x : pha : lda low,x : pha : rts\n${CASES}
    high: .hibytes case0-1, case1-1, case2-1, case0-1, dead-1\nlow: .lobytes case0-1, case1-1, case2-1, case0-1, dead-1`,
  ],
  [
    "a table that other data ends",
    "nrom",
    `lda other : ldx $10 : lda table,x : sta $00 : lda table+1,x : sta $01 : jmp ($0000)
    ${CASES}\ntable: .word case0, case1, case2\nother: .word dead`,
  ],
  [
    "a table that a test for equality does not bound",
    "sms",
    `ld a, ($c000) : ld c, a : and $fc : ret nz : ld b, 0 : ld hl, table
    add hl, bc : add hl, bc : ld a, (hl) : inc hl : ld h, (hl) : ld l, a : jp (hl)
    table: dw case0, case1\ncase0: ld d, $02 : ret\ncase1: inc c : ret\ndead: ret`,
  ],
  [
    "a table after a JSR",
    "nrom",
    `lda $10 : jsr engine\n.word case0, case1, case2\n${CASES}
    engine: asl a : tay : pla : sta $04 : pla : sta $05 : iny : lda ($04),y : sta $06 : iny : lda ($04),y : sta $07 : jmp ($0006)`,
  ],
  [
    "a string after a JSR",
    "nrom",
    `jsr print\n.byte "HI THERE", 0\nloop: jmp loop
    print: pla : sta $00 : pla : sta $01 : ldy #0
    next: inc $00 : bne same : inc $01\nsame: lda ($00),y : beq done : sta $2007 : jmp next
    done: lda $01 : pha : lda $00 : pha : rts`,
  ],
  ["a call that never returns", "nrom", "jsr crash\ndead: inx : rts\ncrash: sei\nloop: jmp loop"],
  [
    "branches that are always taken",
    "nrom",
    `lda $10 : beq one : bne two\ninx : rts // dead
    one: clc : bcc two\niny : rts // dead\ntwo: lda #1 : bne one\ndex : rts // dead`,
  ],
  [
    "a branch that only seems always taken",
    "nrom",
    "lda $10 : bmi later : lda #1\njoin: bne out : inx\nout: rts\nlater: lda $11 : jmp join",
  ],
  ["a branch on a flag in the ROM", "nrom", "lda flag : beq out : inc $10\nout: rts\nflag: .byte 0"],
  [
    "a table that cc65 reads and calls through its library",
    "nrom",
    `ldx #0 : lda $10 : asl a : bcc same : inx : clc
    same: adc #<table : tay : txa : adc #>table : tax : tya : jsr ldaxi : jmp callax
    ldaxi: ldy #1 : sta $02 : stx $03 : lda ($02),y : tax : dey : lda ($02),y : rts
    callax: sta $02 : stx $03 : jmp ($0002)\ntable: .word case0, 0, case1, case2\n${CASES}`,
  ],
  [
    "a bank that is passed on the stack",
    "gb",
    `ld a, 3 : push af : inc sp : call select : inc sp : call $4000 : ret
    select: ld hl, sp+2 : ld a, [hl] : ld [$2000], a : ret`,
    [0x4000, 0xc000, "inc b : ret"],
    [0x4000, 0x4000, "dead: ret"],
  ],
  [
    "a routine that returns only after a loop's first test",
    "nrom",
    "jsr count : iny : rts\ncount: lda #0\nloop: cmp #20 : bcc body : rts\nbody: adc #1 : jmp loop",
  ],
  ["a loop with a constant count", "nrom", "ldx #8\nloop: dex : bne loop : iny : rts"],
  ["a path into invalid opcodes", "nrom", "lda $10 : bne out\ndead: inx : iny\n.byte 2\nout: rts"],
  ["a path into the middle of an instruction", "nrom", "start: lda $60e8 : beq start+1 : rts"],
  [
    "a pointer in a variable",
    "nrom",
    `lda #<state : sta $20 : lda #>state : sta $21 : jsr go : rts
    go: jmp ($0020)\nstate: inx : rts\ndead: iny : rts`,
  ],
  [
    "an interrupt's vector in RAM",
    "c64",
    "lda #<irq : sta $0314 : lda #>irq : sta $0315 : rts\nirq: inc $d020 : jmp $ea31\ndead: rts",
  ],
  [
    "a bank that UxROM selects",
    "uxrom",
    "lda #2 : sta $c000 : jsr $8000 : lda $10 : sta $c000 : jsr $8010 : rts",
    [0x8000, 0x8010, "inx : jmp $8005\n.byte 2\nrts"],
    [0x8010, 0x8020, "dead: rts"],
    [0x8000, 0x10, "dead: rts"],
  ],
  [
    "a bank that the MMC3 selects",
    "mmc3",
    "lda #7 : sta $8000 : lda #3 : sta $8001 : jmp $a000",
    [0xa000, 0x6010, "inx : rts"],
    [0xa000, 0x2010, "dead: rts"],
  ],
  [
    "a bank that tam selects",
    "pce",
    "lda #2 : tam #$08 : jsr $6000 : jsr $8000 : rts",
    [0x6000, 0x4000, "cla : rts"],
    [0x8000, 0x6000, "dead: rts"],
  ],
  ["a hotspot of the 2600", "atari2600", "cld : lda $fff8\ndead: inx : rts", [0xf004, 4, "iny : rts"]],
  ["jmp (abs,x)", "pce", `lda $10 : asl a : tax : jmp (table,x)\ntable: .word case0, case1, case2\n${CASES}`],
  [
    "jsr (abs,x) with wide registers",
    "snes",
    `clc : xce : rep #$30 : lda $10 : and #$00ff : asl a : tax : jsr (table,x) : lda #$1234 : rts
    table: .word case0, case1, case2\ncase0: lda #$0000 : rts\ncase1: ldx #$0000 : rts\ncase2: rts\ndead: rts`,
  ],
  [
    "widths through php, plp and calls",
    "snes",
    `clc : xce : jsr keeps : lda #$00 : jsl widens : .a16 : lda #$0000 : rts
    .a8\nkeeps: php : rep #$20 : lda #$0000 : plp : rts\n.a8\nwidens: rep #$20 : rtl`,
  ],
  [
    "a table of long pointers after a JSL",
    "snes",
    `clc : xce : lda $10 : jsl engine\n.faraddr case0, case1, case2\n${CASES}
    engine: ply : sty $02 : rep #$30 : and #$00ff : sta $08 : asl a : adc $08 : tay : pla : sta $03 : iny
    lda [$02],y : sta $0a : iny : lda [$02],y : sta $0b : sep #$30 : jml [$000a]`,
  ],
  [
    "jp hl",
    "gb",
    `ld a, [$c000] : add a, a : ld hl, table : add a, l : ld l, a : jr nc, same : inc h
    same: ld a, [hl+] : ld h, [hl] : ld l, a : jp hl\ntable: dw case0, case1, case2\n${Z80_CASES}`,
  ],
  [
    "a table after an rst",
    "gb",
    `ldh a, [$ff80] : rst $28\ndw case0, case1, case2\n${Z80_CASES}`,
    [
      0x28,
      0x28,
      "add a, a : pop hl : ld e, a : ld d, 0 : add hl, de : ld e, [hl] : inc hl : ld d, [hl] : push de : pop hl : jp hl",
    ],
  ],
  [
    "a table that is passed to a dispatcher",
    "sms",
    `ld a, ($c000) : ld hl, table : call dispatch : inc a : ret\n${Z80_CASES}
    dispatch: ld e, a : ld d, 0 : add hl, de : add hl, de : ld a, (hl) : inc hl : ld h, (hl) : ld l, a : jp (hl)
    table: dw case0, case1, case2`,
  ],
  [
    "SDCC's table of jumps",
    "sms",
    `ld c, (ix+4) : ld a, 2 : sub c : ret c : ld b, 0 : ld hl, table : add hl, bc : add hl, bc : add hl, bc : jp (hl)
    table:\ncase0: jp one\ncase1: jp one\ncase2: jp one\ndead: jp one\none: ret`,
  ],
  [
    "a far call with its bank after it",
    "gb",
    `call far\ndw $4000\ndb 3\ninc a : ret
    far: pop hl : ld a, [hl+] : ld e, a : ld a, [hl+] : ld d, a : ld a, [hl+] : push hl : ld [$2000], a
    ld h, d : ld l, e : call go : ld a, 1 : ld [$2000], a : ret\ngo: jp hl`,
    [0x4000, 0xc000, "inc b : ret"],
    [0x4000, 0x4000, "dead: ret"],
  ],
  [
    "a bank that a routine selects",
    "sms",
    "ld a, 5 : call select : call $8000 : ret\nselect: ld ($ffff), a : ret",
    [0x8000, 0x14000, "inc b : ret"],
    [0x8000, 0x8000, "dead: ret"],
  ],
  [
    "a bank that a call may have changed",
    "gb",
    `ld a, 2 : ld [$2000], a : call maybe : call $4000 : ret
    maybe: ld a, [$c000] : and a : jr nz, change : ret\nchange: ld [$2000], a : ret`,
    [0x4000, 0x8000, "dead: ret"],
  ],
  [
    "a table of offsets",
    "genesis",
    `moveq #0,d0 : move.b $24(a0),d0 : move.w table(pc,d0.w),d1 : jmp table(pc,d1.w)
    table: dc.w case0-table, case1-table, case2-table\n${CASES_68000}`,
  ],
  [
    "a table of branches",
    "genesis",
    `move.w ($fffff600).w,d0 : jsr table(pc,d0.w) : rts
    table:\ncase0: bra.w one\ncase1: bra.w one\ncase2: bra.w one\none: rts`,
  ],
  [
    "a table of long pointers",
    "genesis",
    `move.w (a0),d0 : lsl.w #2,d0 : lea table,a1 : movea.l (a1,d0.w),a1 : jsr (a1) : rts
    table: dc.l case0, case1, case2\n${CASES_68000}`,
  ],
  [
    "a call through a register",
    "genesis",
    "lea one,a2 : jsr (a2) : jsr (a2) : rts\ndc.w -1\ndc.l -1\none: rts",
  ],
  [
    "ARM's table of addresses",
    "gba",
    `cmp r0, #2 : .inst 0x979ff100 : b case0\n.word case0, case1, case2, 0\n${ARM_CASES}`,
  ],
  [
    "ARM's table of branches",
    "gba",
    `cmp r0, #2 : addls pc, pc, r0, lsl #2 : b one
    case0: b one\ncase1: b one\ncase2: b one\ndead: b one\none: bx lr`,
  ],
  [
    "Thumb's table of addresses",
    "gba",
    `${THUMB}subs r0, #5 : cmp r0, #2 : bhi case0 : lsls r0, r0, #2 : ldr r3, =table : ldr r3, [r3, r0] : mov pc, r3
    .pool\n${THUMB_CASES}\n.balign 4\ntable: .word case0 & ~1, case1 & ~1, case2 & ~1`,
  ],
  [
    "Thumb's table after a call",
    "gba",
    `${THUMB}cmp r0, #2 : bhi case0 : bl choose
    table: .byte (case0-table)/2, (case1-table)/2, (case2-table)/2, (dead-table)/2\n${THUMB_CASES}
    choose: push {r1} : mov r1, lr : lsrs r1, r1, #1 : lsls r1, r1, #1 : ldrb r1, [r1, r0] : lsls r1, r1, #1 : add lr, r1 : pop {r1} : bx lr`,
  ],
  [
    "calls between ARM and Thumb",
    "gba",
    `ldr r0, =one : mov lr, pc : bx r0\nloop: b loop\n.pool\n.thumb
    one: push {lr} : ldr r3, =two : bl via : pop {r0} : bx r0\nvia: bx r3\n.pool\n.arm\ntwo: bx lr`,
  ],
  [
    "a pointer to a function in data",
    "gba",
    `loop: b loop\n.word one, 0\n.thumb\none: push {r4, lr} : pop {r4, pc}\ndead: bx lr`,
  ],
];

test.each(PROGRAMS)("%s, on the %s board", async (_, board, source, ...parts) => {
  const { code, labels, analysed } = await assembled(board, source, ...parts);
  const program = await analysed();
  expect(offsetsOf(program, "found")).toEqual(code);
  const cases = Object.keys(labels).filter((name) => name.startsWith("case"));
  const isComputed = ({ from, kind, to }) =>
    /call|jump/.test(kind) && program.instructionAt(from).target !== to.address;
  for (const name of cases) expect(program.referencesInto(labels[name], 1).some(isComputed), name).toBe(true);
});

test("an instruction that is hidden in a bit is found with it", async () => {
  const { labels, analysed } = await assembled(
    "nrom",
    "lda $10 : beq hidden : lda #1\nouter: .byte $2c\nhidden: lda #2 : rts",
  );
  const program = await analysed();
  expect([labels.outer, labels.hidden].map((at) => program.instructionAt(at).text)).toEqual([
    "bit $02a9",
    "lda #$02",
  ]);
});

test("a call into a switched window has no bank until play shows one", async () => {
  const { rom, labels, analysed } = await assembled("uxrom", "start: jsr $8000 : rts", [
    0x8000,
    0x4010,
    "inx : beq out : iny\nout: rts",
  ]);
  const before = await analysed();
  expect(before.referencesFrom(labels.start)).toMatchObject([
    { to: { romOffset: undefined }, isBankUnknown: true },
  ]);
  expect(before.referencesInto(0x4010, 1)).toHaveLength(1);
  expect(before.referencesInto(0x4011, 1)).toEqual([]);
  expect(before.kindAt(0x4010)).toBe("unknown");

  const log = emptyLog(rom.length);
  for (const [offset, address] of [
    [labels.start, 0xe000],
    [0x4010, 0x8000],
  ]) {
    log.flags[offset] = Logged.OPCODE | Logged.CODE;
    noteAddress(log, offset, address);
  }
  noteArrival(log, labels.start, 0x4010);
  const after = await analysed(log);
  expect(after.referencesFrom(labels.start)).toMatchObject([
    { to: { romOffset: 0x4010 }, kind: "call", hasRun: true },
  ]);
  expect([0x4010, 0x4011, 0x4013].map((offset) => after.kindAt(offset))).toEqual(["ran", "found", "found"]);
});

test("bytes that play has read are not code, unless the game reads its own code too", async () => {
  const { rom, labels, analysed } = await assembled("nrom", "start: bne out\nread: inx\nout: rts");
  const log = emptyLog(rom.length);
  log.flags[labels.start] = Logged.OPCODE;
  log.flags[labels.read] = Logged.DATA;
  expect((await analysed(log)).kindAt(labels.read)).toBe("data");
  log.flags[labels.start] |= Logged.DATA;
  expect((await analysed(log)).kindAt(labels.read)).toBe("found");
});

test.each([
  ["gba", "ldr r0, =0x04000200 : mov r1, #1\nat: strh r1, [r0, #8] : bx lr", "write", 0x04000208],
  ["genesis", "lea $c00000,a6 : bsr.s other\nat: move.w d0,4(a6) : rts\nother: rts", "write", 0xc00004],
  ["gb", "ld hl, $c100 : inc hl\nat: ld a, [hl] : ret", "read", 0xc101],
  ["sms", "ld c, $be\nat: out (c), a : ret", "write", 0x100be],
  ["snes", "lda #$7e : pha : plb : jsr at : rts\nat: sta a:$9000 : rts", "write", 0x7e9000],
  ["snes", "clc : xce : pea $2100 : pld\nat: sta z:$05 : rts", "write", 0x2105],
])("an address is worked out from constants on the %s board", async (board, source, kind, address) => {
  const { labels, analysed } = await assembled(board, source);
  expect((await analysed()).referencesFrom(labels.at)).toMatchObject([
    { kind, to: { address }, isBankUnknown: false },
  ]);
});
