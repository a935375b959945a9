static void start(void) {
    __asm__("sei");
    BYTE(0xDC00) = 0xFF;
    BYTE(0xD020) = 0;
    BYTE(0xD021) = 0;
    /* Character $A0 is a solid block. */
    REPEAT(1000) BYTE(0x0400 + at) = at & 1 ? 0xA0 : ' ', BYTE(0xD800 + at) = 2;
}

static unsigned char is_right_down(void) {
    return !(BYTE(0xDC00) & 1 << 3);
}
