| A stand-in for Superman's 68000 program, with the idle loop and the tick routine where the game
| has them. The screen is blue, with a green square that Left and Right move and a red and white one.

ticks     = 0xF00000  | word: one more in every frame
pad1      = 0xF00002  | bytes, 1 while held: Up, Down, Left, Right, Button 1, Button 2, -, Start from bit 0
pad2      = 0xF00003
coin      = 0xF00004  | byte: 0xFF while Coin 1 is held
status    = 0xF00005  | byte: the C-Chip's, 0x01, or 0x05 while Service 1 is held
credits   = 0xF00006  | word: one more for each coin
playing   = 0xF00008  | word: 1 once Start has taken a credit
playerX   = 0xF0000A  | word: starts at 64
wordVar   = 0xF00010  | one for each leaf
evenByte  = 0xF00012
oddByte   = 0xF00013
longVar   = 0xF00014
signature = 0xF00020  | word: 0x1234
countdown = 0xF00022  | word: one less in every frame, from 0
scratch   = 0xF00024  | word: copied to `echo` in every frame
echo      = 0xF00026
stackTop  = 0xF04000

CCHIP_PAD1   = 0x900001
CCHIP_PAD2   = 0x900003
CCHIP_COIN   = 0x900005
CCHIP_STATUS = 0x900803
PALETTE      = 0xB00000  | xRGB, 5 bits each
SPRITE_Y     = 0xD00000
SPRITE_CTRL  = 0xD00600
SPRITE_TILE  = 0xE00000
SPRITE_X     = 0xE00400

        .long   stackTop, reset
        .org    0x78            | level 6
        .long   vblank

        .org    0x400
reset:  move.w  #0x1234, signature
        move.w  #64, playerX
        move.w  #0x001F, PALETTE + 2 * 0x1F0  | the backdrop
        move.w  #0x03E0, PALETTE + 2 * 15
        move.w  #0x7C00, PALETTE + 2 * 3
        move.w  #0x7FFF, PALETTE + 2 * 12
        move.w  #0x10, SPRITE_CTRL
        move.w  #0x20, SPRITE_CTRL + 2        | the first bank of sprites, and no background
        move.l  #0x00010002, SPRITE_TILE
        move.l  #0x00400080, SPRITE_X
        move.l  #0x00800080, SPRITE_Y
        move.w  #0x2000, sr
        bra     idle

vblank: jsr     tick
        rte

        .org    0x818
idle:   nop
        bra.s   idle

        .org    0x1000          | wordVar = 3 * wordVar + 1, leaving the old value in d1
wordLeaf:
        move.w  wordVar, d0
        moveq   #0, d1
        move.w  d0, d1
        add.w   d0, d0
        add.w   d1, d0
        addq.w  #1, d0
        move.w  d0, wordVar
        rts

        .org    0x1100          | evenByte += 3
evenLeaf:
        move.b  evenByte, d0
        addq.b  #3, d0
        move.b  d0, evenByte
        rts

        .org    0x1200          | oddByte ^= 0x5A
oddLeaf:
        move.b  oddByte, d0
        eori.b  #0x5A, d0
        move.b  d0, oddByte
        rts

        .org    0x1300          | longVar += 0x10001
longLeaf:
        move.l  longVar, d0
        addi.l  #0x10001, d0
        move.l  d0, longVar
        rts

        .org    0x3A92
tick:   movem.l d0-d7/a0-a6, -(sp)
        move.w  ticks, d7       | 0x3A96: the only read of `ticks`
        addq.w  #1, d7
        move.w  d7, ticks       | 0x3A9E
        subq.w  #1, countdown
        move.w  scratch, echo
        move.b  CCHIP_STATUS, d0  | 0x3AB4
        move.b  d0, status
        bsr     readInputs
        bsr     wordLeaf
        bsr     evenLeaf
        bsr     oddLeaf
        bsr     longLeaf
        movem.l (sp)+, d0-d7/a0-a6
        rts

readInputs:
        move.b  CCHIP_PAD2, pad2
        move.b  CCHIP_COIN, d0
        cmp.b   coin, d0
        bls.s   1f
        addq.w  #1, credits
1:      move.b  d0, coin
        move.b  CCHIP_PAD1, d0
        move.b  d0, pad1
        bpl.s   2f
        tst.w   playing
        bne.s   2f
        tst.w   credits
        beq.s   2f
        subq.w  #1, credits
        move.w  #1, playing
2:      btst    #2, d0
        beq.s   3f
        subq.w  #1, playerX
3:      btst    #3, d0
        beq.s   4f
        addq.w  #1, playerX
4:      move.w  playerX, d0
        andi.w  #0x1FF, d0
        move.w  d0, SPRITE_X
        rts

        .org    0x40000
