; An NES game whose routines take known times, which the comments give in cycles. It has two banks of UxROM.
        .zeropage
frames: .res 1
count:  .res 1
seed:   .res 1
is_slow: .res 1                 ; set this to have `slow` run once
way:    .res 1                  ; set this to choose another way to wait

        .segment "HEADER"
        .byte "NES", $1A, 4, 0, $20

        .segment "BANK0"
first:  rts                     ; 6

        .segment "BANK1"
second: nop                     ; 2
        nop                     ; 2
        rts                     ; 6

        .segment "CODE"
banks:  .byte 0, 1
reset:  ldx #$FF
        txs
        lda #0
        sta is_slow
        sta way
@first: bit $2002
        bpl @first
@again: bit $2002
        bpl @again
        lda #$80
        sta $2000
main:   jsr wait
        jsr outer
        lda #0
        sta banks
        jsr first
        lda #1
        sta banks + 1
        jsr second
        lda is_slow
        beq main
        dec is_slow
        jsr slow
        jmp main

outer:  ldx #3                  ; 2
        jsr recurse             ; 6
        jsr leaf                ; 6
        jsr delay               ; 6
        jmp leaf                ; 3

recurse:
        dex                     ; 2
        beq @done               ; 2, or 3 at the bottom
        jsr recurse             ; 6
@done:  rts                     ; 6

leaf:   nop                     ; 2
        rts                     ; 6

; Each round leaves the registers as they were.
delay:  lda #20                 ; 2
        sta count               ; 3
@loop:  dec count               ; 5
        bne @loop               ; 3, or 2 at the end
        rts                     ; 6

slow:   ldy #30                 ; 2
@outer: ldx #0                  ; 2
@inner: dex                     ; 2
        bne @inner              ; 3, or 2 at the end
        dey                     ; 2
        bne @outer              ; 3, or 2 at the end
        rts                     ; 6

nmi:    inc frames              ; 5, after 7 to get here
        jsr tick                ; 6
        rti                     ; 6

tick:   rts                     ; 6

wait:   lda frames
        ldx way
        beq @plain
        dex
        beq @stir
        bne poll
@plain: cmp frames
        beq @plain
        rts
@stir:  inc seed
        cmp frames
        beq @stir
        rts

; It counts, and no interrupt ends it, so nothing tells it from work.
poll:   stx $2001
        dex
        stx $2000
@loop:  inc seed
        bit $2002
        bpl @loop
        rts

        .segment "VECTORS"
        .addr nmi, reset, reset
