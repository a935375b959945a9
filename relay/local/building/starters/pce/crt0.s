; The vectors, and what runs before main().
        .export   __STARTUP__ : absolute = 1
        .export   _crt0_vblanks, _crt0_wait_vblank
        .import   _main, copydata, initlib, __STACK_START__, __STACK_SIZE__
        .include  "zeropage.inc"

VDC_STATUS = $0000
TIMER_ON   = $0C01
IRQ_MASK   = $1402
RAM        = $2000              ; the zero page is here, and the CPU's stack after it

; Shows one of the 256 banks at one of the CPU's eight pages of 8 KB.
.macro  map page, bank
        lda #bank
        tam #1 << page
.endmacro

        .bss
_crt0_vblanks: .res 1

        .segment "STARTUP"
reset:  sei
        csh                     ; 7.16 MHz
        cld
        map 0, $FF              ; the hardware
        map 1, $F8              ; RAM
        map 4, 1                ; the rest of the ROM, from $8000
        map 5, 2
        map 6, 3
        ldx #$FF
        txs

        stz TIMER_ON
        st0 #5                  ; the screen and its interrupts off
        st1 #0
        st2 #0
        lda a:VDC_STATUS
        lda #%101               ; only the VDC may interrupt
        sta IRQ_MASK

        stz RAM                 ; each byte is copied to the next, which clears them all
        tii RAM, RAM + 1, $1FFF

        ldx #>(__STACK_START__ + __STACK_SIZE__)
        lda #<(__STACK_START__ + __STACK_SIZE__)
        stx sp + 1
        sta sp
        jsr copydata
        jsr initlib
        cli
        jsr _main
@ended: bra @ended

_crt0_wait_vblank:
        lda _crt0_vblanks
@wait:  cmp _crt0_vblanks
        beq @wait
        rts

; Reading the status ends the interrupt.
vdc:    pha
        lda a:VDC_STATUS
        and #$20
        beq @other
        inc _crt0_vblanks
@other: pla
ignore: rti

        .segment "VECTORS"      ; BRK, the VDC, the timer, NMI and reset
        .addr ignore, vdc, ignore, ignore, reset
