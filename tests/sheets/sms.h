__sfr __at 0xBE data;
__sfr __at 0xBF control;
__sfr __at 0xDC pad;

static void send(unsigned word) {
    control = word;
    control = word >> 8;
}

static void start(void) {
    send(0x8004);
    send(0x82FF);
    send(0x85FF);
    send(0x4000);
    REPEAT(32) data = at % 4 ? 0 : 0xF0;
    send(0x4000 + 0x3800);
    REPEAT(32 * 28 * 2) data = 0;
    send(0x4000 + 0x3F00);
    data = 0xD0;
    send(0xC000);
    /* The header's region tells a Game Gear, whose colours are words. */
    if (BYTE(0x7FFF) >> 4 > 4) REPEAT(4) data = at == 2 ? 0x0F : 0;
    else REPEAT(2) data = at ? 0x03 : 0;
    send(0x8140);
}

static unsigned char is_right_down(void) {
    return !(pad & 1 << 3);
}
