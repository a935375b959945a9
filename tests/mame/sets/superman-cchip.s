| The C-Chip's uPD78C11 program. Only this chip sees the inputs, so it copies them, inverted, to the
| RAM that it shares with the 68000. There is no assembler for it here, so macros spell the opcodes.

PA  = 0xC0  | player 1
PB  = 0xC1  | player 2
CR0 = 0xE0  | the converter's results, 0 or 0xFF: Coin 1
CR2 = 0xE2  | Service 1

        .macro  load register
        .byte   0x4C, \register
        .endm
        .macro  store address
        .byte   0x70, 0x79, \address & 0xFF, \address >> 8
        .endm
        .macro  ani value
        .byte   0x07, \value
        .endm
        .macro  xri value
        .byte   0x16, \value
        .endm
        .macro  restart
        .byte   0x54, 0, 0
        .endm

        load    PA
        xri     0xFF
        store   0x1000
        load    PB
        xri     0xFF
        store   0x1001
        load    CR0
        xri     0xFF
        store   0x1002
        load    CR2
        ani     0x04
        xri     0x05
        store   0x1401          | the status
        restart

        .org    0x1000
