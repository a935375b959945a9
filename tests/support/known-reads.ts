/**
 * For each platform, a ROM whose every read is known. A label says what the bytes up to the next label are: `read…` are
 * read as data, `drawn…` by a video chip, `maybe…` either or neither, and `copied…` are code that is read and then runs
 * in RAM. Code runs unless its label starts with `unrun`, and all other data is never read.
 */
import { loadAssembler } from "../../worker/formats/assembler/assemble.ts";
import { platformById } from "../../worker/platforms/index.ts";
import { armWords, little } from "./machine-code.ts";
import { probeRom } from "./roms.ts";

const range = (start, length) => Array.from({ length }, (_, at) => start + at);

/** Each indexed read crosses a page, so the 6502 first reads the byte 256 below the one that it means. */
const mos = (ram, setUp, more = "", data = "") => `
  start: sei : cld : ${setUp} : ldx #$ff : txs
    lda read_plain
    ldx #$30 : lda read_crossed-$30,x
    lda #<(read_pointed-$30) : sta $80 : lda #>(read_pointed-$30) : sta $81 : ldy #$30 : jsr routine_peek
    lda #<read_twice : sta $80 : lda #>read_twice : sta $81 : ldy #0 : jsr routine_peek
    ldx #12
  jumped_copy: lda copied_code,x : sta ${ram},x : dex : bpl jumped_copy
    jsr ${ram}
    lda #>(jumped_by_return-1) : pha : lda #<(jumped_by_return-1) : pha
  from_return: rts
  gap: .byte 1, 2
  jumped_by_return:
  from_vector: jmp (read_vector)
  unrun: lda gap
  jumped_by_vector: ${more}
  jumped_loop: jmp jumped_loop
  routine_peek: lda ($80),y : rts
  after_return: .byte 3
  read_vector: .word jumped_by_vector
  read_plain: .byte 4
  gap1: .byte 5
  copied_code: lda #$11 : ldx #$22 : ldy #$33 : ora #$44 : and #$55 : eor #$66 : rts
  gap2: .byte 0
    .balign 256
    .res 16, 6
  read_twice: .byte 7
  gap3: .res 255, 8
  read_pointed: .byte 9
  gap4: .res 7, 10
  read_crossed: .byte 11
  gap5: .byte 12
  ${data}`;

const zilog = (ram, stack, more, data) => `
  start: di : ld sp,${stack}
    ld a,(read_plain)
    ld hl,copied_code : ld de,${ram} : ld b,13
  jumped_copy: ld a,(hl) : ld (de),a : inc hl : inc de : dec b : jr nz,jumped_copy
    call ${ram}
    call routine_plain
    ld hl,jumped_by_return : push hl
  from_return: ret
  gap: .byte 1, 2
  jumped_by_return: ld hl,jumped_by_vector
  from_vector: jp (hl)
  unrun: ld a,(gap)
  jumped_by_vector: ${more}
  jumped_loop: jr jumped_loop
  routine_plain: ret
  after_return: .byte 3
  read_plain: .byte 4
  gap1: .byte 5
  ${data}`;

const gameBoy = (more = "", data = "") => ({
  address: 0x150,
  offset: 0x150,
  ran: range(0x100, 4),
  source: zilog(
    "$ff80",
    "$dfff",
    `ld a,2 : ld ($2000),a : ld a,($4123) : ${more}`,
    `copied_code: ld b,$11 : ld a,read_sprites >> 8 : ldh ($46),a : ld a,40
     copied_wait: dec a : jr nz,copied_wait : nop : ret
     gap2: .byte 0
       .balign 256
     read_sprites: .res 160, 0
     gap3: .res 96, 1
     ${data}`,
  ),
  read: [0x8123],
});

const sega8 = {
  address: 0,
  offset: 0,
  source: zilog(
    "$c100",
    "$dff0",
    `ld hl,read_block : ld de,$c200 : ld bc,5 : ldir : ld bc,$03be : otir
     ld ix,read_indexed-2 : ld a,(ix+2) : ld a,3 : ld ($ffff),a : ld a,($8123)`,
    `copied_code: ld a,$11 : ld b,$22 : ld c,$33 : or $44 : and $55 : xor $66 : ret
     gap2: .byte 0
     read_block: .res 8, 1
     gap3: .byte 2
     read_indexed: .byte 3
     gap4: .byte 4`,
  ),
  read: [0xc123],
};

