static void start(void) {
    BYTE(0x2100) = 0x80;
    BYTE(0x2105) = 0;
    BYTE(0x2107) = 0x1000 / 0x100;
    BYTE(0x210B) = 0x2000 / 0x1000;
    BYTE(0x2115) = 0x80;
    WORD(0x2116) = 0x1000;
    REPEAT(32 * 32) BYTE(0x2118) = 0, BYTE(0x2119) = 0;
    WORD(0x2116) = 0x2000;
    REPEAT(8) BYTE(0x2118) = 0xF0, BYTE(0x2119) = 0;
    BYTE(0x2121) = 0;
    REPEAT(4) BYTE(0x2122) = at == 2 ? 0x1F : 0;
    BYTE(0x212C) = 1;
    BYTE(0x4200) = 1;
    BYTE(0x2100) = 0x0F;
}

static unsigned char is_right_down(void) {
    while (BYTE(0x4212) & 1) {}
    return BYTE(0x4219) & 1;
}
