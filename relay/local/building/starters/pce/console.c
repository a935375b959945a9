/* console.h on the PC Engine. */
#include "console.h"
#include "pce.h"
#include "planes.h"

/* Video memory, in words. The map is at 0. A tile has 16, and a sprite's picture 64. */
#define MAP_SIZE     0x0400
#define BG_TILES     0x1000
#define PICTURES     0x2000
#define SPRITE_TABLE 0x7F00
#define VRAM_SIZE    0x8000

static const uint16_t vdc_setup[][2] = {
    {VDC_MWR, 0},      {VDC_BXR, 0},      {VDC_BYR, 0},
    {VDC_HSR, 0x0202}, {VDC_HDR, 0x041F},               /* 256 wide */
    {VDC_VPR, 0x0F02}, {VDC_VDW, 239},    {VDC_VCR, 3}, /* 240 high */
    {VDC_DCR, DCR_COPY_SPRITES},
    {VDC_SATB, SPRITE_TABLE},
    {VDC_CR, CR_VBLANK_IRQ},
};

static const uint16_t meadow_colors[] = {RGB(4, 6, 2), RGB(7, 7, 6), RGB(1, 4, 1), RGB(0, 2, 1)};
static const uint16_t sprite_colors[] = {
    0, RGB(7, 7, 7), RGB(7, 4, 1), RGB(2, 1, 0), /* the border, and the hero */
    0, RGB(7, 7, 7), RGB(2, 5, 7), RGB(0, 1, 4), /* the gem */
};

static uint8_t picture_palettes[MAX_PICTURES];
static uint8_t volume;

static void vdc_write(uint16_t word) {
    VDC_LOW = word;
    VDC_HIGH = word >> 8;
}

static void vdc_set(uint8_t number, uint16_t word) {
    VDC_SELECT = number;
    vdc_write(word);
}

/* After it, vdc_write fills video memory. */
static void seek(uint16_t address) {
    vdc_set(VDC_MAWR, address);
    VDC_SELECT = VDC_DATA;
}

static void write_palette(uint8_t palette, const uint16_t *colors) {
    uint8_t i;
    VCE_ADDRESS_LOW = palette << 4;
    VCE_ADDRESS_HIGH = palette >> 4;
    for (i = 0; i < 4; ++i) {
        VCE_DATA_LOW = colors[i];
        VCE_DATA_HIGH = colors[i] >> 8;
    }
}

/* A map entry of 0 would show the map itself as a tile. */
static void clear_vram(void) {
    static uint16_t count;
    seek(0);
    for (count = 0; count < MAP_SIZE; ++count) vdc_write(BG_TILES / 16);
    VDC_LOW = 0;
    for (; count < VRAM_SIZE; ++count) VDC_HIGH = 0;
}

void console_init(void) {
    uint8_t i;
    VCE_CONTROL = 0x04; /* 256 pixels a line */
    for (i = 0; i < sizeof vdc_setup / 4; ++i) vdc_set(vdc_setup[i][0], vdc_setup[i][1]);
    clear_vram();
    write_palette(0, meadow_colors);
    write_palette(16, sprite_colors);
    write_palette(17, sprite_colors + 4);

    for (i = 6; i-- > 0;) {
        PSG_CHANNEL = i;
        PSG_CONTROL = 0;
    }
    for (i = 0; i < 32; ++i) PSG_WAVE = i < 16 ? 31 : 0;
    PSG_LFO_CONTROL = 0;
    PSG_BALANCE = 0xFF;
    PSG_MAIN_VOLUME = 0xFF;
}

/* A tile is eight rows of planes 0 and 1, then eight of planes 2 and 3, which stay clear. */
void load_tile(uint8_t tile, const char *art, uint8_t width) {
    uint8_t y;
    seek(BG_TILES + 16 * tile);
    for (y = 0; y < 8; ++y, art += width) {
        split_planes(art);
        VDC_LOW = low_plane;
        VDC_HIGH = high_plane;
    }
}

/* A picture is 16 rows of each plane in turn, with a row's left half in the high byte. */
void load_sprite(uint8_t picture, const char *art, uint8_t palette) {
    uint8_t plane, y;
    picture_palettes[picture] = palette;
    seek(PICTURES + 64 * picture);
    for (plane = 0; plane < 2; ++plane) {
        for (y = 0; y < 16; ++y) {
            split_planes(art + 16 * y + 8);
            VDC_LOW = plane ? high_plane : low_plane;
            split_planes(art + 16 * y);
            VDC_HIGH = plane ? high_plane : low_plane;
        }
    }
}

void screen_on(void) {
    next_frame();
    vdc_set(VDC_CR, CR_VBLANK_IRQ | CR_BG | CR_SPRITES);
}

void set_tile(uint8_t column, uint8_t row, uint8_t tile) {
    seek(32 * row + column);
    vdc_write(BG_TILES / 16 + tile);
}

void set_sprite(uint8_t slot, int16_t x, int16_t y, uint8_t picture) {
    seek(SPRITE_TABLE + 4 * slot);
    vdc_write(y + 64);
    vdc_write(x + 32);
    vdc_write(PICTURES / 32 + 2 * picture);
    vdc_write(SPRITE_IN_FRONT | picture_palettes[picture]);
}

void hide_sprite(uint8_t slot) {
    seek(SPRITE_TABLE + 4 * slot);
    vdc_write(0);
}

/* The VDC takes up the sprites by itself, but the PSG has no envelopes. */
void next_frame(void) {
    crt0_wait_vblank();
    if (volume > 0) PSG_CONTROL = PSG_ON | --volume;
}

static uint8_t read_keys(uint8_t select) {
    JOY = select;
    __asm__("pha"); /* time for the pad to answer */
    __asm__("pla");
    __asm__("nop");
    return ~JOY & 0x0F;
}

uint8_t read_pad(void) {
    static const uint8_t buttons[8] = {PAD_UP, PAD_RIGHT, PAD_DOWN, PAD_LEFT, PAD_A, PAD_B, 0, PAD_START};
    uint8_t i, keys, pad = 0;
    JOY = JOY_SEL;
    JOY = JOY_SEL | JOY_CLR;
    keys = read_keys(JOY_SEL);
    keys |= read_keys(0) << 4;
    for (i = 0; i < 8; ++i, keys >>= 1)
        if (keys & 1) pad |= buttons[i];
    return pad;
}

void play_note(uint16_t hertz) {
    uint16_t period = (111861UL + hertz / 2) / hertz;
    PSG_PERIOD_LOW = period;
    PSG_PERIOD_HIGH = period >> 8;
    volume = 31;
    PSG_CONTROL = PSG_ON | volume;
}

#if DEBUG_MESSAGES
void debug_print(const char *text) {
    while (*text) DEBUG_PORT = *text++;
    DEBUG_PORT = '\n';
}
#endif
