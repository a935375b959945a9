; The A78 header, the vectors, and what runs before main().
        .export   __STARTUP__ : absolute = 1
        .import   _main, copydata, zerobss, initlib, __STACK_START__, __STACK_SIZE__
        .include  "zeropage.inc"

INPTCTRL = $01
OFFSET   = $38
CTRL     = $3C

        .segment "HEADER"
        .byte 1, "ATARI7800"
        .res  7 + 32            ; the rest of the signature, and the title
        .byte 0, 0, $C0, 0      ; the size, big-endian
        .byte 0, 0              ; no banks, RAM or POKEY
        .byte 1, 1              ; two joysticks
        .res  43
        .byte "ACTUAL CART DATA STARTS HERE"

        .segment "STARTUP"
reset:  sei
        cld
        lda #$07                ; lock the console in 7800 mode
        sta INPTCTRL
        lda #$7F                ; DMA off
        sta CTRL
        ldx #0
        stx OFFSET
        stx INPTCTRL
        dex
        txs
        lda #<(__STACK_START__ + __STACK_SIZE__)
        sta sp
        lda #>(__STACK_START__ + __STACK_SIZE__)
        sta sp + 1
        jsr zerobss
        jsr copydata
        jsr initlib
        jsr _main
@ended: jmp @ended

ignore: rti

        .segment "VECTORS"
        .byte $FF               ; any region
        .byte $F7               ; a 7800 program, checked from $F000
        .addr ignore, reset, ignore
