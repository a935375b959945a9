/* console.h on the Master System and the Game Gear. */
#include "console.h"
#include "planes.h"
#include "sms.h"

#define MODE_2   (MODE_2_BASE | MODE_2_SPRITES_8X16 | MODE_2_VBLANK_IRQ)
#define HALVES   (2 * MAX_SPRITES)
#define HIDDEN_Y 0xE0
#define LAST_Y   0xD0

/* All sprites share 16 colours, so the second palette of console.h is their colours 4 to 7. */
static const Color colors[32] = {
    RGB(9, 14, 5), RGB(15, 15, 14), RGB(3, 10, 3), RGB(0, 4, 2), /* the meadow */
    [16] = 0,      RGB(15, 15, 15), RGB(15, 9, 2), RGB(4, 1, 1), /* the border, and the hero */
    0,             RGB(15, 15, 15), RGB(4, 11, 15), RGB(1, 2, 9), /* the gem */
};

static uint8_t sprite_ys[HALVES];
static uint8_t sprite_xs[HALVES][2];
static uint8_t quietness = PSG_SILENT;

/* An interrupt between the two bytes would make the VDP forget the first. */
static void vdp_command(uint16_t command) {
    __asm__("di");
    VDP_CONTROL = command;
    VDP_CONTROL = command >> 8;
    __asm__("ei");
}

/* Slow enough for any time. */
static void vdp_write(const void *from, uint8_t size) {
    const uint8_t *bytes = from;
    for (; size > 0; --size) VDP_DATA = *bytes++;
}

static void write_rows(const char *art, uint8_t width, uint8_t rows, uint8_t palette) {
    for (; rows > 0; --rows, art += width) {
        split_planes(art);
        VDP_DATA = low_plane;
        VDP_DATA = high_plane;
        VDP_DATA = palette ? low_plane | high_plane : 0;
        VDP_DATA = 0;
    }
}

void console_init(void) {
    vdp_command(CRAM_WRITE(0));
    vdp_write(colors, sizeof colors);
    for (uint8_t slot = 0; slot < MAX_SPRITES; ++slot) hide_sprite(slot);
    vdp_command(VRAM_WRITE(SPRITE_YS + HALVES));
    VDP_DATA = LAST_Y;
}

void load_tile(uint8_t tile, const char *art, uint8_t width) {
    vdp_command(VRAM_WRITE(BG_TILES + 32 * tile));
    write_rows(art, width, 8, 0);
}

void load_sprite(uint8_t picture, const char *art, uint8_t palette) {
    vdp_command(VRAM_WRITE(SPRITE_TILES + 128 * picture));
    write_rows(art, 16, 16, palette);
    write_rows(art + 8, 16, 16, palette);
}

void screen_on(void) {
    vdp_command(VDP_SET(VDP_MODE_2, MODE_2));
    next_frame();
    vdp_command(VDP_SET(VDP_MODE_2, MODE_2 | MODE_2_SCREEN_ON));
}

void set_tile(uint8_t column, uint8_t row, uint8_t tile) {
    uint8_t entry[2] = {tile, 0};
    vdp_command(VRAM_WRITE(NAME_TABLE + 64 * (row + SCREEN_TOP / 8) + 2 * (column + SCREEN_LEFT / 8)));
    vdp_write(entry, sizeof entry);
}

/* Two of the hardware's 8 by 16 sprites, side by side. */
void set_sprite(uint8_t slot, int16_t x, int16_t y, uint8_t picture) {
    uint8_t top = y + SCREEN_TOP - 1;
    for (uint8_t side = 0; side < 2; ++side) {
        uint8_t half = 2 * slot + side;
        sprite_ys[half] = top == LAST_Y ? HIDDEN_Y : top;
        sprite_xs[half][0] = x + SCREEN_LEFT + 8 * side;
        sprite_xs[half][1] = 4 * picture + 2 * side;
    }
}

void hide_sprite(uint8_t slot) {
    sprite_ys[2 * slot] = HIDDEN_Y;
    sprite_ys[2 * slot + 1] = HIDDEN_Y;
}

void next_frame(void) {
    crt0_wait_vblank();
    vdp_command(VRAM_WRITE(SPRITE_YS));
    vdp_write(sprite_ys, sizeof sprite_ys);
    vdp_command(VRAM_WRITE(SPRITE_XS));
    vdp_write(sprite_xs, sizeof sprite_xs);
    /* The PSG has no envelopes. */
    if (quietness < PSG_SILENT && crt0_vblanks & 1) PSG = PSG_QUIETNESS(0, ++quietness);
}

/* JOY1's bits are in the order of the PAD_ bits. On the Master System, Pause is Start for one frame. */
uint8_t read_pad(void) {
    uint8_t pad = ~JOY1 & 0x3F;
#ifdef GAME_GEAR
    if (!(GG_START & 0x80)) pad |= PAD_START;
#else
    if (crt0_pause_pressed) {
        crt0_pause_pressed = 0;
        pad |= PAD_START;
    }
#endif
    return pad;
}

void play_note(uint16_t hertz) {
    uint16_t period = (111861UL + hertz / 2) / hertz;
    quietness = 1;
    PSG = PSG_PERIOD_LOW(0, period);
    PSG = PSG_PERIOD_HIGH(period);
    PSG = PSG_QUIETNESS(0, quietness);
}

#if DEBUG_MESSAGES
void debug_print(const char *text) {
    for (; *text; ++text) {
        if (*text == '%') SDSC_DATA = '%'; /* one alone would start a format */
        SDSC_DATA = *text;
    }
    SDSC_DATA = '\n';
}
#endif
