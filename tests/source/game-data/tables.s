; A UxROM game whose text is reached in the ways of hand-written 6502 code. Bank 1 has other bytes at bank 0's addresses.
pointer = $00
lines   = $0300

.segment "HEADER"
        .byte "NES", $1A, 4, 0, $20, 0, 0, 0, 0, 0, 0, 0, 0, 0

.segment "BANK0"
banked: ldx #1
        lda low,x
        sta pointer
        lda high,x
        sta pointer+1
        ldx #$00
        jsr put
        ldx #0
:       lda marked,x
        sta lines+$20,x
        inx
        asl
        bcc :-
        lda #<list
        sta pointer
        lda #>list
        sta pointer+1
        ldx #$40
        jsr put
        sec
        tya
        adc pointer
        sta pointer
        ldx #$60
        jmp put
        .align 256
        .byte 1
apple:  .byte "APPLE", 0
banana: .byte "BANANA", 0
cherry: .byte "CHERRY", 0
marked: .byte "MARKE", 'D' | $80
list:   .byte "ONE", 0, "TWO", 0
low:    .lobytes apple, banana, cherry
high:   .hibytes apple, banana, cherry
orphan: .byte "ORPHAN", 0

.segment "BANK1"
other:  lda banana
        rts

.segment "FIXED"
reset:  ldx #$FF
        txs
loop:   lda #1
        sta banks+1
        jsr other
        lda #0
        sta banks
        jsr dispatch
:       bit $2002
        bpl :-
        jmp loop
dispatch:
        ldx #2
        lda jumps+1,x
        pha
        lda jumps,x
        pha
        rts
idle:   rts
show:   jmp banked
put:    ldy #0
:       lda (pointer),y
        sta lines,x
        beq :+
        inx
        iny
        bne :-
:       rts
jumps:  .word idle-1, show-1
banks:  .byte 0, 1

.segment "VECTORS"
        .word reset, reset, reset
