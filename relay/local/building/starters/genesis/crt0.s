/* The vectors, the cartridge's header, and what runs before main(). */
        .equ    VERSION, 0xA10001
        .equ    TMSS, 0xA14000
        .equ    VDP_CONTROL, 0xC00004
        .equ    RAM, 0xFF0000

/* The header's text is padded with spaces. */
        .macro  field size, text
0:      .ascii  "\text"
        .org    0b + \size, ' '
        .endm

        .section .vectors, "a"
        .long   0                       /* the stack, down from the top of RAM */
        .long   _start
        .rept   22                      /* bus and address errors, illegal instructions and so on */
        .long   crashed
        .endr
        .long   ignore, ignore, ignore, ignore
        .long   ignore                  /* level 4: the VDP's line interrupt */
        .long   ignore
        .long   vblank                  /* level 6 */
        .long   ignore
        .rept   32                      /* traps */
        .long   crashed
        .endr

        field   16, "SEGA MEGA DRIVE"   /* a console with TMSS looks for the first word */
        field   16, ""                  /* the maker and the date */
        field   48, "GAME"              /* the title in Japan */
        field   48, "GAME"              /* and elsewhere */
        field   14, "GM 00000000-00"
        .word   0                       /* the checksum */
        field   16, "J"                 /* a pad with three buttons */
        .long   0, __rom_end - 1
        .long   RAM, RAM + 0xFFFF
        field   64, ""                  /* no battery and no modem */
        field   16, "JUE"               /* all regions */

        .text
        .globl  _start, crt0_vblanks, crt0_wait_vblank
_start: move.w  #0x2700, %sr
        moveq   #0x0F, %d0              /* all but the first consoles lock the VDP until this is written */
        and.b   VERSION, %d0
        beq.s   1f
        move.l  #0x53454741, TMSS       /* "SEGA" */
1:      tst.w   VDP_CONTROL             /* forgets half a command */
        move.l  #0x80048104, VDP_CONTROL /* the screen and its interrupts off */

        lea     RAM, %a1
        moveq   #0, %d0
        move.w  #0x10000 / 16 - 1, %d1
2:      .rept   4
        move.l  %d0, (%a1)+
        .endr
        dbra    %d1, 2b

        lea     __data_load, %a0
        lea     __data_start, %a1
        bra.s   4f
3:      move.w  (%a0)+, (%a1)+
4:      cmpa.l  #__data_end, %a1
        blo.s   3b

        move.w  #0x2000, %sr
        jsr     main
ended:  bra.s   ended

/* The stack says where it happened. */
crashed:
        bra.s   crashed

crt0_wait_vblank:
        move.b  crt0_vblanks, %d0
1:      stop    #0x2000
        cmp.b   crt0_vblanks, %d0
        beq.s   1b
        rts

vblank: addq.b  #1, crt0_vblanks
ignore: rte

        .bss
crt0_vblanks:
        .space  2
