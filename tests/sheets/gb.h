static void start(void) {
    if (BYTE(0xFF40) & 0x80) while (BYTE(0xFF44) < 144) {}
    BYTE(0xFF40) = 0;
    REPEAT(16) BYTE(0x8000 + at) = 0xF0;
    REPEAT(32 * 32) BYTE(0x9800 + at) = 0;
    if (BYTE(0x0143) & 0x80) {
        BYTE(0xFF68) = 0x80;
        REPEAT(8) BYTE(0xFF69) = at == 6 ? 0x1F : 0;
    } else BYTE(0xFF47) = 0xE4;
    BYTE(0xFF40) = 0x91;
}

static unsigned char is_right_down(void) {
    BYTE(0xFF00) = 0x20;
    return !(BYTE(0xFF00) & 1);
}
