        .export _select_bank

.proc   _select_bank
        tam #1 << 2
        rts
.endproc
