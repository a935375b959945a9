/* $0200 mirrors the VDC, and keeps the compiler from using the zero page. */
static void set(unsigned char index, unsigned word) {
    BYTE(0x0200) = index;
    BYTE(0x0202) = word;
    BYTE(0x0203) = word >> 8;
}

static void start(void) {
    static const unsigned timing[] = {0x0202, 0x041F, 0x0F02, 0x00EF, 3};
    __asm__("sei");
    set(5, 0);
    set(9, 0);
    REPEAT(5) set(0x0A + at, timing[at]);
    BYTE(0x0400) = 0;
    set(0, 0);
    REPEAT(32 * 32) set(2, 64);
    REPEAT(16) set(2, at < 8 ? 0x00F0 : 0);
    WORD(0x0402) = 0;
    REPEAT(2) BYTE(0x0404) = at ? 0x38 : 0, BYTE(0x0405) = 0;
    set(5, 0x80);
}

static unsigned char is_right_down(void) {
    BYTE(0x1000) = 1;
    BYTE(0x1000) = 3;
    BYTE(0x1000) = 1;
    return !(BYTE(0x1000) & 1 << 1);
}
