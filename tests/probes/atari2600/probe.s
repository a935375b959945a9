; The Atari 2600 probe. Two banks (F8) with Superchip RAM: a red screen with a green band from x 16 to 47.

counter   = $90   ; frames since start-up
signature = $92   ; the word $1234
scratch   = $94   ; copied to `echo`, and to the first byte of Superchip RAM, in every frame
echo      = $95
skipPads  = $96   ; while not zero, no controller or switch is read
pads      = $98   ; SWCHA, SWCHB, then bit 7 of INPT4 and of INPT5
bank      = $9C   ; the bank to switch to

VSYNC  = $00
WSYNC  = $02
COLUPF = $08
COLUBK = $09
PF1    = $0E
AUDC0  = $15
AUDF0  = $17
INPT4  = $0C
INPT5  = $0D
SWCHA  = $280
SWCHB  = $282
SWBCNT = $283

; Both banks hold the same code, so that it runs on across a switch.
.macro program marker
  .local reset, frame, idle, addTwice, addSignature
  .byte marker
reset:
  sei
  cld
  ldx #$FF
  txs
  lda #0
: sta $00,x
  dex
  bne :-
  lda #$34
  sta signature
  lda #$12
  sta signature+1
  lda #$44
  sta COLUBK
  lda #$C8
  sta COLUPF
  lda #$FF
  sta PF1
  lda #4
  sta AUDC0
  lda #9
  sta AUDF0
  lda #$14          ; two pins of port B that no switch uses
  sta SWBCNT
  sta SWCHB

frame:
  lda #2
  sta WSYNC
  sta VSYNC
  sta WSYNC
  sta WSYNC
  sta WSYNC
  lda #0
  sta VSYNC
  inc counter
  ldx bank
  lda $FFF8,x
  lda scratch
  sta echo
  sta $F000
  sta WSYNC
  lda skipPads
  bne :+
  lda SWCHA
  sta pads
  lda SWCHB
  sta pads+1
  lda INPT4
  and #$80
  sta pads+2
  lda INPT5
  and #$80
  sta pads+3
: sta WSYNC
  ldx #0            ; 256 more lines, for 262 in all
: sta WSYNC
  dex
  bne :-
  jsr idle
  lda #3
  jsr addTwice
  jmp frame

idle:
  rts

addTwice:
  jsr addSignature
  jsr addSignature
  rts

addSignature:
  clc
  adc signature
  rts
.endmacro

.macro top marker
  .byte marker
  .res 11
  .word $F101, $F101
.endmacro

.segment "CODE0"
  program $B0
.segment "TOP0"
  top $C0
.segment "CODE1"
  program $B1
.segment "TOP1"
  top $C1
