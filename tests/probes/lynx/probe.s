; The Lynx probe. A BS93 program, which needs no boot loader: a red screen with a green 32 by 32 box at (64, 64).
.setcpu "65SC02"

counter   = $10   ; frames since start-up
signature = $12   ; the word $1234
scratch   = $14   ; copied to `echo` in every frame
echo      = $15
skipPads  = $16   ; while not zero, the buttons are not read
pads      = $18   ; JOYSTICK, then SWITCHES
mapping   = $1A   ; written to MAPCTL in every frame. Bit 1 would hide the timer
pointer   = $1C
screen    = $2000

HOFF     = $FC04
MATHD    = $FC52
MATHB    = $FC54
MATHA    = $FC55
SPRSYS   = $FC92
JOYSTICK = $FCB0
SWITCHES = $FCB1
TIM0BKUP = $FD00
TIM0CTLA = $FD01
TIM2BKUP = $FD08
TIM2CTLA = $FD09
TIM2CNT  = $FD0A
VOLUME3  = $FD38
DISPCTL  = $FD92
DISPADR  = $FD94
GREEN    = $FDA0
BLUERED  = $FDB0
MAPCTL   = $FFF9

header:
  bra start
  .dbyt start, end - header
  .byte "BS93"

start:
  sei
  cld
  ldx #$FF
  txs
  stz MAPCTL
  inx
: stz $00,x
  inx
  bne :-

  lda #158          ; 105 lines of 159 microseconds: 60 frames a second
  sta TIM0BKUP
  lda #$18
  sta TIM0CTLA
  lda #104
  sta TIM2BKUP
  lda #$1F
  sta TIM2CTLA
  stz SPRSYS
  lda #$56
  sta HOFF
  lda #$21
  sta VOLUME3
  lda #3            ; $1234 times 3
  sta MATHD
  lda #$34
  sta MATHB
  lda #$12
  sta MATHA

  stz GREEN         ; colour 0 red, colour 1 green
  lda #$0F
  sta BLUERED
  sta GREEN+1
  stz BLUERED+1

  lda #<(screen + 64 * 80 + 32)
  sta pointer
  lda #>(screen + 64 * 80 + 32)
  sta pointer+1
  ldx #32
row:
  lda #$11
  ldy #15
: sta (pointer),y
  dey
  bpl :-
  lda pointer
  clc
  adc #80
  sta pointer
  bcc :+
  inc pointer+1
: dex
  bne row

  lda #<screen
  sta DISPADR
  lda #>screen
  sta DISPADR+1
  lda #$0D          ; colour, four bits, DMA on
  sta DISPCTL
  lda #$34
  sta signature
  lda #$12
  sta signature+1

  ; The core's frames are a fixed time and drift slowly against the display's, so count in mid-picture.
frame:
  lda #50
: cmp TIM2CNT
  beq :-
: cmp TIM2CNT
  bne :-
  inc counter
  lda mapping
  sta MAPCTL
  lda scratch
  sta echo
  jsr paint
  lda #3
  jsr addTwice
  lda skipPads
  bne frame
  lda JOYSTICK
  sta pads
  lda SWITCHES
  sta pads+1
  bra frame

paint:
  lda #$0F
  sta BLUERED
  rts

addTwice:
  jsr addSignature
  jsr addSignature
  rts

addSignature:
  clc
  adc signature
  rts
end:
