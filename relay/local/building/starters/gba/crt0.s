@ The cartridge's header, and what runs before main().
        .syntax unified
        .equ    IO, 0x04000000
        .equ    IE_AND_IF, 0x200        @ offsets from IO
        .equ    BIOS_FLAGS, -8          @ the interrupts that the BIOS has been told of
        .equ    BIOS_HANDLER, -4

        .section .header, "ax"
        .arm
        .global _start
_start: b       reset
        .space  156                     @ for Nintendo's logo

        @ The rest of the header is summed as it is written.
        .set    .Lsum, 0x19
        .macro  summed bytes:vararg
        .irp    byte, \bytes
        .byte   \byte
        .set    .Lsum, .Lsum + \byte
        .endr
        .endm

        summed  'G', 'A', 'M', 'E'      @ the title, of up to 12 letters
        .org    0xB2
        summed  0x96
        .org    0xBD
        .byte   -.Lsum & 0xFF
        .org    0xC0

        .text
        .arm
reset:  msr     cpsr_c, #0xD2           @ the interrupts' stack
        ldr     sp, =0x03007FA0
        msr     cpsr_c, #0x1F           @ and the program's
        ldr     sp, =0x03007F00

        ldr     r0, =__data_load
        ldr     r1, =__data_start
        ldr     r2, =__data_end
1:      cmp     r1, r2
        ldrlo   r3, [r0], #4
        strlo   r3, [r1], #4
        blo     1b

        ldr     r1, =__bss_start
        ldr     r2, =__bss_end
        bl      clear
        ldr     r1, =__ewram_start
        ldr     r2, =__ewram_end
        bl      clear

        mov     r0, #IO
        adr     r1, interrupt
        str     r1, [r0, #BIOS_HANDLER]

        ldr     r0, =main
        mov     lr, pc
        bx      r0
ended:  b       ended

@ From r1 up to r2.
clear:  mov     r0, #0
1:      cmp     r1, r2
        strlo   r0, [r1], #4
        blo     1b
        bx      lr

@ Ends each interrupt, and tells the BIOS, whose waits would otherwise never return.
interrupt:
        mov     r0, #IO
        add     r3, r0, #IE_AND_IF
        ldr     r1, [r3]
        and     r1, r1, r1, lsr #16
        strh    r1, [r3, #2]
        ldrh    r2, [r0, #BIOS_FLAGS]
        orr     r2, r2, r1
        strh    r2, [r0, #BIOS_FLAGS]
        bx      lr
        .pool

        .global crt0_wait_vblank
        .thumb
        .thumb_func
crt0_wait_vblank:
        swi     5                       @ the BIOS's VBlankIntrWait
        bx      lr
