@ Makes the writes that a test leaves in IWRAM: a count, then an address and a halfword (in a word) for each.

	.arm
	b done
	.org 0xB2
	.byte 0x96
	.org 0xBD
	.byte -(0x96 + 0x19) & 0xFF
	.org 0xC0
done:	mov r4, #0x03000000
	mov r0, #0
	str r0, [r4]
	@ Sleeps until the next vertical blank, which saves the core's time.
	mov r5, #0x04000000
	mov r0, #8
	strh r0, [r5, #4]
	add r5, r5, #0x200
wait:	ldr r0, =0x10001
	str r0, [r5]
	swi 0x20000
	ldr r0, [r4]
	cmp r0, #0
	beq wait
next:	ldmib r4!, {r1, r2}
	strh r2, [r1]
	subs r0, r0, #1
	bne next
	b done
	.pool
	.org 0x400
