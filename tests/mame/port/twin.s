; The tick logic of ../sets/superman.s, ported to the SNES. Select is the coin slot. Define these for other builds:
;   NARROW   a bug: Left takes one from playerX's low byte alone
;   FREE     a bug: Start takes no credit
;   CARRY    a bug: from tick 100, longVar's low word gains two, and its high word is written after it
;   HANG     a bug: tick 50 never returns
;   SLOW     a tick in every third frame
;   TWICE    two ticks in every frame
;   LATE     the pad is read after the tick, for the next one, which is the C-Chip's delay
;   LATER    and waits one more tick
;   FAST     runs in bank $80
.p816
.smart

NMITIMEN = $4200
HVBJOY = $4212
JOY1 = $4218
JOY2 = $421A

PAD_RIGHT = $0100
PAD_LEFT = $0200
PAD_START = $1000
PAD_SELECT = $2000

.zeropage
playerX: .res 2
longVar: .res 4
wordVar: .res 2
ticks: .res 2
credits: .res 2
playing: .res 2
countdown: .res 2
evenByte: .res 1
oddByte: .res 1
signature: .res 2  ; in the 68000's byte order
pad2: .res 2       ; 1 while the second player holds Up
coin: .res 2
joy: .res 4
queued: .res 4

.code
reset:
  sei
  clc
  xce
  rep #$30
  ldx #$1FFF
  txs
  ldx #$FE
: stz 0, x
  dex
  dex
  bpl :-
  lda #64
  sta playerX
  lda #$3412
  sta signature
  sep #$20
  lda #1
  sta NMITIMEN
  rep #$20
.ifdef FAST
  jml $800000 + main
.endif

main:
  jsr waitForPads
.ifdef SLOW
  jsr waitForPads
  jsr waitForPads
.endif
.ifndef LATE
  jsr readPad
.endif
  jsr tick
.ifdef TWICE
  jsr tick
.endif
.ifdef LATE
  jsr readPad
.endif
  bra main

waitForPads:
  sep #$20
  lda #1
: bit HVBJOY
  beq :-
: bit HVBJOY
  bne :-
  rep #$20
  rts

readPad:
.ifdef LATER
  lda queued
  ldx queued + 2
  ldy JOY1
  sty queued
  ldy JOY2
  sty queued + 2
.else
  lda JOY1
  ldx JOY2
.endif
  sta joy
  stx joy + 2
  rts

tick:
.ifdef HANG
  lda ticks
  cmp #50
hang:
  beq hang
.endif
  inc ticks
  dec countdown
  jsr useInputs

  lda wordVar
  asl
  sec
  adc wordVar
  sta wordVar

  sep #$20
  lda evenByte
  clc
  adc #3
  sta evenByte
  lda oddByte
  eor #$5A
  sta oddByte
  rep #$21

.ifdef CARRY
  lda ticks
  cmp #101
.endif
  lda longVar
  adc #1
storeLow:
  sta longVar
  lda longVar + 2
  adc #1
  sta longVar + 2
  rts

useInputs:
  lda joy + 2
  xba
  lsr
  lsr
  lsr
  and #1
  sta pad2

  lda joy
  and #PAD_SELECT
  cmp coin
  sta coin
  beq :+
  bcc :+
addCredit:
  inc credits
: lda joy
  bit #PAD_START
  beq walk
  ldx playing
  bne walk
  ldx credits
  beq walk
.ifndef FREE
  dec credits
.endif
  inc playing

walk:
  bit #PAD_LEFT
  beq :+
.ifdef NARROW
  sep #$20
.endif
stepLeft:
  dec playerX
  rep #$20
: bit #PAD_RIGHT
  beq :+
  inc playerX
: rts

.segment "HEADER"
  .byte "TWIN                 "
  .byte $20, $00, $05, $00, $01, $00, $00  ; LoROM, 32 KB, North America
  .word $FFFF, $0000
  .res $1C
  .addr reset, 0
