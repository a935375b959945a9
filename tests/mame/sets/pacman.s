; A stand-in for Pac-Man's Z80 program: a blue screen with a yellow bar, and a square wave of 440 Hz.

counter   = 0x4C00  ; word: one more in every frame
in0       = 0x4C02  ; 1 while held: Up, Left, Right, Down, -, Coin 1, Coin 2, Service 1 from bit 0
in1       = 0x4C03  ; 1 Player Start is bit 5
signature = 0x4C04  ; word: 0x1234
scratch   = 0x4C06  ; copied to `echo` in every frame
echo      = 0x4C07
byteVar   = 0x4C10  ; one for each leaf
wordVar   = 0x4C12
carryVar  = 0x4C14
stackTop  = 0x4FC0

TILES        = 0x4000
COLOURS      = 0x4400
IN0          = 0x5000
IN1          = 0x5040
IRQ_ENABLE   = 0x5000
SOUND_ENABLE = 0x5001
COIN_ENABLE  = 0x5006
VOICE1       = 0x5050  ; five nibbles of frequency, lowest first, in 96000 / 2^20 Hz; then the volume
WATCHDOG     = 0x50C0

        .area   PROGRAM (ABS)
        .org    0
        di
        ld      sp, #stackTop
        im      1
        jp      start

        .org    0x38
        jp      tick

        .org    0x100
idle:   jr      idle

        .org    0x200           ; byteVar += 3
byteLeaf:
        ld      a, (byteVar)
        add     a, #3
        ld      (byteVar), a
        ret

        .org    0x280           ; wordVar *= 2
wordLeaf:
        ld      hl, (wordVar)
        add     hl, hl
        ld      (wordVar), hl
        ret

        .org    0x2D0           ; carryVar += 1, touching the high byte only on a carry
carryLeaf:
        ld      hl, #carryVar
        inc     (hl)
        ret     nz
        inc     hl
        inc     (hl)
        ret

        .org    0x300
tick:   ld      hl, (counter)
        inc     hl
        ld      (counter), hl   ; 0x304
        xor     a
        ld      (IRQ_ENABLE), a ; acknowledges the interrupt
        ld      (WATCHDOG), a
        out     (0), a          ; the vector, which mode 1 ignores
        ld      a, (IN0)
        cpl
        ld      (in0), a
        ld      a, (IN1)
        cpl
        ld      (in1), a
        ld      a, (scratch)
        ld      (echo), a
        call    byteLeaf
        call    wordLeaf
        call    carryLeaf
        ld      a, #1
        ld      (IRQ_ENABLE), a
        ei
        ret

start:  ld      hl, #0x1234
        ld      (signature), hl
        ld      hl, #TILES + 0x200  ; one column of the upright screen
        ld      b, #32
bar:    ld      (hl), #1
        inc     hl
        djnz    bar
        ld      hl, #tone
        ld      de, #VOICE1
        ld      bc, #6
        ldir
        ld      a, #1
        ld      (SOUND_ENABLE), a
        ld      (COIN_ENABLE), a
        ld      (IRQ_ENABLE), a
        ei
        jp      idle

tone:   .db     0x6, 0xC, 0x2, 0x1, 0x0, 15
