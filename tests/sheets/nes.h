static void start(void) {
    BYTE(0x2006) = 0x00;
    BYTE(0x2006) = 0x00;
    REPEAT(8) BYTE(0x2007) = 0xF0;
    BYTE(0x2006) = 0x3F;
    BYTE(0x2006) = 0x00;
    BYTE(0x2007) = 0x0F;
    BYTE(0x2007) = 0x16;
    BYTE(0x2005) = 0;
    BYTE(0x2005) = 0;
    BYTE(0x2000) = 0;
    BYTE(0x2001) = 0x08;
}

static unsigned char is_right_down(void) {
    static unsigned char bit;
    BYTE(0x4016) = 1;
    BYTE(0x4016) = 0;
    REPEAT(8) bit = BYTE(0x4016) & 1;
    return bit;
}
