@ A probe for the Game Boy Advance, with 32 KB of battery SRAM.

	.equ COUNTER, 0x10		@ These are offsets in IWRAM.
	.equ SIGNATURE, 0x12
	.equ SCRATCH, 0x14
	.equ ECHO, 0x15
	.equ SKIP_PADS, 0x16
	.equ PAD, 0x18
	.equ SCROLL, 0x300		@ An offset in the ROM.
	.equ ADD_TWICE, 0x380
	.equ VCOUNT, 0x06
	.equ BG0HOFS, 0x04000010
	.equ WAVE_RAM, 0x90
	.equ KEYINPUT, 0x04000130

	.arm
	b start
	.org 0xA0
	.ascii "PROBE"
	.org 0xB2
	.byte 0x96
	.org 0xBD
	.byte -('P' + 'R' + 'O' + 'B' + 'E' + 0x96 + 0x19) & 0xFF
	.org 0xC0
start:	mov r4, #0x03000000
	mov r5, #0x04000000
	mov r6, #0x0E000000
	mov r0, #0
	str r0, [r4, #COUNTER]
	str r0, [r4, #SCRATCH]
	ldr r0, =0x1234
	strh r0, [r4, #SIGNATURE]
	mov r1, #0x02000000
	mov r0, #0xE7
	strb r0, [r1, #1]

	@ Mode 4: a red backdrop, and colour 1, green, at (64, 64) and (65, 64).
	mov r1, #0x05000000
	ldr r0, =0x03E0001F
	str r0, [r1]
	ldr r1, =0x06000000 + 64 * 240 + 64
	ldr r0, =0x0101
	strh r0, [r1]
	ldr r1, =0x06010000
	strh r0, [r1]
	ldr r0, =0x0404
	strh r0, [r5]
	@ While sound is off, this is the second bank.
	ldr r0, =0xC3C2C1C0
	str r0, [r5, #WAVE_RAM]

frame:	ldrh r0, [r5, #VCOUNT]
	cmp r0, #80
	beq frame
1:	ldrh r0, [r5, #VCOUNT]
	cmp r0, #80
	bne 1b
	ldrb r0, [r4, #COUNTER]
	add r0, #1
	strb r0, [r4, #COUNTER]
	ldrb r0, [r4, #SCRATCH]
	strb r0, [r4, #ECHO]
	cmp r0, #0
	strneb r0, [r6]
	ldr r0, =0x08000000 + SCROLL + 1
	mov lr, pc
	bx r0
	mov r0, #3
	ldr r3, =0x08000000 + ADD_TWICE + 1
	mov lr, pc
	bx r3
	ldrb r0, [r4, #SKIP_PADS]
	cmp r0, #0
	bne frame
	ldr r1, =KEYINPUT
	ldrh r0, [r1]
	strh r0, [r4, #PAD]
	b frame
	.pool

	.org 0x200
	.byte 0xB0
	.org 0x210
	.ascii "SRAM_V100"

	@ Reaches registers that mode 4 ignores in every width, then reads DISPCNT likewise.
	.org SCROLL
	.thumb
	ldr r1, =BG0HOFS
	mov r2, #1
	mov r3, #2
	stmia r1!, {r2, r3}
	mov r0, #3
	str r0, [r1]
	strh r0, [r1, #4]
	strb r0, [r1, #6]
	ldrb r0, [r5, #1]
	ldr r0, [r5]
	mov r1, r5
	ldmia r1!, {r2}
	bx lr
	.pool

	.org ADD_TWICE
	push {lr}
	bl addSignature
	bl addSignature
	pop {r1}
	bx r1

addSignature:
	ldrb r1, [r4, #SIGNATURE]
	add r0, r1
	bx lr
	.org 0x400
