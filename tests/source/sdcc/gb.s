; SDCC's library has no trampoline for the SM83. This one leaves on the stack what SDCC's code expects.
        .area   _DATA
bank:   .ds     1

        .area   _CODE
___sdcc_bcall_ehl::
        ld      a, (bank)
        push    af
        ld      a, e
        call    select
        call    jump
        pop     hl
        ld      a, h
select: ld      (bank), a ; @select
        ld      (0x2000), a
        ret
jump:   jp      (hl)
