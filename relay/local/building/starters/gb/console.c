/* console.h on the Game Boy and the Color. The sprites' tiles are at 0x8000, and the background's at 0x9000. */
#include "console.h"
#include "gb.h"
#include "planes.h"

static const uint16_t meadow_colors[] = {RGB(19, 28, 10), RGB(31, 31, 28), RGB(7, 20, 6), RGB(1, 7, 5)};
static const uint16_t sprite_colors[] = {
    0, RGB(31, 31, 31), RGB(31, 17, 4), RGB(8, 3, 2),  /* the hero */
    0, RGB(31, 31, 31), RGB(8, 22, 31), RGB(2, 5, 17), /* the gem */
};

static uint8_t picture_flags[MAX_PICTURES];

/* `port` is BCPD or OCPD. */
static void write_colors(volatile uint8_t *port, const uint16_t *colors, uint8_t count) {
    for (; count > 0; --count, ++colors) {
        *port = *colors;
        *port = *colors >> 8;
    }
}

/* Each row of a tile is two planes. */
static void write_rows(volatile uint8_t *to, const char *art, uint8_t width, uint8_t rows) {
    for (; rows > 0; --rows, art += width) {
        split_planes(art);
        *to++ = low_plane;
        *to++ = high_plane;
    }
}

void console_init(void) {
    BGP = SHADES(1, 0, 2, 3);
    OBP0 = SHADES(0, 1, 0, 3); /* a white hero stands out from the grass */
    OBP1 = SHADES(0, 0, 1, 3);
    BCPS = CPS_ADVANCE;
    write_colors(&BCPD, meadow_colors, sizeof meadow_colors / 2);
    OCPS = CPS_ADVANCE;
    write_colors(&OCPD, sprite_colors, sizeof sprite_colors / 2);
    SCX = 0;
    SCY = 0;

    NR52 = NR52_ON;
    NR50 = 0x77;
    NR51 = 0xFF;
}

/* Tiles 128 to 255 lie below 0x9000. */
void load_tile(uint8_t tile, const char *art, uint8_t width) {
    write_rows(TILES_9000 + 16 * (int8_t)tile, art, width, 8);
}

void load_sprite(uint8_t picture, const char *art, uint8_t palette) {
    picture_flags[picture] = palette ? SPRITE_OBP1 | 1 : 0;
    write_rows(TILES_8000 + 64 * picture, art, 16, 16);
    write_rows(TILES_8000 + 64 * picture + 32, art + 8, 16, 16);
}

void screen_on(void) {
    LCDC = LCDC_ON | LCDC_BG | LCDC_SPRITES | LCDC_SPRITES_8X16;
}

void set_tile(uint8_t column, uint8_t row, uint8_t tile) {
    volatile uint8_t *entry = MAP_9800 + 32 * row + column;
    while (STAT & STAT_BUSY) {}
    *entry = tile;
}

/* Two of the hardware's 8 by 16 sprites, side by side. */
void set_sprite(uint8_t slot, int16_t x, int16_t y, uint8_t picture) {
    Sprite *half = &crt0_oam[2 * slot];
    half[0].y = half[1].y = y + 16;
    half[0].flags = half[1].flags = picture_flags[picture];
    half[0].x = x + 8;
    half[1].x = x + 16;
    half[0].tile = 4 * picture;
    half[1].tile = 4 * picture + 2;
}

void hide_sprite(uint8_t slot) {
    crt0_oam[2 * slot].y = 0;
    crt0_oam[2 * slot + 1].y = 0;
}

void next_frame(void) {
    crt0_wait_vblank();
    crt0_copy_oam();
}

/* The lines take a few cycles to settle. */
static uint8_t read_keys(uint8_t half) {
    uint8_t keys = 0;
    P1 = half;
    for (uint8_t i = 0; i < 4; ++i) keys = P1;
    P1 = P1_NEITHER;
    return ~keys & 0x0F;
}

uint8_t read_pad(void) {
    static const uint8_t buttons[8] = {PAD_RIGHT, PAD_LEFT, PAD_UP, PAD_DOWN, PAD_A, PAD_B, 0, PAD_START};
    uint8_t keys = read_keys(P1_DPAD) | read_keys(P1_BUTTONS) << 4;
    uint8_t pad = 0;
    for (uint8_t i = 0; i < 8; ++i, keys >>= 1)
        if (keys & 1) pad |= buttons[i];
    return pad;
}

void play_note(uint16_t hertz) {
    uint16_t period = 2048 - (131072UL + hertz / 2) / hertz;
    NR21 = 0x80; /* half duty */
    NR22 = 0xC2; /* from volume 12, fading in a third of a second */
    NR23 = period;
    NR24 = NR_TRIGGER | period >> 8;
}

#if DEBUG_MESSAGES
const char debug_format[] = "%s";

/* An emulator takes `ld d, d` and these two words for a printf, with its format at HL and its arguments at DE. */
void debug_print(const char *text) __naked {
    (void)text; /* which is in DE */
    __asm
        push de
        ld   hl, #0
        add  hl, sp
        ld   d, h
        ld   e, l
        ld   hl, #_debug_format
        ld   d, d
        jr   1$
        .dw  0x6464, 0x0200
    1$: pop  de
        ret
    __endasm;
}
#endif