const NES_CHR = 0x8010;
/** The Z80 reads through its window: `ld a,($8000+read_by_z80)`, and `jr` to itself. */
const Z80_PROGRAM = ["$3a", "read_by_z80 & $ff", "$80 | (read_by_z80 >> 8)", "$18", "$fe"];

const PROGRAMS = {
  nes: {
    address: 0xc000,
    offset: 0x4010,
    patches: [[0x800c, little(0xc000, 2)]],
    source: mos(
      "$0300",
      "nop",
      `ldx #3
       jumped_wait: bit $2002 : bpl jumped_wait : dex : bne jumped_wait
         lda #$12 : sta $2006 : lda #$34 : sta $2006 : lda $2007
         lda #$20 : sta $2006 : lda #0 : sta $2006 : ldy #8
       jumped_clear: sta $2007 : inx : bne jumped_clear : dey : bne jumped_clear
         sta $2000 : sta $2003 : lda #>read_sprites : sta $4014 : lda #$1e : sta $2001
         lda #15 : sta $4010 : lda #(read_sample-$c000)/64 : sta $4012 : lda #1 : sta $4013 : lda #$10 : sta $4015`,
      `.balign 256
       read_sprites: .byte 20, 5, 0, 20
         .res 252, $ff
       gap6: .res 64, 0
       read_sample: .res 17, $55
       gap7: .byte 0`,
    ),
    read: [...range(0x800c, 2), NES_CHR + 0x1234],
    drawn: [...range(NES_CHR, 16), ...range(NES_CHR + 5 * 16, 16)],
    readers: { read_sprites: "DMA", read_sample: "sample DMA" },
  },
  gb: { ...gameBoy(), readers: { read_sprites: "DMA" } },
  gbc: {
    ...gameBoy(
      "ld a,read_tiles >> 8 : ldh ($51),a : xor a : ldh ($52),a : ldh ($53),a : ldh ($54),a : inc a : ldh ($55),a",
      "read_tiles: .res 32, 2\n gap4: .byte 0",
    ),
    readers: { read_sprites: "DMA", read_tiles: "HDMA" },
  },
  sms: sega8,
  gg: sega8,
  pce: {
    address: 0xe000,
    offset: 0,
    patches: [[0x1ffe, little(0xe000, 2)]],
    source: mos(
      "$2300",
      "lda #$ff : tam #1 : lda #$f8 : tam #2",
      "tii read_block,$2400,5 : lda #1 : tam #4 : lda $4123",
      "read_block: .res 5, 1\n gap6: .byte 0",
    ),
    read: [0x2123],
    maybe: range(0x1ffe, 2),
  },
  atari2600: {
    rom: () => new Uint8Array(0x1000),
    address: 0xf000,
    offset: 0,
    patches: [[0xffc, little(0xf000, 2)]],
    source: mos("$90", "sta $02 : sta $00 : sta $09"),
  },
  atari7800: {
    address: 0xc000,
    offset: 0xc080,
    patches: [[0x1007c, little(0xc000, 2)]],
    source: mos(
      "$1900",
      "lda #7 : sta $01",
      `ldx #2
       jumped_bank: stx $8000 : lda $8123 : dex : bne jumped_bank
         lda #>drawn_zones : sta $2c : lda #<drawn_zones : sta $30 : lda #$40 : sta $3c`,
      `drawn_zones: .byte 0, >maybe_list, <maybe_list, $40, >maybe_hole, <maybe_hole
       maybe_zones: ${".byte 15, >maybe_end, <maybe_end\n".repeat(20)}
       maybe_list: .byte <drawn_picture, $1c, >drawn_picture, 10, 0, 0
       maybe_hole: .byte 0, $1c, $d0, 10
       maybe_end: .byte 0, 0
       gap6: .byte 0
       drawn_picture: .res 4, $ff
       gap7: .byte 0`,
    ),
    read: [0x80 + 0x4123, 0x80 + 0x8123],
    readers: { drawn_picture: "MARIA" },
  },
  lynx: {
    rom: (size) => new Uint8Array(size).fill(0xea).map((byte, at) => probeRom("lynx")[at] ?? byte),
    // The header starts with a branch over itself.
    ran: [0, 1],
    address: 0x400,
    offset: 10,
    patches: (size) => [[4, little(size, 2).reverse()]],
    source: mos("$3000", "nop"),
  },
  c64: {
    rom: (size) => new Uint8Array(size).map((_, at) => probeRom("c64")[at] ?? 0),
    address: 0x80d,
    offset: 14,
    source: mos("$c000", "nop"),
    maybe: range(2, 14),
    frames: 200,
  },
  snes: {
    address: 0x9000,
    offset: 0x1000,
    mode: { shortA: true, shortIndex: true, dataBank: 0, directPage: 0 },
    patches: [[0x7ffc, little(0x9000, 2)]],
    source: `
      start: sei : clc : xce : rep #$30 : ldx #$1fff : txs
        lda read_word
        ldx #copied_code : ldy #$1000 : lda #12 : mvn #0,#0
        sep #$20
        lda read_plain : lda $018123
        jsr $1000
        stz $4300 : lda #$22 : sta $4301 : ldx #read_colours : stx $4302 : stz $4304 : ldx #6 : stx $4305
        lda #1 : sta $420b
        stz $4310 : lda #$32 : sta $4311 : ldx #read_table : stx $4312 : stz $4314
      jumped_wait: lda $4212 : bpl jumped_wait
        lda #2 : sta $420c : ldx #0
      from_vector: jmp (read_vector,x)
      gap: .byte 1
      jumped_by_vector: jsr routine_plain
      jumped_loop: bra jumped_loop
      routine_plain: rts
      copied_code: lda #$11 : ldx #$2222 : ldy #$3333 : ora #$44 : and #$55 : rts
      gap1: .byte 1
      read_word: .word 2
      gap2: .byte 3
      read_plain: .byte 4
      gap3: .byte 5
      read_vector: .word jumped_by_vector
      gap4: .res 20, 6
      read_colours: .res 6, 7
      gap5: .res 20, 8
      read_table: .byte 10, $e1, 10, $e2, 0
      gap6: .byte 9`,
    read: [0x8123],
    readers: { read_colours: "DMA", read_table: "HDMA" },
  },
  genesis: {
    address: 0x1000,
    offset: 0x1000,
    patches: [[4, [0, 0, 0x10, 0]]],
    source: `
      start: move.w #$2700,sr
        move.b read_plain,d0
        move.w read_relative(pc),d0
        movem.w read_several,d0-d2
        lea copied_code,a0 : lea $ff1000,a1 : moveq #6,d0
      jumped_copy: move.w (a0)+,(a1)+ : dbra d0,jumped_copy
        jsr $ff1000
        lea $c00004,a0 : move.w #$8114,(a0) : move.l #$93049400,(a0)
        move.w #$9500+((read_tiles>>1)&$ff),(a0) : move.w #$9600+(read_tiles>>9),(a0) : move.w #$9700,(a0)
        move.l #$40000080,(a0)
        move.w #$100,$a11100 : move.w #$100,$a11200
        ${Z80_PROGRAM.map((byte, at) => `move.b #${byte},$a00000+${at}`).join("\n")}
        move.w #0,$a11200 : move.w #0,$a11100 : move.w #$100,$a11200
        movea.l read_vector,a0
      from_vector: jmp (a0)
      gap: dc.w 1
      jumped_by_vector: bsr routine_plain
      jumped_loop: bra jumped_loop
      routine_plain: rts
      after_return: dc.w 2
      copied_code: move.w #$1122,d0 : move.w #$3344,d1 : move.w #$5566,d2 : rts
      gap1: dc.b 1
      read_plain: dc.b 2
      gap2: dc.w 3
      read_relative: dc.w 4
      gap3: dc.w 5
      read_several: dc.w 6, 7, 8
      gap4: dc.w 9, 9
      read_vector: dc.l jumped_by_vector
      gap5: dcb.w 10, 0
      read_tiles: dc.w 1, 2, 3, 4
      gap6: dcb.w 10, 0
      read_by_z80: dc.b 1
      gap7: dc.b 2`,
    readers: { read_tiles: "DMA", read_by_z80: "Z80" },
  },
  gba: {
    rom: () => new Uint8Array(0x80000).map((_, at) => (at < 0xc0 ? probeRom("gba")[at] : 0)),
    address: 0x080000c0,
    offset: 0xc0,
    mode: { thumb: false },
    patches: [[0, armWords(0xea00002e)]],
    ran: range(0, 4),
    source: `
      start: adr r0, read_plain : ldrb r0, [r0]
        adr r0, read_several : ldmia r0, {r1-r3}
        mov r4, #0x04000000 : adr r0, read_tiles : mov r1, #0x06000000 : mov r2, #0x84000000 : add r2, r2, #3
        str r0, [r4, #0xd4] : str r1, [r4, #0xd8] : str r2, [r4, #0xdc]
        adr r0, read_packed : mov r1, #0x02000000
      unpack: swi 0x110000
        adr r0, copied_code : mov r1, #0x03000000 : mov r2, #0x04000000 : add r2, r2, #4
      copy: swi 0xb0000
        mov r0, #0x03000000 : mov lr, pc : bx r0
        adr r0, jumped_by_vector : add r0, r0, #1
      from_vector: bx r0
      gap: .word 1
      read_plain: .byte 2
      gap1: .byte 3, 3, 3
      read_several: .word 4, 5, 6
      gap2: .res 20, 7
      read_tiles: .word 1, 2, 3
      gap3: .res 20, 8
      read_packed: .byte 0x10, 3, 0, 0, 0, 1, 2, 3
      gap4: .res 20, 9
      copied_code: mov r0, #0x11 : mov r1, #0x22 : mov r2, #0x33 : bx lr
      gap5: .word 0
        .thumb
      jumped_by_vector: bl routine_plain
      jumped_loop: b jumped_loop
      routine_plain: bx lr
      after_return: .hword 1`,
    readers: { read_tiles: "DMA", read_packed: "BIOS", copied_code: "BIOS" },
  },
};

/** The lists are of offsets in the file. `at` gives a label's offset. */
export async function knownReads(id) {
  const { source, address, offset, mode, rom: blank, patches = [], frames = 12, ...more } = PROGRAMS[id];
  const { instrumentation } = await platformById(id).cpus[0].instrumentation();
  const { bytes, labels, lines } = (await loadAssembler(instrumentation.instructionSet))(source, {
    address,
    mode,
  });
  const rom = blank?.(offset + bytes.length) ?? probeRom(id);
  rom.set(bytes, offset);
  for (const [at, patch] of Array.isArray(patches) ? patches : patches(rom.length)) rom.set(patch, at);
  const at = (name) => labels[name] - address + offset;
  const names = Object.keys(labels).sort((a, b) => labels[a] - labels[b]);
  const under = (prefix) =>
    names.flatMap((name, nth) =>
      prefix.test(name) ? range(at(name), labels[names[nth + 1]] - labels[name]) : [],
    );
  const unrun = under(/^unrun/);
  const run = lines
    .filter((line) => line.isInstruction && !unrun.includes(line.address - address + offset))
    .map((line) => ({ ...line, offset: line.address - address + offset }));
  const sorted = (...lists) => lists.flat().sort((a, b) => a - b);
  return {
    rom,
    frames,
    labels,
    at,
    run,
    readers: more.readers ?? {},
    code: sorted(more.ran ?? [], ...run.map((line) => range(line.offset, line.length))),
    read: sorted(under(/^(read|copied)/), more.read ?? []),
    drawn: sorted(under(/^drawn/), more.drawn ?? []),
    maybe: sorted(under(/^maybe/), more.maybe ?? []),
  };
}

/** An NES game that keeps calling the routine whose number is at $10. Routines 1 to 3 each read a table, and 4 jams. */
export async function choosingRom() {
  const routines = [1, 2, 3].map(
    (number) => `
      routine${number}: ldx #$ea : ldx #39
      loop${number}: lda table${number},x : dex : bpl loop${number} : rts
      table${number}: .res 40, ${number}
        .res 40, 0`,
  );
  const source = `
    start: sei : ldx #$ff : txs : inx : stx $10
    again: ldx #99
    sum: adc always,x : dex : bpl sum
      jsr dispatch : jmp again
    dispatch: lda $10 : asl : tax : lda routines,x : sta $12 : lda routines+1,x : sta $13 : jmp ($0012)
    routine0: rts
    routines: .word routine0, routine1, routine2, routine3, wild
    wild: .byte $a9, 0, 2
      .res 40, 0
    always: .res 100, 1
    ${routines.join("")}`;
  const { bytes, labels } = (await loadAssembler("6502"))(source, { address: 0xc000 });
  const rom = probeRom("nes").fill(0, 16);
  rom.set(bytes, 0x4010);
  rom.set(little(0xc000, 2), 0x800c);
  return { rom, labels, at: (name) => labels[name] - 0xc000 + 0x4010 };
}
