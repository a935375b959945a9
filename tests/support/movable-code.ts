/**
 * For each CPU, a routine with every kind of instruction that depends on its own address. What it leaves in the
 * registers depends on each of them, and on the flags that it was called with. A hook must work at each `at…` label.
 */

const mos = (more = "") => `
  start: ldx #3
  at1:   adc #7
  at2:   dex
         bne at1
  at3:   bcs skip
         adc #1
  skip:  tay
  at4:   bmi inner
  inner: iny
  at5:   jsr twice
  at6:   tax
         jsr inline
         .byte 0
  ${more}
  at7:   inx
         jmp last
  twice: asl a
         rts
  inline: ; Adds the low byte of its return address to Y, and skips the byte there.
         sty $30
         pla
         tay
         clc
         adc #1
         sta $31
         pla
         adc #0
         pha
         lda $31
         pha
         tya
         adc $30
         tay
         rts
  last:  rts`;

const zilog = (more) => `
  start: ld b, 3
  at1:   adc a, 7
  at2:   dec b
         jr nz, at1
  at3:   jr c, skip
         inc a
  skip:  ld c, a
  at4:   jr z, inner
  inner: inc c
  at5:   call nc, twice
  at6:   call twice
  ${more}
         or 1
  at7:   ld e, a
         call nz, inline
         .byte 0
  at8:   ret z
         inc d
         inc d
  at9:   inc e
         jr last
  twice: rla
         ret
  inline: pop hl
         inc hl
         push hl
         ret
  last:  ret`;

const M68000 = `
  start: moveq #2, d1
  at1:   addx.l d1, d0
  at2:   dbra d1, at1
  at3:   bmi.s skip
         addq.l #1, d0
         addq.l #1, d0
  skip:  moveq #2, d1
  at4:   add.w table(pc), d0
  at5:   lea table(pc), a0
  at6:   move.w table(pc,d1.w), d2
  at7:   pea table(pc,d1.w)
         movea.l (sp)+, a1
  at8:   bsr.s twice
         moveq #2, d3
  at9:   jsr cases(pc,d1.w)
         moveq #2, d4
  at10:  moveq #1, d5
         bsr.w inline
         dc.w $4afc
  at11:  moveq #2, d1
         jmp cases(pc,d1.w)
  twice: roxl.l #1, d0
         rts
  table: dc.w 5, 9
  cases: nop
         subq.l #1, d0
         rts
  inline: movea.l (sp)+, a2
         jmp 2(a2)`;

const ARM = `
  .arm
  start: push {r4, lr}
  at1:   adcs r0, r0, #7
  at2:   ldrmi r1, table
  at3:   adr r2, table
  at4:   bmi skip
         add r0, r0, #1
  skip:  mov r3, #4
  at5:   ldr r3, [pc, r3]
         b at6
         .word 1, 2
  at6:   cmp r0, pc
  at7:   blne twice
  at8:   mov r4, #1
  at9:   addne pc, pc, r4, lsl #2
         add r0, r0, #1
         add r0, r0, #2
  at10:  pop {r4, lr}
  at11:  bxeq lr
  at12:  bx lr
  twice: add r0, r0, lr
         bx lr
  table: .word 5`;

const THUMB = `
  .thumb
  start: push {lr}
         movs r2, #0
  at1:   adcs r0, r2
         ldr r1, table
         adr r2, table
         adds r0, r0, r1
         movs r1, #1
         movs r1, #2
  at2:   bmi skip
         adds r0, #1
         adds r0, #1
         adds r0, #1
         adds r0, #1
         adds r0, #1
  skip:
  at3:   add r0, pc
         mov r12, pc
         add r0, lr
         adds r0, #2
         adds r0, #2
         adds r0, #2
  at4:   bl twice
         adds r0, #3
         adds r0, #3
         adds r0, #3
         adds r0, #3
         adds r0, #3
  at6:   adds r0, #5
         bl inline
         .hword 0xde00
  at5:   adds r0, #4
         adds r0, #4
         adds r0, #4
         adds r0, #4
         adds r0, #4
         b last
  twice: lsls r0, r0, #1
         bx lr
  inline: mov r3, lr
         adds r3, #2
         bx r3
  last:  pop {r1}
         mov lr, r1
         bx lr
  .balign 4
  table: .word 5`;

const WIDE = `
  at8:   rep #$20
         per start
  at9:   pla
         sep #$20
  at10:  jsl far
  at11:  jsl farInline
         .byte 0
  at12:  inx
         brl over
  far:   inx
         rtl
  farInline: rep #$20
         pla
         inc a
         pha
         sep #$20
         rtl
  over:`;

const onMos = {
  call: (address) => `jsr ${address}`,
  clobbering: "lda #$80 : tax : tay : adc #$80",
  inputs: [
    { a: 1, p: 0x34 },
    { a: 0xf0, p: 0x35 },
  ],
};
const onZilog = {
  call: (address) => `call ${address}`,
  clobbering: "xor a : ld bc, 0 : ld de, 0 : ld hl, 0",
  inputs: [
    { a: 1, f: 0 },
    { a: 0xf0, f: 0x11 },
  ],
};
const onGba = {
  platform: "gba",
  call: (address) =>
    `ldr r1, =${address} : adr r2, back : adds r2, #1 : mov lr, r2 : bx r1 : .balign 4 : back:`,
  clobbering: "subs r0, r0, r0 : mov r12, r0 : mov lr, r0 : movs r3, #0",
  inputs: [{ r0: 1 }, { r0: 0x80000000 }],
};

/**
 * `call` calls the routine from the probe's code, and `clobbering` changes registers that it needs.
 * The probes' interrupts change registers too, so `inputs` and `write` turn them off.
 */
export const MOVABLE_CODE = {
  6502: { ...onMos, platform: "nes", source: mos(), write: [{ address: 0x2000, hex: "00" }] },
  huc6280: {
    ...onMos,
    platform: "pce",
    // The HuC6280 uses the bit that is always set on the others.
    inputs: onMos.inputs.map(({ a, p }) => ({ a, p: p & ~0x20 })),
    source: mos("sta $30\nat8: bbs0 $30, odd\niny\nodd: nop\nat9: iny\nbsr twice"),
  },
  65816: {
    platform: "snes",
    source: `.a8\n.i8\n${mos(WIDE)}`,
    call: (address) => `sep #$30 : jsr ${address & 0xffff}`,
    clobbering: "rep #$31 : lda #$7e7e : tax : tay : tcd : pha : plb : plb",
    inputs: [
      { a: 1, p: 0x34 },
      { a: 0x12f0, p: 0x35 },
    ],
  },
  sm83: { ...onZilog, platform: "gb", source: zilog("") },
  z80: {
    ...onZilog,
    platform: "sms",
    inputs: onZilog.inputs.map((registers) => ({ ...registers, iff1: 0 })),
    source: zilog("ld b, 2\nagain: inc a\nat10: inc a\ndjnz again"),
  },
  68000: {
    platform: "genesis",
    source: M68000,
    call: (address) => `jsr ${address}`,
    clobbering: "sub.l d0, d0 : moveq #0, d1 : movea.l d0, a0",
    inputs: [
      { d0: 1, sr: 0x2700 },
      { d0: 0x80000000, sr: 0x271f },
    ],
  },
  arm: { ...onGba, source: ARM },
  thumb: { ...onGba, source: THUMB },
};
