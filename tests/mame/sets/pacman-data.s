| Pac-Man's tiles and PROMs, which the Makefile cuts apart.

        .fill   16, 1, 0        | 8 by 8 tiles of 2 bits: tile 0 is pen 0
        .fill   16, 1, 0xFF     | tile 1 is pen 3
        .fill   16, 1, 0x0F     | tile 2 is pen 1
        .fill   16, 1, 0xF0     | tile 3 is pen 2

        .org    0x1000          | the colour of each pen
        .byte   1, 2, 3, 4

        .org    0x1100          | waveform 0
        .fill   16, 1, 15
        .fill   16, 1, 0

        .org    0x1200          | colours as BBGGGRRR: black, blue, red, green, yellow
        .byte   0x00, 0xC0, 0x07, 0x38, 0x3F
        .org    0x1220
