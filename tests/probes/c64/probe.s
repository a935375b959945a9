; The C64 probe. A red screen with a green 32 by 32 box, 64 pixels in from the corner of the display window.

counter   = $10   ; frames since start-up
signature = $12   ; the word $1234
scratch   = $14   ; copied to `echo` in every frame
echo      = $15
skipPads  = $16   ; while not zero, CIA 1 is not read
sticks    = $18   ; joystick ports 2 and 1: Up, Down, Left, Right, Fire from bit 0 up
restores  = $1A   ; counts presses of RESTORE
banking   = $1B   ; written to the processor port; anything but $37 then stops the program
seen      = $1C   ; what the CPU then reads at $A000, $D000 and $E000
matrix    = $20   ; the eight rows of the keyboard

SCREEN = $0400
COLOUR = $D800
RED    = 2
GREEN  = 5

.segment "ADDRESS"
  .word $0801

.segment "CODE"
  .word last, 10
  .byte $9E, "2061", 0   ; 10 SYS2061
last:
  .word 0

  sei
  lda #0
  ldx #$1F
: sta counter,x
  dex
  bpl :-
  lda #$34
  sta signature
  lda #$12
  sta signature+1
  lda #$37
  sta banking
  lda #<nmi
  sta $0318
  lda #>nmi
  sta $0319

  lda #$0B
  sta $D400
  lda #RED
  sta $D020
  sta $D021
  ldx #0
: .repeat 4, page
    lda #' '
    sta SCREEN+page*250,x
    lda #GREEN
    sta COLOUR+page*250,x
  .endrepeat
  inx
  cpx #250
  bne :-
  lda #$A0   ; a reversed space
  ldx #3
: .repeat 4, row
    sta SCREEN+(8+row)*40+8,x
  .endrepeat
  dex
  bpl :-

frame:
  lda #100   ; no other line has this low byte
: cmp $D012
  bne :-
  inc counter
  jsr copy
  lda #3
  jsr addTwice
  lda skipPads
  bne peek

  lda #$FE
  ldx #0
: sta $DC00
  ldy $DC01
  sty matrix,x
  inx
  sec
  rol
  bcs :-
  sta $DC00   ; $FF: with no row selected, only the joysticks pull lines low
  lda $DC00
  sta sticks
  lda $DC01
  sta sticks+1

peek:
  lda #150
: cmp $D012
  bne :-
  lda banking
  sta $01
  lda $A000
  sta seen
  lda $D000
  sta seen+1
  lda $E000
  sta seen+2
  lda banking
  cmp #$37
  beq frame
: jmp :-   ; the raster may be out of reach, so any other banking is kept for good

copy:
  lda scratch
  sta echo
  rts

nmi:
  inc restores
  rti

addTwice:
  jsr addSignature
  jsr addSignature
  rts

addSignature:
  clc
  adc signature
  rts
