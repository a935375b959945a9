/* console.h on the Game Boy Advance, in mode 0. The background is BG0, with tiles of 16 colours. */
#include "console.h"
#include "gba.h"

#define TILE_BLOCK 0
#define MAP_BLOCK  31

static const uint16_t meadow_colors[16] = {RGB(18, 27, 10), RGB(31, 31, 28), RGB(7, 19, 6), RGB(1, 8, 5)};
static const uint16_t sprite_colors[2][16] = {
    {0, RGB(31, 31, 31), RGB(31, 18, 5), RGB(8, 3, 2)},  /* the hero */
    {0, RGB(31, 31, 31), RGB(8, 22, 31), RGB(2, 5, 17)}, /* the gem */
};

static Sprite sprites[MAX_SPRITES];
static uint8_t picture_palettes[MAX_PICTURES];

/* A row is eight pixels of four bits, with the left one at the bottom. */
static void write_tile(volatile uint32_t *to, const char *art, int width) {
    for (int y = 0; y < 8; ++y, art += width) {
        uint32_t row = 0;
        for (int x = 0; x < 8; ++x)
            if (art[x] != '.') row |= (uint32_t)(art[x] - '0') << 4 * x;
        to[y] = row;
    }
}

void console_init(void) {
    REG_DISPCNT = DISP_BLANK;
    REG_BGCNT(0) = BG_CHAR_BLOCK(TILE_BLOCK) | BG_SCREEN_BLOCK(MAP_BLOCK);
    for (int i = 0; i < 16; ++i) {
        BG_PALETTE[i] = meadow_colors[i];
        OBJ_PALETTE[i] = sprite_colors[0][i];
        OBJ_PALETTE[16 + i] = sprite_colors[1][i];
    }
    /* A sprite of all zeros is not hidden: it is at the top left. */
    for (int i = 0; i < 128; ++i) OAM[i].attr0 = ATTR0_HIDDEN;
    for (int slot = 0; slot < MAX_SPRITES; ++slot) hide_sprite(slot);

    REG_SOUNDCNT_X = SOUND_ON;
    REG_SOUNDCNT_L = 0xFF77; /* every channel on both sides, at full volume */
    REG_SOUNDCNT_H = 0x0002;

    REG_DISPSTAT = STAT_VBLANK_IRQ;
    REG_IE = IRQ_VBLANK;
    REG_IME = 1;
}

void load_tile(uint8_t tile, const char *art, uint8_t width) {
    write_tile(CHAR_BLOCK(TILE_BLOCK) + 8 * tile, art, width);
}

void load_sprite(uint8_t picture, const char *art, uint8_t palette) {
    volatile uint32_t *to = OBJ_TILES + 4 * 8 * picture;
    picture_palettes[picture] = palette;
    for (int y = 0; y < 16; y += 8)
        for (int x = 0; x < 16; x += 8, to += 8) write_tile(to, art + 16 * y + x, 16);
}

void screen_on(void) {
    next_frame();
    REG_DISPCNT = DISP_BG(0) | DISP_OBJ | DISP_OBJ_1D;
}

void set_tile(uint8_t column, uint8_t row, uint8_t tile) {
    SCREEN_BLOCK(MAP_BLOCK)[32 * row + column] = tile;
}

void set_sprite(uint8_t slot, int16_t x, int16_t y, uint8_t picture) {
    sprites[slot].attr0 = y & 0xFF;
    sprites[slot].attr1 = ATTR1_16X16 | (x & 0x1FF);
    sprites[slot].attr2 = ATTR2_PALETTE(picture_palettes[picture]) | 4 * picture;
}

void hide_sprite(uint8_t slot) {
    sprites[slot].attr0 = ATTR0_HIDDEN;
}

/* A field at a time: to copy a whole structure GCC may call memcpy, which writes bytes. */
void next_frame(void) {
    crt0_wait_vblank();
    for (int slot = 0; slot < MAX_SPRITES; ++slot) {
        OAM[slot].attr0 = sprites[slot].attr0;
        OAM[slot].attr1 = sprites[slot].attr1;
        OAM[slot].attr2 = sprites[slot].attr2;
    }
}

uint8_t read_pad(void) {
    static const uint8_t buttons[8] = {PAD_A, PAD_B, 0, PAD_START, PAD_RIGHT, PAD_LEFT, PAD_UP, PAD_DOWN};
    unsigned keys = ~REG_KEYINPUT;
    uint8_t pad = 0;
    for (int i = 0; i < 8; ++i)
        if (keys >> i & 1) pad |= buttons[i];
    return pad;
}

void play_note(uint16_t hertz) {
    REG_SOUND2CNT_L = 0xC280; /* from volume 12, fading in a third of a second, at half duty */
    REG_SOUND2CNT_H = SOUND_RESTART | (2048 - (131072 + hertz / 2) / hertz);
}

#if DEBUG_MESSAGES
void debug_print(const char *text) {
    int length = 0;
    REG_DEBUG_ENABLE = DEBUG_ON;
    for (; text[length] && length < DEBUG_LENGTH; ++length) REG_DEBUG_STRING[length] = text[length];
    REG_DEBUG_FLAGS = DEBUG_SEND | DEBUG_INFO;
}
#endif
