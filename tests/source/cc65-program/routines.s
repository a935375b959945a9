        .export   _add_three, _heights
        .exportzp _tilt
        .import   popax
        .importzp ptr1

.macro  add_to  sum
        clc
        adc sum
        sta sum
        txa
        adc sum + 1
        sta sum + 1
.endmacro

        .zeropage
_tilt:  .res 1

        .rodata
_heights:
        .word 10, $FFFD
squares:
        .word 1, 4              ; /* @table */
        .word 900
handlers:
        .addr _add_three, finish
mixed:  .byte 1, 2, 3
        .word 4

        .code
.proc   _add_three
        sta ptr1
        stx ptr1 + 1
        jsr popax
        add_to ptr1             ; /* @macro */
        jsr popax
        add_to ptr1
        pha
        jsr finish
        pla
        tax
        lda ptr1
        rts
.endproc

finish: rts                     ; /* @finish */
