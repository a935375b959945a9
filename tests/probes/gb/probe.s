; A probe for both Game Boys: an MBC3 cartridge with 64 KB of ROM, 32 KB of RAM, a battery and a clock.
; It takes the colour path where the console starts it with A = 0x11.

COUNTER = 0xC010
SIGNATURE = 0xC012
SCRATCH = 0xC014
ECHO = 0xC015
SKIP_PADS = 0xC016
PAD = 0xC018
; Written to the bank registers in every frame.
ROM_BANK = 0xC020
RAM_BANK = 0xC021
WRAM_BANK = 0xC022
VRAM_BANK = 0xC023
; What the CPU then reads at 0x4000, 0xA001 and 0xD000.
SEEN = 0xC028
; The clock's five registers.
CLOCK = 0xC030
MODEL = 0xC040

P1 = 0x00
IF = 0x0F
NR30 = 0x1A
WAVE = 0x30
LCDC = 0x40
LY = 0x44
BGP = 0x47
VBK = 0x4F
BCPS = 0x68
BCPD = 0x69
SVBK = 0x70
IE = 0xFF

	.area ROM (ABS)
	.org 0x40
	reti

	.org 0x100
	nop
	jp start

	.org 0x150
start:	di
	ld sp, #0xD000
	ld e, a
1$:	ldh a, (LY)
	cp #144
	jr nz, 1$
	xor a
	ldh (LCDC), a
	ld hl, #0xC000
2$:	ld (hl+), a
	bit 0, h
	jr z, 2$
	ld hl, #0x8000
3$:	ld (hl+), a
	bit 5, h
	jr z, 3$
	ld a, e
	ld (MODEL), a

	; Tile 1 is all colour 3, and fills the square from (64, 64) to (71, 71).
	ld hl, #0x8010
	ld a, #0xFF
4$:	ld (hl+), a
	bit 5, l
	jr z, 4$
	ld a, #1
	ld (0x9800 + 8 * 32 + 8), a
	ld a, #0xE4
	ldh (BGP), a
	ld a, #0x80
	ldh (BCPS), a
	ld hl, #colours
	ld b, #8
5$:	ld a, (hl+)
	ldh (BCPD), a
	dec b
	jr nz, 5$

	xor a
	ldh (NR30), a
	ld a, #0xC3
	ldh (WAVE + 1), a

	ld hl, #SIGNATURE
	ld (hl), #0x34
	inc hl
	ld (hl), #0x12
	ld a, #0x0A
	ld (0x0000), a
	ld a, #0x91
	ldh (LCDC), a
	ld a, #1
	ldh (IE), a
	xor a
	ldh (IF), a
	ei

frame:	halt
	nop
	ld hl, #COUNTER
	inc (hl)

	xor a
	ld (0x6000), a
	inc a
	ld (0x6000), a
	ld hl, #CLOCK
	ld b, #8
1$:	ld a, b
	ld (0x4000), a
	ld a, (0xA000)
	ld (hl+), a
	inc b
	ld a, b
	cp #13
	jr nz, 1$

	ld a, (ROM_BANK)
	ld (0x2000), a
	ld a, (RAM_BANK)
	ld (0x4000), a
	ld a, (WRAM_BANK)
	ldh (SVBK), a
	ld a, (VRAM_BANK)
	ldh (VBK), a
	ld hl, #SEEN
	ld a, (0x4000)
	ld (hl+), a
	ld a, (0xA001)
	ld (hl+), a
	ld a, (0xD000)
	ld (hl+), a

	ld a, (SCRATCH)
	ld (ECHO), a
	or a
	jr z, 2$
	ld (0xA000), a
2$:	ld a, #3
	call addTwice
	ld a, (SKIP_PADS)
	or a
	jr nz, frame
	ld a, #0x20
	call keys
	swap a
	ld b, a
	ld a, #0x10
	call keys
	or b
	ld (PAD), a
	jr frame

keys:	ldh (P1), a
	ldh a, (P1)
	ldh a, (P1)
	cpl
	and #0x0F
	ret

colours:
	.dw 0x001F, 0, 0, 0x03E0

	.org 0x300
addTwice:
	call addSignature
	call addSignature
	ret

addSignature:
	ld hl, #SIGNATURE
	add a, (hl)
	ret

	.org 0x3FFF
	.db 0xB0
	.org 0x4000
	.db 0xB1
	.org 0x8000
	.db 0xB2
	.org 0xC000
	.db 0xB3
