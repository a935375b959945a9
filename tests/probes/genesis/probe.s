| The Genesis probe, with battery RAM: a red screen with a green 32 by 32 box at (64, 64).

counter   = 0xFF0010  | frames since start-up
signature = 0xFF0012  | the word 0x1234
scratch   = 0xFF0014  | copied to `echo` in every frame
echo      = 0xFF0015
skipPads  = 0xFF0016  | while not zero, the pads are not read
pads      = 0xFF0018  | three bytes a pad, 0 when down: --CBRLDU, --SA----, ----MXYZ
saved     = 0x200001  | takes `scratch` when that is not zero

VDP_DATA    = 0xC00000
VDP_CONTROL = 0xC00004
PSG         = 0xC00011

  .globl reset
  .long 0xFFFE00, reset
  .rept 28
  .long ignore
  .endr
  .long vblank
  .rept 33
  .long ignore
  .endr

  .ascii "SEGA GENESIS"
  .org 0x150, ' '
  .ascii "ROMTAB PROBE"
  .org 0x1A0, ' '
  .long 0, 0x7FFF, 0xFF0000, 0xFFFFFF
  .ascii "RA"
  .word 0xF820
  .long saved, 0x203FFF
  .org 0x1F0, ' '
  .ascii "U"
  .org 0x200, ' '

  .byte 0xB0, 0xB1
reset:
  move.w #0x2700, sr
  move.l #0x53454741, 0xA14000  | "SEGA" unlocks the VDP
  lea counter, a0
  clr.l (a0)+
  clr.l (a0)
  move.b #0x40, d0              | TH is an output, and high
  move.b d0, 0xA10009
  move.b d0, 0xA1000B
  move.b d0, 0xA10003
  move.b d0, 0xA10005

  lea VDP_DATA, a0
  lea VDP_CONTROL, a1
  move.l #0x80048104, (a1)      | mode 5, display off
  move.l #0x82308407, (a1)      | plane A at 0xC000, plane B at 0xE000
  move.l #0x857C8D3F, (a1)      | sprites at 0xF800, scrolling at 0xFC00
  move.l #0x8C818F02, (a1)      | 320 wide, step of 2
  move.w #0x9001, (a1)          | planes of 64 by 32 tiles
  move.l #0xC0000000, (a1)      | colour 0 red, colour 1 green
  move.l #0x000E00E0, (a0)
  move.l #0x40200000, (a1)      | tile 1 is all colour 1
  moveq #7, d0
1:move.l #0x11111111, (a0)
  dbra d0, 1b
  move.l #0x44100003, d1        | tile 1 in rows 8 to 11, columns 8 to 11
  moveq #3, d0
1:move.l d1, (a1)
  move.l #0x00010001, (a0)
  move.l #0x00010001, (a0)
  add.l #0x00800000, d1
  dbra d0, 1b

  move.b #0x8A, PSG             | a period of 0x15A on channel 0, which stays silent
  move.b #0x15, PSG
  move.w #0x1234, signature
  move.w #0x8164, (a1)          | display and vblank interrupt on
  move.w #0x2000, sr
1:bra.s 1b

vblank:
  addq.b #1, counter
  move.b scratch, d0
  move.b d0, echo
  beq.s 1f
  move.b d0, saved
1:moveq #3, d0
  jsr addTwice
  tst.b skipPads
  bne.s ignore
  lea pads, a2
  lea 0xA10003, a3
  bsr.s readPad
  addq.l #2, a3
  bsr.s readPad
ignore:
  rte

| A six-button pad shows its other buttons once TH has risen three times.
readPad:
  move.b (a3), (a2)+
  bsr.s pulse
  and.b #0x30, d0
  move.b d0, (a2)+
  bsr.s pulse
  bsr.s pulse
  move.b (a3), d0
  and.b #0x0F, d0
  move.b d0, (a2)+
pulse:
  move.b #0, (a3)
  nop
  nop
  move.b (a3), d0
  move.b #0x40, (a3)
  nop
  nop
  rts

  .org 0x400
addTwice:
  bsr.w addSignature
  bsr.w addSignature
  rts

addSignature:
  moveq #0, d1
  add.b signature + 1, d0
  rts

  .org 0x7FFF
  .byte 0xB2
