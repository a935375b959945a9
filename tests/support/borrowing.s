; An NES game whose NMI borrows the stack pointer to copy with pulls. The comments give times in cycles.
        .zeropage
frames: .res 1
saved:  .res 1
vector: .res 2

        .segment "HEADER"
        .byte "NES", $1A, 4, 0, $20

        .segment "BANK0"
        .segment "BANK1"
        .segment "CODE"
reset:  ldx #$FF
        txs
        lda #<unrolled
        sta vector
        lda #>unrolled
        sta vector + 1
@first: bit $2002
        bpl @first
@again: bit $2002
        bpl @again
        lda #$80
        sta $2000
main:   jsr wait
        jmp main

wait:   lda frames
@loop:  cmp frames
        beq @loop
        rts

nmi:    pha                     ; 3, after 7 to get here
upload: jsr copy                ; 6
after:  inc frames              ; 5
        pla                     ; 4
        rti                     ; 6

; The buffer starts at $0100, so the first pull wraps.
copy:   tsx                     ; 2
        stx saved               ; 3
        ldx #$FF                ; 2
        txs                     ; 2
        pla                     ; 4
        jmp (vector)            ; 5
unrolled:
        pla                     ; 4
        pla                     ; 4
        ldx saved               ; 3
        txs                     ; 2
        rts                     ; 6

        .segment "VECTORS"
        .addr nmi, reset, reset
