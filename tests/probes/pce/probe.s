; The PC Engine probe: a red screen with a green 32 by 32 box at (64, 64).

counter   = $2010 ; frames since start-up
signature = $2012 ; the word $1234
scratch   = $2014 ; copied to `echo` in every frame
echo      = $2015
skipPads  = $2016 ; while not zero, the pads are not read
pads      = $2018 ; five bytes, 0 when down: I, II, Select, Run, Up, Right, Down, Left from bit 0 up
bank      = $201D ; the bank at $8000
saved     = $4010 ; backup RAM, which takes `scratch` when that is not zero

PAD_PORT = $1000

.macro vdc register, value
  st0 #register
  st1 #<(value)
  st2 #>(value)
.endmacro

.macro map page, number
  lda #number
  tam #1 << page
.endmacro

; Writes a word to VRAM, X times.
.macro fill value
  .local again
  st0 #2
again:
  st1 #<(value)
  st2 #>(value)
  dex
  bne again
.endmacro

.segment "BANK0"
  .byte $B0
reset:
  sei
  csh
  cld
  map 0, $FF        ; hardware
  map 1, $F8        ; work RAM
  map 2, $F7        ; backup RAM
  map 3, $F8        ; work RAM again
  ldx #$FF
  txs
  stz counter
  tii counter, counter+1, 15
  inc bank
  lda #$80          ; unlock backup RAM
  sta $1807

  vdc 5, 0
  vdc 7, 0          ; no scrolling
  vdc 8, 0
  vdc 9, 0          ; a map of 32 by 32 tiles
  vdc 10, $0202     ; 256 wide
  vdc 11, $041F
  vdc 12, $0F02     ; 240 high
  vdc 13, $00EF
  vdc 14, $0003
  stz $0400
  tii colours, $0402, 4
  tii colours+4, $0404, 2

  vdc 0, 0          ; tile $100 everywhere
  ldx #0
  .repeat 4
  fill $0100
  .endrepeat
  vdc 0, $1000      ; tile $100 is all colour 0, and tile $101 all colour 1
  ldx #32
  fill 0
  vdc 0, $1010
  ldx #8
  fill $00FF
  .repeat 4, row    ; tile $101 in rows 8 to 11, columns 8 to 11
  vdc 0, (8 + row) * 32 + 8
  ldx #4
  fill $0101
  .endrepeat

  lda #1            ; sound channel 1, which stays off, gets a frequency
  sta $0800
  lda #$56
  sta $0802
  lda #$03
  sta $0803

  lda #$34
  sta signature
  lda #$12
  sta signature+1
  lda #5            ; only the VDC interrupts
  sta $1402
  vdc 5, $0088      ; background and vblank interrupt on
  cli
: bra :-

vblank:
  lda a:$0000
  inc counter
  jsr selectScroll
  lda bank
  tam #1 << 4
  lda scratch
  sta echo
  beq :+
  sta saved
: lda skipPads
  bne done
  lda #1            ; a pulse of CLR takes the multitap to its first pad
  sta PAD_PORT
  lda #3
  sta PAD_PORT
  clx
: lda #1
  sta PAD_PORT
  lda PAD_PORT
  .repeat 4
  asl
  .endrepeat
  sta pads,x
  stz PAD_PORT
  lda PAD_PORT
  and #$0F
  ora pads,x
  sta pads,x
  inx
  cpx #5
  bne :-
done:
  lda #3
  jsr addTwice
ignore:
  rti

selectScroll:
  st0 #7
  rts

colours:            ; from colour 0: red, green
  .word 0, $0038, $01C0

addTwice:
  jsr addSignature
  jsr addSignature
  rts

addSignature:
  clc
  adc signature
  rts

.segment "VECTORS"
  .word ignore, vblank, ignore, ignore, reset

.segment "BANK1"
  .byte $B1
