; The trampolines of SDCC's library call these two.
        .area   _CODE
get_bank::
        ld      a, (0xFFFE)
        ret
set_bank::
        ld      (0xFFFE), a ; @select
        ret
