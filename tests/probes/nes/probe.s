; The NES probe. Mapper 2 (UxROM) with battery RAM: a red screen with a green 32 by 32 box at (64, 64).

counter   = $10   ; frames since start-up
signature = $12   ; the word $1234
scratch   = $14   ; copied to `echo` in every frame
echo      = $15
skipPads  = $16   ; while not zero, the pads are not read
pads      = $18   ; two bytes: A, B, Select, Start, Up, Down, Left, Right from bit 7 down
bank      = $1A   ; the bank at $8000
saved     = $6000 ; takes `scratch` when that is not zero

.segment "HEADER"
  .byte "NES", $1A, 2, 1, $22, 0
  .res 8

.segment "BANK0"
  .byte $B0

.segment "FIXED"
  .byte $B1
reset:
  sei
  cld
  ldx #$FF
  txs
  lda #0
  tax
: sta $00,x
  inx
  bne :-
  bit $2002
: bit $2002
  bpl :-
: bit $2002
  bpl :-

  lda #$3F          ; colour 0 red, colour 1 green
  sta $2006
  stx $2006
  lda #$16
  sta $2007
  lda #$2A
  sta $2007

  lda #$20          ; clear the first nametable
  sta $2006
  stx $2006
  txa
  ldy #4
: sta $2007
  inx
  bne :-
  dey
  bne :-

  ldx #$08          ; tile 1 in rows 8 to 11, columns 8 to 11
row:
  lda #$21
  sta $2006
  stx $2006
  lda #1
  .repeat 4
  sta $2007
  .endrepeat
  txa
  clc
  adc #32
  tax
  bpl row

  lda #$34
  sta signature
  lda #$12
  sta signature+1
  lda #0
  sta $2005
  sta $2005
  lda #$80          ; NMI on
  sta $2000
  lda #$0A          ; background on
  sta $2001
: jmp :-

nmi:
  inc counter
  ldx bank
  lda banks,x
  sta banks,x       ; the ROM under the write must agree with it
  lda scratch
  sta echo
  beq :+
  sta saved
: lda skipPads
  bne done
  lda #1
  sta $4016
  lsr
  sta $4016
  ldx #8
: lda $4016
  lsr
  rol pads
  lda $4017
  lsr
  rol pads+1
  dex
  bne :-
done:
  lda #3
  jsr addTwice
ignore:
  rti

banks:
  .byte 0, 1

addTwice:
  jsr addSignature
  jsr addSignature
  rts

addSignature:
  clc
  adc signature
  rts

.segment "VECTORS"
  .word nmi, reset, ignore

.segment "TILES"
  .res 16
  .res 8, $FF
