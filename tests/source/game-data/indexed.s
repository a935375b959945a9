; Strings that are reached as one base plus an index. The byte at `choice` says which of each set is shown.
pointer = $00
choice  = $02
lines   = $0300

.segment "HEADER"
        .byte "NES", $1A, 4, 0, $20, 0, 0, 0, 0, 0, 0, 0, 0, 0

.segment "FIXED"
reset:  ldx #$FF
        txs
        lda #0
        sta choice
loop:   jsr byTable
        jsr bySum
        jsr byStride
        ldx #0
        lda choice
        beq :+
        ldx #no-yes
:       jsr byCaller
:       bit $2002
        bpl :-
        jmp loop

byTable:
        ldy #0
        ldx choice
        lda starts,x
        tax
:       lda who,x
        sta lines,y
        beq :+
        iny
        inx
        bne :-
:       rts

byCaller:
        ldy #0
:       lda yes,x
        sta lines+$20,y
        beq :+
        iny
        inx
        bne :-
:       rts

bySum:  lda #<north
        sta pointer
        lda #>north
        sta pointer+1
        ldx choice
        ldy ways,x
        ldx #0
:       lda (pointer),y
        sta lines+$40,x
        beq :+
        inx
        iny
        bne :-
:       rts

byStride:
        ldy #0
        lda choice
        asl
        asl
        asl
        asl
        tax
:       lda sword,x
        sta lines+$60,y
        beq :+
        iny
        inx
        bne :-
:       rts

starts: .byte 0, what-who, which-who
who:    .byte "WHO PLAYS", 0
what:   .byte "WHAT MODE", 0
which:  .byte "WHICH LEVEL", 0
ways:   .byte 0, south-north, south-north
yes:    .byte "YES", 0
no:     .byte "NEVER", 0
        .byte 1, 2, 3, 4
north:  .byte "NORTH", 0
south:  .byte "SOUTH", 0
sword:  .byte "SWORD"
        .res 11, 0
        .byte "SHIELD"
        .res 10, 0
        .byte "BOW", 0

.segment "VECTORS"
        .word reset, reset, reset
