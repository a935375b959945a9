static void lines(unsigned char count) {
    static unsigned char left;
    left = count;
    do BYTE(0x02) = 0;
    while (--left);
}

static void start(void) {
    BYTE(0x08) = 0x46;
    REPEAT(3) BYTE(0x0D + at) = 0xAA;
}

static unsigned char is_right_down(void) {
    BYTE(0x01) = 2;
    BYTE(0x00) = 2;
    lines(3);
    BYTE(0x00) = 0;
    lines(37);
    BYTE(0x01) = 0;
    lines(192);
    BYTE(0x01) = 2;
    lines(28);
    return !(BYTE(0x0280) & 0x80);
}
