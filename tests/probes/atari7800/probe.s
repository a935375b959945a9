; The Atari 7800 probe. A 64 KB SuperGame cartridge with RAM: a red screen with a green band from x 64 to 95.

counter   = $50   ; frames since start-up
signature = $52   ; the word $1234
scratch   = $54   ; copied to `echo`, and to the first byte of cartridge RAM, in every frame
echo      = $55
skipPads  = $56   ; while not zero, no controller or switch is read
pads      = $58   ; SWCHA, SWCHB, then INPT0 to INPT3
bank      = $60   ; the bank at $8000
pointer   = $62
zones     = $1800 ; the display list list

INPTCTRL = $01
INPT0    = $08
AUDC0    = $15
AUDF0    = $17
BACKGRND = $20
P0C3     = $23
MSTAT    = $28
DPPH     = $2C
DPPL     = $30
CTRL     = $3C
SWCHA    = $280
SWCHB    = $282
CTLSWB   = $283

.segment "HEADER"
  .byte 1, "ATARI7800"
  .res 7
  .byte "romtab probe"
  .res 20
  .byte 0, 1, 0, 0  ; the size, big-endian
  .byte 0, 6        ; SuperGame, with RAM at $4000
  .byte 1, 1        ; two joysticks
  .res 43
  .byte "ACTUAL CART DATA STARTS HERE"

.segment "BANKS"
  .repeat 3, number
  .byte $B0 + number
  .res $3FFF
  .endrepeat

.segment "FIXED"
  .byte $B3
solid:
  .res 4, $FF
list:
  .byte <solid, 32 - 4, >solid, 32, 0, 0

reset:
  sei
  cld
  lda #7
  sta INPTCTRL
  lda #$7F          ; DMA off
  sta CTRL
  ldx #$FF
  txs
  lda #0
: sta $00,x
  dex
  cpx #$40
  bcs :-

  ldx #0            ; 256 zones of one line each
  lda #<zones
  sta pointer
  lda #>zones
  sta pointer+1
zone:
  ldy #0
  tya
  sta (pointer),y
  iny
  lda #>list
  sta (pointer),y
  iny
  lda #<list
  sta (pointer),y
  lda pointer
  clc
  adc #3
  sta pointer
  bcc :+
  inc pointer+1
: dex
  bne zone

  lda #$14          ; two buttons on each joystick
  sta CTLSWB
  stx SWCHB
  lda #$34
  sta BACKGRND
  lda #$C8
  sta P0C3
  lda #4
  sta AUDC0
  lda #9
  sta AUDF0
  lda #>zones
  sta DPPH
  lda #<zones
  sta DPPL
  lda #$34
  sta signature
  lda #$12
  sta signature+1
  lda #$40          ; DMA on, 160A
  sta CTRL

frame:
  bit MSTAT
  bmi frame
: bit MSTAT
  bpl :-
  inc counter
  lda bank
  sta $8000
  lda scratch
  sta echo
  sta $4000
  jsr paint
  lda #3
  jsr addTwice
  lda skipPads
  bne frame
  lda SWCHA
  sta pads
  lda SWCHB
  sta pads+1
  ldx #3
: lda INPT0,x
  sta pads+2,x
  dex
  bpl :-
  bmi frame

paint:
  lda #$34
  sta BACKGRND
  rts

ignore:
  rti

addTwice:
  jsr addSignature
  jsr addSignature
  rts

addSignature:
  clc
  adc signature
  rts

.segment "VECTORS"
  .byte $FF, $C7    ; for the BIOS: any region, and a 7800 program from $C000
  .word ignore, reset, ignore
