; The Master System and Game Gear probe; the Makefile sets GAME_GEAR. Sega's mapper with battery RAM:
; a red screen with a green 32 by 32 box at (64, 64).

counter   = 0xC010  ; frames since start-up
signature = 0xC012  ; the word 0x1234
scratch   = 0xC014  ; copied to `echo` in every frame
echo      = 0xC015
skipPads  = 0xC016  ; while not zero, the pads are not read
pads      = 0xC018  ; ports 0xDC and 0xDD
bank      = 0xC01A  ; the bank at 0x4000
pause     = 0xC01B  ; presses of Pause, or the Game Gear's port 0
saved     = 0x8000  ; takes `scratch` when that is not zero

PSG         = 0x7F
VDP_DATA    = 0xBE
VDP_CONTROL = 0xBF

  .area ROM (ABS)
  .org 0
  di
  im 1
  ld sp, #0xDFF0
  jp reset

  .org 0x38
  jp vblank

  .org 0x66
  push af
  ld a, (pause)
  inc a
  ld (pause), a
  pop af
  retn

  .org 0x100
  .db 0xB0
reset:
  ld hl, #counter
  ld b, #16
1$:
  ld (hl), #0
  inc hl
  djnz 1$
  ld a, #1
  ld (bank), a
  ld a, #8            ; battery RAM at 0x8000
  ld (0xFFFC), a

  ld hl, #registers
  ld bc, #(colours - registers) * 256 + VDP_CONTROL
  otir
  ld bc, #(tile - colours) * 256 + VDP_DATA
  otir

  ld de, #0x4000      ; clear VRAM
  call command
2$:
  xor a
  out (VDP_DATA), a
  dec de
  ld a, d
  or e
  jr nz, 2$
  ld de, #0x4020      ; tile 1 is all colour 1
  call command
  ld d, #8
3$:
  ld hl, #tile
  ld b, #4
  otir
  dec d
  jr nz, 3$
  ld de, #0x7A10      ; tile 1 in rows 8 to 11, columns 8 to 11
4$:
  call command
  ld hl, #row
  ld b, #8
  otir
  ld a, e
  add a, #64
  ld e, a
  jr nc, 4$

  ld hl, #0x1234
  ld (signature), hl
  ld de, #0x81E0      ; display and vblank interrupt on
  call command
  ei
5$:
  jr 5$

command:
  ld a, e
  out (VDP_CONTROL), a
  ld a, d
  out (VDP_CONTROL), a
  ret

tune:                 ; a period of 0x15A on channel 0, which stays silent
  ld a, #0x8A
  out (PSG), a
  ld a, #0x15
  out (PSG), a
  ret

vblank:
  in a, (VDP_CONTROL)
  call tune
  ld hl, #counter
  inc (hl)
  ld a, (bank)
  ld (0xFFFE), a
  ld a, (scratch)
  ld (echo), a
  or a
  jr z, 1$
  ld (saved), a
1$:
  ld a, (skipPads)
  or a
  jr nz, 2$
  in a, (0xDC)
  ld (pads), a
  in a, (0xDD)
  ld (pads + 1), a
  .if GAME_GEAR
  in a, (0)
  ld (pause), a
  .endif
2$:
  ld a, #3
  call addTwice
  ei
  reti

registers:            ; mode 4, names at 0x3800, sprites at 0x3F00, no scrolling; then colour 0
  .dw 0x8004, 0x8180, 0x82FF, 0x85FF, 0x86FF, 0x8800, 0x8900, 0xC000
colours:              ; red, green
  .if GAME_GEAR
  .dw 0x00F, 0x0F0
  .else
  .db 0x03, 0x0C
  .endif
tile:
  .db 0xFF, 0, 0, 0
row:
  .dw 1, 1, 1, 1

  .org 0x300
addTwice:
  call addSignature
  call addSignature
  ret

addSignature:
  ld hl, #signature
  add a, (hl)
  ret

  .org 0x4000
  .db 0xB1
  .org 0x7FF0
  .ascii "TMR SEGA"
  .db 0, 0, 0, 0, 0, 0, 0, 0x4C + GAME_GEAR * 0x20
  .org 0xC000
  .db 0xB3
