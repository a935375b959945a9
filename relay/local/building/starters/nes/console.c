/* console.h on the NES. The background's tiles are in the first pattern table, and the sprites' in the second. */
#include "console.h"
#include "nes.h"
#include "planes.h"

#define CTRL (CTRL_NMI | CTRL_SPRITES_8X16)
#define MASK (MASK_BG | MASK_BG_LEFT | MASK_SPRITES | MASK_SPRITES_LEFT)

/* As many tiles as fit in one vertical blank, after the sprites. */
#define QUEUE_SIZE 16

static const uint8_t colors[32] = {
    0x29, 0x30, 0x1A, 0x0F, 0x29, 0x30, 0x1A, 0x0F, /* background: the meadow */
    0x29, 0x30, 0x1A, 0x0F, 0x29, 0x30, 0x1A, 0x0F,
    0x29, 0x30, 0x27, 0x0F, 0x29, 0x30, 0x21, 0x02, /* sprites: the hero, the gem */
    0x29, 0x30, 0x27, 0x0F, 0x29, 0x30, 0x21, 0x02,
};

static uint8_t picture_palettes[MAX_PICTURES];
static uint8_t is_screen_on;
static uint8_t queue_high[QUEUE_SIZE], queue_low[QUEUE_SIZE], queue_tile[QUEUE_SIZE];
static uint8_t queued;

static void seek(uint16_t address) {
    PPUADDR = address >> 8;
    PPUADDR = address;
}

/* A tile is eight rows of its pixels' low bits, then eight of their high bits. */
static void write_tile(const char *art, uint8_t width) {
    static uint8_t y, highs[8];
    for (y = 0; y < 8; ++y, art += width) {
        split_planes(art);
        PPUDATA = low_plane;
        highs[y] = high_plane;
    }
    for (y = 0; y < 8; ++y) PPUDATA = highs[y];
}

void console_init(void) {
    SND_CHN = 0x0F;
    SQ1_SWEEP = 0x08; /* off, in the way that lets low notes sound */
}

void load_tile(uint8_t tile, const char *art, uint8_t width) {
    seek(PATTERNS_0 + 16 * tile);
    write_tile(art, width);
}

void load_sprite(uint8_t picture, const char *art, uint8_t palette) {
    picture_palettes[picture] = palette;
    seek(PATTERNS_1 + 64 * picture);
    write_tile(art, 16);
    write_tile(art + 8 * 16, 16);
    write_tile(art + 8, 16);
    write_tile(art + 8 * 16 + 8, 16);
}

void screen_on(void) {
    static uint8_t i;
    PPUCTRL = CTRL;
    /* Colours that are written outside the vertical blank show as a streak. */
    crt0_wait_vblank();
    seek(PALETTES);
    for (i = 0; i < sizeof colors; ++i) PPUDATA = colors[i];
    seek(NAMETABLE_0);
    next_frame();
    PPUMASK = MASK;
    is_screen_on = 1;
}

void set_tile(uint8_t column, uint8_t row, uint8_t tile) {
    uint16_t address = NAMETABLE_0 + 32 * row + column;
    if (!is_screen_on) {
        seek(address);
        PPUDATA = tile;
        return;
    }
    if (queued == QUEUE_SIZE) next_frame();
    queue_high[queued] = address >> 8;
    queue_low[queued] = address;
    queue_tile[queued] = tile;
    ++queued;
}

/* Two of the hardware's 8 by 16 sprites, side by side. */
void set_sprite(uint8_t slot, int16_t x, int16_t y, uint8_t picture) {
    Sprite *half = &crt0_oam[2 * slot];
    half[0].y = half[1].y = y - 1;
    half[0].flags = half[1].flags = picture_palettes[picture];
    half[0].x = x;
    half[1].x = x + 8;
    half[0].tile = 4 * picture + 1;
    half[1].tile = 4 * picture + 3;
}

void hide_sprite(uint8_t slot) {
    crt0_oam[2 * slot].y = 0xFF;
    crt0_oam[2 * slot + 1].y = 0xFF;
}

/* All that follows the wait must end within the vertical blank: 2,273 cycles. */
void next_frame(void) {
    static uint8_t i;
    crt0_wait_vblank();
    OAMADDR = 0;
    OAMDMA = OAM_PAGE;
    for (i = 0; i < queued; ++i) {
        PPUADDR = queue_high[i];
        PPUADDR = queue_low[i];
        PPUDATA = queue_tile[i];
    }
    queued = 0;
    PPUCTRL = CTRL;
    PPUSCROLL = 0;
    PPUSCROLL = 0;
}

uint8_t read_pad(void) {
    static const uint8_t buttons[8] = {PAD_A, PAD_B, 0, PAD_START, PAD_UP, PAD_DOWN, PAD_LEFT, PAD_RIGHT};
    uint8_t i, pad = 0;
    JOY1 = 1;
    JOY1 = 0;
    for (i = 0; i < 8; ++i)
        if (JOY1 & 1) pad |= buttons[i];
    return pad;
}

void play_note(uint16_t hertz) {
    uint16_t period = (111861UL + hertz / 2) / hertz - 1;
    SQ1_VOL = 0x84; /* half duty, fading in a third of a second */
    SQ1_LO = period;
    SQ1_HI = 0x08 | period >> 8; /* the longest length */
}

#if DEBUG_MESSAGES
void debug_print(const char *text) {
    while (*text) DEBUG_PORT = *text++;
    DEBUG_PORT = '\n';
}
#endif
