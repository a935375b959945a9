/* GCC calls these to multiply and divide 32-bit numbers. Its own library, as Debian builds it, has
   instructions of the 68020, which crash a 68000. Each takes two numbers on the stack, and answers in d0. */
        .text
        .globl  __mulsi3, __udivsi3, __umodsi3, __divsi3, __modsi3

/* (aH * bL + aL * bH) * 65536 + aL * bL */
__mulsi3:
        move.w  4(%sp), %d0
        mulu.w  10(%sp), %d0
        move.w  6(%sp), %d1
        mulu.w  8(%sp), %d1
        add.w   %d0, %d1
        swap    %d1
        clr.w   %d1
        move.w  6(%sp), %d0
        mulu.w  10(%sp), %d0
        add.l   %d1, %d0
        rts

__udivsi3:
        movem.l 4(%sp), %d0-%d1
        bra.s   divide

__umodsi3:
        movem.l 4(%sp), %d0-%d1
        bsr.s   divide
        move.l  %d1, %d0
        rts

/* The quotient is negative where the signs differ. */
__divsi3:
        movem.l 4(%sp), %d0-%d1
        bsr.s   divide_sizes
        move.b  4(%sp), %d1
        eor.b   %d1, 8(%sp)
        bmi.s   negate
        rts

/* The remainder has the dividend's sign. */
__modsi3:
        movem.l 4(%sp), %d0-%d1
        bsr.s   divide_sizes
        move.l  %d1, %d0
        tst.b   4(%sp)
        bmi.s   negate
        rts

negate: neg.l   %d0
        rts

divide_sizes:
        tst.l   %d0
        bpl.s   1f
        neg.l   %d0
1:      tst.l   %d1
        bpl.s   divide
        neg.l   %d1

/* d0 by d1, unsigned. It leaves the quotient in d0 and the remainder in d1. */
divide: movem.l %d2-%d3, -(%sp)
        move.l  %d1, %d2
        moveq   #0, %d1
        swap    %d0
        move.w  %d0, %d1                /* the dividend's upper half is the first remainder */
        cmp.l   #0x10000, %d2
        bhs.s   1f

        divu.w  %d2, %d1                /* DIVU takes a 16-bit divisor, a half at a time */
        move.w  %d1, %d0
        swap    %d0
        move.w  %d0, %d1
        divu.w  %d2, %d1
        move.w  %d1, %d0
        clr.w   %d1
        swap    %d1
        bra.s   4f

1:      clr.w   %d0                     /* with a larger one, the quotient has 16 bits: one a turn */
        moveq   #15, %d3
2:      add.l   %d0, %d0
        addx.l  %d1, %d1
        cmp.l   %d2, %d1
        blo.s   3f
        sub.l   %d2, %d1
        addq.w  #1, %d0
3:      dbra    %d3, 2b
4:      movem.l (%sp)+, %d2-%d3
        rts
