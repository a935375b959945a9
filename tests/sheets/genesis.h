#define SET(index, value) WORD(0xC00004) = 0x8000 + (index) * 256 + (value)
#define POINT(command) *(volatile unsigned long *)0xC00004 = (command)

static void start(void) {
    SET(0, 0x04);
    SET(1, 0x04);
    SET(2, 0xC000 / 0x400);
    SET(4, 0xE000 / 0x2000);
    SET(5, 0xF000 / 0x200);
    SET(12, 0x81);
    SET(13, 0xFC00 / 0x400);
    SET(15, 2);
    POINT(0x40000000);
    REPEAT(8) WORD(0xC00000) = 0x1111, WORD(0xC00000) = 0;
    POINT(0xC0000000);
    WORD(0xC00000) = 0;
    WORD(0xC00000) = 0x000E;
    SET(1, 0x44);
    BYTE(0xA10009) = 0x40;
    BYTE(0xA10003) = 0x40;
}

static unsigned char is_right_down(void) {
    return !(BYTE(0xA10003) & 1 << 3);
}
