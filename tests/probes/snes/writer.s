; Makes the writes that a test leaves in RAM: a count, then an address in bank 0 and a byte for each.
.p816

COUNT = $0200
LIST = $0202
POINTER = $00

.segment "CODE"
reset:
  sei
  clc
  xce
  rep #$10
  .i16
done:
  ldy #0
  sty COUNT
: ldy COUNT
  beq :-
  ldy COUNT
  ldx #0
next:
  lda LIST, x
  sta POINTER
  lda LIST + 1, x
  sta POINTER + 1
  lda LIST + 2, x
  sta (POINTER)
  inx
  inx
  inx
  dey
  bne next
  bra done

.segment "HEADER"
  .byte "WRITER               "
  .byte $20, $00, $06, $00, $01, $00, $00  ; LoROM, 64 KB, North America
  .word $FFFF, $0000
  .res $1C
  .addr reset, 0

.segment "BANK1"
  .byte 0
