/* console.h on the Genesis. The background is plane A. */
#include "console.h"
#include "genesis.h"

#define MODE_2 (MODE_2_BASE | MODE_2_VBLANK_IRQ)
#define SILENT 15

/* Video memory. Tile 0 stays blank, as the other planes are full of it. */
#define FIRST_BG_TILE     1
#define FIRST_SPRITE_TILE 512
#define PLANE_A           0xC000
#define WINDOW            0xD000
#define PLANE_B           0xE000
#define SPRITE_TABLE      0xF000
#define SCROLL_TABLE      0xFC00

static const uint16_t vdp_setup[] = {
    VDP_SET(VDP_MODE_1, MODE_1_BASE),
    VDP_SET(VDP_MODE_2, MODE_2),
    VDP_SET(VDP_MODE_3, 0),
    VDP_SET(VDP_MODE_4, MODE_4_320_WIDE),
    VDP_SET(VDP_PLANE_A, PLANE_A >> 10),
    VDP_SET(VDP_PLANE_B, PLANE_B >> 13),
    VDP_SET(VDP_PLANE_SIZE, PLANES_64X32),
    VDP_SET(VDP_WINDOW, WINDOW >> 10),
    VDP_SET(VDP_WINDOW_X, 0),
    VDP_SET(VDP_WINDOW_Y, 0),
    VDP_SET(VDP_SPRITES, SPRITE_TABLE >> 9),
    VDP_SET(VDP_SCROLL_TABLE, SCROLL_TABLE >> 10),
    VDP_SET(VDP_BACKDROP, 0),
    VDP_SET(VDP_STEP, 2),
};

static const uint16_t colors[4][16] = {
    {RGB(4, 6, 2), RGB(7, 7, 6), RGB(1, 4, 1), RGB(0, 2, 1)}, /* the meadow */
    {0, RGB(7, 7, 7), RGB(7, 4, 1), RGB(2, 1, 0)},            /* the hero */
    {0, RGB(7, 7, 7), RGB(2, 5, 7), RGB(0, 1, 4)},            /* the gem */
};

static Sprite sprites[MAX_SPRITES];
static uint8_t picture_palettes[MAX_PICTURES];
static uint8_t quietness = SILENT;

static void vdp_write(uint32_t command, const void *from, uint16_t size) {
    const uint16_t *words = from;
    VDP_COMMAND = command;
    for (; size > 0; size -= 2) VDP_DATA = *words++;
}

/* A row is eight pixels of four bits, with the left one at the top. */
static void write_rows(const char *art, uint8_t width, uint8_t rows) {
    for (; rows > 0; --rows, art += width) {
        uint32_t row = 0;
        for (int x = 0; x < 8; ++x) row = row << 4 | (art[x] == '.' ? 0 : art[x] - '0');
        VDP_DATA_32 = row;
    }
}

void console_init(void) {
    for (unsigned i = 0; i < sizeof vdp_setup / 2; ++i) VDP_CONTROL = vdp_setup[i];
    VDP_COMMAND = VRAM_WRITE(0);
    for (uint16_t i = 0; i < 0x10000 / 4; ++i) VDP_DATA_32 = 0;
    VDP_COMMAND = VSRAM_WRITE(0);
    VDP_DATA_32 = 0;
    vdp_write(CRAM_WRITE(0), colors, sizeof colors);
    for (int slot = 1; slot < MAX_SPRITES; ++slot) sprites[slot - 1].next = slot;

    for (int channel = 0; channel < 4; ++channel) PSG = PSG_LATCH(channel) | PSG_VOLUME | SILENT;
    JOY1_CONTROL = JOY_TH;
    JOY1_DATA = JOY_TH;
}

void load_tile(uint8_t tile, const char *art, uint8_t width) {
    VDP_COMMAND = VRAM_WRITE(32 * (FIRST_BG_TILE + tile));
    write_rows(art, width, 8);
}

void load_sprite(uint8_t picture, const char *art, uint8_t palette) {
    picture_palettes[picture] = 1 + palette;
    VDP_COMMAND = VRAM_WRITE(32 * (FIRST_SPRITE_TILE + 4 * picture));
    write_rows(art, 16, 16);
    write_rows(art + 8, 16, 16);
}

void screen_on(void) {
    next_frame();
    VDP_CONTROL = VDP_SET(VDP_MODE_2, MODE_2 | MODE_2_SCREEN_ON);
}

void set_tile(uint8_t column, uint8_t row, uint8_t tile) {
    VDP_COMMAND = VRAM_WRITE(PLANE_A + 2 * (64 * row + column));
    VDP_DATA = FIRST_BG_TILE + tile;
}

void set_sprite(uint8_t slot, int16_t x, int16_t y, uint8_t picture) {
    Sprite *sprite = &sprites[slot];
    sprite->x = x + 128;
    sprite->y = y + 128;
    sprite->size = SPRITE_SIZE(2, 2);
    sprite->tile = TILE_PALETTE(picture_palettes[picture]) | (FIRST_SPRITE_TILE + 4 * picture);
}

void hide_sprite(uint8_t slot) {
    sprites[slot].y = 0;
}

void next_frame(void) {
    crt0_wait_vblank();
    vdp_write(VRAM_WRITE(SPRITE_TABLE), sprites, sizeof sprites);
    /* The PSG has no envelopes. */
    if (quietness < SILENT && crt0_vblanks & 1) PSG = PSG_LATCH(0) | PSG_VOLUME | ++quietness;
}

static uint8_t read_pins(uint8_t select) {
    JOY1_DATA = select;
    __asm__ volatile("nop; nop"); /* for the pad to answer */
    return ~JOY1_DATA;
}

uint8_t read_pad(void) {
    uint8_t low = read_pins(0), high = read_pins(JOY_TH);
    uint8_t pad = high & (PAD_UP | PAD_DOWN | PAD_LEFT | PAD_RIGHT);
    if (low & 0x10) pad |= PAD_A;
    if (low & 0x20) pad |= PAD_START;
    if (high & 0x10) pad |= PAD_B;
    return pad;
}

void play_note(uint16_t hertz) {
    uint16_t period = (111861 + hertz / 2) / hertz;
    quietness = 0;
    PSG = PSG_LATCH(0) | (period & 15);
    PSG = period >> 4;
    PSG = PSG_LATCH(0) | PSG_VOLUME | quietness;
}

#if DEBUG_MESSAGES
void debug_print(const char *text) {
    while (*text) VDP_CONTROL = VDP_SET(VDP_KDEBUG, (uint8_t)*text++);
    VDP_CONTROL = VDP_SET(VDP_KDEBUG, 0);
}
#endif
