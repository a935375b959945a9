; Makes the writes that a test leaves in RAM: a count, then a port and a byte for each. The Makefile sets GAME_GEAR.
COUNT = 0xC000

  .area ROM (ABS)
  .org 0
  di
done:
  ld hl, #0
  ld (COUNT), hl
idle:
  ld de, (COUNT)
  ld a, d
  or e
  jr z, idle
  ld hl, #COUNT + 2
next:
  ld c, (hl)
  inc hl
  outi
  dec de
  ld a, d
  or e
  jr nz, next
  jr done

  .org 0x7FF0
  .ascii "TMR SEGA"
  .db 0, 0, 0, 0, 0, 0, 0, 0x4C + GAME_GEAR * 0x20
