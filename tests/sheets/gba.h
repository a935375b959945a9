#include <string.h>

static unsigned short tiles[16];

static void start(void) {
    REPEAT(8) tiles[2 * at] = 0x0011;
    /* Written in bytes, each would be doubled, and the last of each pair would wipe out the stripes. */
    memcpy((void *)0x06000000, tiles, sizeof tiles);
    WORD(0x05000002) = 0x001F;
    WORD(0x04000008) = 8 << 8;
    WORD(0x04000000) = 1 << 8;
}

static unsigned char is_right_down(void) {
    return !(WORD(0x04000130) & 1 << 4);
}
