| Makes the writes that a test leaves in RAM: a count, then an address and a word for each.
| At each line interrupt it makes one more pair of writes to the VDP, from a table that starts again with each frame.

count = 0xFF0000
table = 0xFF4000

  .globl reset
  .long 0xFF7000, reset
  .org 0x70
  .long line, 0, frame
  .org 0x100
  .ascii "SEGA GENESIS"
  .org 0x1A0, ' '
  .long 0, 0x7FFF
  .org 0x1F0, ' '
  .ascii "U"
  .org 0x200, ' '

reset:
  lea table, a2
  move.w #0x2000, sr
done:
  lea count, a0
  clr.w (a0)
1:move.w (a0), d0
  beq 1b
  addq.l #2, a0
2:move.l (a0)+, a1
  move.w (a0)+, (a1)
  subq.w #1, d0
  bne 2b
  bra done

frame:
  lea table, a2
line:
  move.l (a2)+, 0xC00004
  move.w (a2)+, 0xC00000
  rte
  .org 0x8000
