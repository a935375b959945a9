; The loop of the NES and PC Engine writers.
ENTRY = $00
TARGET = $02
LEFT = $04

done:
  lda #0
  sta COUNT + 1
  sta COUNT
: lda COUNT
  ora COUNT + 1
  beq :-
  lda COUNT
  sta LEFT
  lda COUNT + 1
  sta LEFT + 1
  ldx #0
  lda #<LIST
  sta ENTRY
  lda #>LIST
  sta ENTRY + 1
next:
  ldy #0
  lda (ENTRY), y
  sta TARGET
  iny
  lda (ENTRY), y
  sta TARGET + 1
  iny
  lda (ENTRY), y
  sta (TARGET, x)         ; `sta (zp), y` would read the register first
  lda ENTRY
  clc
  adc #3
  sta ENTRY
  bcc :+
  inc ENTRY + 1
: lda LEFT
  bne :+
  dec LEFT + 1
: dec LEFT
  lda LEFT
  ora LEFT + 1
  bne next
  beq done
