typedef struct { unsigned short rows[64]; } Tiles;
static Tiles tiles;

static void start(void) {
    /* With a size known only as it runs, this is the runtime's memcpy, which must not write bytes. */
    volatile unsigned size = sizeof tiles;
    REPEAT(8) tiles.rows[2 * at] = 0x0011;
    __builtin_memcpy((void *)0x06000000, &tiles, size);
    WORD(0x05000002) = 0x001F;
    WORD(0x04000008) = 8 << 8;
    WORD(0x04000000) = 1 << 8;
}

static unsigned char is_right_down(void) {
    return !(WORD(0x04000130) & 1 << 4);
}
