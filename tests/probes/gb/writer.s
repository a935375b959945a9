; Makes the writes that a test leaves in RAM: a count, then an address and a byte for each.
; Address 0 waits for the end of the line in its byte, and address 0x100 halts.
COUNT = 0xC000
STAT = 0x41
LY = 0x44

  .area ROM (ABS)
  .org 0x100
  nop
  jp reset
  .org 0x150
reset:
  di
done:
  xor a
  ld (COUNT + 1), a
  ld (COUNT), a
idle:
  ld hl, #COUNT
  ld a, (hl+)
  or (hl)
  jr z, idle
  dec hl
  ld a, (hl+)
  ld c, a
  ld a, (hl+)
  ld b, a
next:
  ld a, (hl+)
  ld e, a
  ld a, (hl+)
  ld d, a
  cp #1
  jr c, line
  jr z, sleep
  ld a, (hl+)
  ld (de), a
counted:
  dec bc
  ld a, b
  or c
  jr nz, next
  jr done
line:
  ldh a, (LY)
  cp (hl)
  jr nz, line
drawing:
  ldh a, (STAT)
  and #3
  jr nz, drawing
  inc hl
  dec bc
  jr next
sleep:
  halt
  nop
  inc hl
  jr counted
