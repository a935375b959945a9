#define ZONES 0x2200
#define LIST 0x2300
#define PIXELS 0x2400

/* A zone one line high needs one page of graphics. Empty zones of 16 make up the 243 lines. */
static void start(void) {
    REPEAT(30) BYTE(PIXELS + at) = 0x50;
    BYTE(LIST) = PIXELS & 0xFF;
    BYTE(LIST + 1) = -30 & 0x1F;
    BYTE(LIST + 2) = PIXELS >> 8;
    BYTE(LIST + 3) = 0;
    BYTE(LIST + 5) = 0;
    REPEAT(32) {
        BYTE(ZONES + 3 * at) = at & 1 ? 15 : 0;
        BYTE(ZONES + 3 * at + 1) = LIST >> 8;
        BYTE(ZONES + 3 * at + 2) = at & 1 ? 4 : 0;
    }
    BYTE(0x20) = 0;
    BYTE(0x21) = 0x46;
    BYTE(0x2C) = ZONES >> 8;
    BYTE(0x30) = ZONES & 0xFF;
    BYTE(0x3C) = 0x40;
}

static unsigned char is_right_down(void) {
    return !(BYTE(0x0280) & 0x80);
}
