; Makes the writes that a test leaves in RAM: a count, then an address and a byte for each.
COUNT = $2200
LIST = $2202

.segment "BANK0"
reset:
  sei
  csh
  lda #$FF                ; hardware
  tam #1
  lda #$F8                ; work RAM
  tam #2
  .include "../nes/writer-loop.s"

.segment "VECTORS"
  .addr reset, reset, reset, reset, reset

.segment "BANK1"
  .byte 0
