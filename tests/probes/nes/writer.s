; Makes the writes that a test leaves in RAM: a count, then an address and a byte for each. MMC3 with CHR RAM.
COUNT = $0200
LIST = $0202

.segment "HEADER"
  .byte "NES", $1A, 2, 0, $40

.segment "BANK0"
  .byte 0

.segment "FIXED"
  .res $2000              ; only the last 8 KB are always in sight
reset:
  sei
  .include "writer-loop.s"

.segment "VECTORS"
  .addr reset, reset, reset
