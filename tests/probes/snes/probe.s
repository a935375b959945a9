; A probe for the SNES: 64 KB of LoROM with 8 KB of battery RAM. It runs from $00:8000 and saves through
; a pointer in ROM, so that tests can lay the same code out as HiROM.
.p816

COUNTER = $10
SIGNATURE = $12
SCRATCH = $14
ECHO = $15
SKIP_PADS = $16
PADS = $18
SAVE_POINTER = $20

INIDISP = $2100
OAMADD = $2102
OAMDATA = $2104
BGMODE = $2105
BG1SC = $2107
BG1VOFS = $210E
VMAIN = $2115
VMADD = $2116
VMDATA = $2118
CGADD = $2121
CGDATA = $2122
TM = $212C
NMITIMEN = $4200
HVBJOY = $4212
JOY1 = $4218
A1T1 = $4312

.macro put register, value
  lda #value
  sta register
.endmacro

.segment "CODE"
saveAddress:
  .faraddr $700000
  .byte $B0

reset:
  sei
  clc
  xce
  rep #$10
  .i16
  ldx #$1FFF
  txs
  put INIDISP, $80
  ldx #$FF
: stz 0, x
  dex
  bpl :-
  ldx #$1234
  stx SIGNATURE
  ldx saveAddress
  stx SAVE_POINTER
  lda saveAddress + 2
  sta SAVE_POINTER + 2
  put $7F0000, $E7

  ; A red backdrop. Tile 1 is all colour 1, green, and fills the square from (64, 64) to (71, 71).
  stz CGADD
  put CGDATA, $1F
  stz CGDATA
  put CGDATA, $E0
  put CGDATA, $03
  put VMAIN, $80
  ldx #0
  stx VMADD
  ldy #$800
: stx VMDATA
  dey
  bne :-
  ldx #8
  stx VMADD
  ldy #$00FF
: sty VMDATA
  dex
  bne :-
  ldx #$400 + 8 * 32 + 8
  stx VMADD
  ldx #1
  stx VMDATA
  stz BGMODE
  put BG1SC, $04
  ; The first line that is shown is line 1.
  put BG1VOFS, $FF
  sta BG1VOFS
  ldx #0
  stx OAMADD
  put OAMDATA, $A1
  put OAMDATA, $A2
  ldx #$3456
  stx A1T1
  put TM, 1
  put INIDISP, $0F
  put NMITIMEN, $01

frame:
  bit HVBJOY
  bpl frame
: bit HVBJOY
  bmi :-
  inc COUNTER
  jsr light
  lda #3
  jsl addTwice
  lda SCRATCH
  sta ECHO
  beq :+
  sta [SAVE_POINTER]
: lda SKIP_PADS
  bne frame
  ldx JOY1
  stx PADS
  ldx JOY1 + 2
  stx PADS + 2
  bra frame

light:
  put INIDISP, $0F
  rts

addTwice:
  jsr addSignature
  jsr addSignature
  rtl

addSignature:
  clc
  adc SIGNATURE
  rts

.segment "HEADER"
  .byte "PROBE                "
  .byte $20, $02, $06, $03, $01, $00, $00  ; LoROM, battery, 64 KB, 8 KB of RAM, North America
  .word $FFFF, $0000                       ; The checksum is left blank, as much homebrew leaves it.
  .res $1C
  .addr reset, 0

.segment "BANK1"
  .byte $B1
