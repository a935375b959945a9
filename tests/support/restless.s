; One 8 KB bank, the same in every slot of any mapper. It reads and writes the PPU, the APU, cartridge
; RAM and the mapper at random, and folds all that it reads into RAM, so that whatever a restored state
; has lost soon shows.

seed    = $00     ; two bytes
sum     = $02
address = $04     ; two bytes
nmis    = $06
irqs    = $07
saved_a = $08

.org $E000
  .byte 0         ; the test numbers each bank here
reset:
  sei
  ldx #$FF
  txs
  stx seed
  stx seed + 1
loop:
  jsr random
  and #7
  tax
  jsr random
  and low_masks,x
  sta address
  jsr random
  and high_masks,x
  ora pages,x
  sta address + 1
  ldy #0
  jsr random
  bmi read
  jsr random
  sta (address),y
  cli
  jmp loop
read:
  lda (address),y
  adc sum
  sta sum
  ldx seed
  sta $0300,x
  jmp loop

random:
  .repeat 8
  asl seed
  rol seed + 1
  bcc :+
  lda seed
  eor #$2D
  sta seed
:
  .endrepeat
  lda seed
  rts

nmi:
  inc nmis
  rti

; Returns with interrupts off, as nothing here acknowledges one.
irq:
  inc irqs
  sta saved_a
  pla
  ora #4
  pha
  lda saved_a
  rti

pages:      .byte $20, $20, $20, $40, $40, $60, $80, $80
high_masks: .byte $00, $00, $00, $00, $00, $1F, $60, $60
low_masks:  .byte $07, $07, $07, $1F, $17, $FF, $01, $01

  .res $FFFA - *
  .word nmi, reset, irq
