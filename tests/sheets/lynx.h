#define SCREEN 0xC000

static void start(void) {
    REPEAT(8160) BYTE(SCREEN + at) = at & 2 ? 0x11 : 0;
    REPEAT(2) BYTE(0xFDA0 + at) = 0, BYTE(0xFDB0 + at) = at ? 0x0F : 0;
    WORD(0xFD94) = SCREEN;
    BYTE(0xFD92) = 0x0D;
}

static unsigned char is_right_down(void) {
    return BYTE(0xFCB0) >> 4 & 1;
}
