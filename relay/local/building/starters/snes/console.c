/* console.h on the SNES, in mode 1. The background is BG1, with tiles of 16 colours. */
#include "console.h"
#include "planes.h"
#include "snes.h"

/* Video memory, in words. A tile has 16. */
#define BG_TILES     0x0000
#define BG_MAP       0x4000
#define SPRITE_TILES 0x6000

/* The sprites' tiles are a sheet 16 wide, which holds 8 pictures in each two rows. */
#define FIRST_TILE(picture) (((picture) & 7) << 1 | ((picture) & 8) << 2)

#define HIDDEN_Y   224
#define ALL_LARGE  0xAA
#define QUEUE_SIZE 64 /* tiles that wait for the vertical blank */

static const uint16_t meadow_colors[] = {RGB(18, 27, 10), RGB(31, 31, 28), RGB(7, 19, 6), RGB(1, 8, 5)};
static const uint16_t sprite_colors[2][16] = {
    {0, RGB(31, 31, 31), RGB(31, 18, 5), RGB(8, 3, 2)},  /* the hero */
    {0, RGB(31, 31, 31), RGB(8, 22, 31), RGB(2, 5, 17)}, /* the gem */
};

static const uint8_t dsp_setup[][2] = {
    {DSP_KOFF, 0},        {DSP_PMON, 0},        {DSP_NON, 0},        {DSP_EON, 0},
    {DSP_EVOLL, 0},       {DSP_EVOLR, 0},       {DSP_MVOLL, 0x7F},   {DSP_MVOLR, 0x7F},
    {DSP_VOLL(0), 0x40},  {DSP_VOLR(0), 0x40},  {DSP_SRCN(0), 0},    {DSP_DIR, SAMPLE_DIRECTORY},
    {DSP_ADSR1(0), 0x8F}, {DSP_ADSR2(0), 0xF4}, /* at once to full volume, then fading */
    {DSP_FLG, FLG_NO_ECHO},
};

static struct {
    Sprite sprites[128];
    uint8_t high_bits[32];
} oam;

static uint8_t picture_palettes[MAX_PICTURES];
static uint8_t is_screen_on;
static uint8_t queue_low[QUEUE_SIZE], queue_high[QUEUE_SIZE], queue_tile[QUEUE_SIZE];
static uint8_t queued;

static void dma(uint8_t port, const void *from, uint16_t size) {
    DMAP(0) = 0;
    BBAD(0) = port;
    A1TL(0) = (uint16_t)from;
    A1TH(0) = (uint16_t)from >> 8;
    A1B(0) = 0;
    DASL(0) = size;
    DASH(0) = size >> 8;
    MDMAEN = 1;
}

/* A tile is eight rows of planes 0 and 1, then eight of planes 2 and 3, which stay clear. */
static void write_tile(uint16_t address, const char *art, uint8_t width) {
    static uint8_t y;
    VMADDL = address;
    VMADDH = address >> 8;
    for (y = 0; y < 8; ++y, art += width) {
        split_planes(art);
        VMDATAL = low_plane;
        VMDATAH = high_plane;
    }
}

static void write_queue(void) {
    static uint8_t i;
    for (i = 0; i < queued; ++i) {
        VMADDL = queue_low[i];
        VMADDH = queue_high[i];
        VMDATAL = queue_tile[i];
        VMDATAH = 0;
    }
    queued = 0;
}

void console_init(void) {
    uint8_t i;
    BGMODE = 1;
    BGSC(1) = BG_MAP >> 8;
    BG12NBA = BG_TILES >> 12;
    BGVOFS(1) = 0xFF; /* -1, as the screen starts at line 1 */
    BGVOFS(1) = 0xFF;
    OBSEL = SPRITE_TILES >> 13;
    TM = LAYER_BG(1) | LAYER_SPRITES;

    CGADD = 0;
    dma(TO_CGDATA, meadow_colors, sizeof meadow_colors);
    CGADD = 128;
    dma(TO_CGDATA, sprite_colors, sizeof sprite_colors);
    for (i = 0; i < 128; ++i) hide_sprite(i);
    for (i = 0; i < sizeof oam.high_bits; ++i) oam.high_bits[i] = ALL_LARGE;

    spc_start();
    for (i = 0; i < sizeof dsp_setup / 2; ++i) dsp_write(dsp_setup[i][0], dsp_setup[i][1]);
}

void load_tile(uint8_t tile, const char *art, uint8_t width) {
    write_tile(BG_TILES + 16 * tile, art, width);
}

void load_sprite(uint8_t picture, const char *art, uint8_t palette) {
    uint16_t address = SPRITE_TILES + 16 * FIRST_TILE(picture);
    picture_palettes[picture] = palette;
    write_tile(address, art, 16);
    write_tile(address + 16, art + 8, 16);
    write_tile(address + 16 * 16, art + 8 * 16, 16);
    write_tile(address + 16 * 17, art + 8 * 16 + 8, 16);
}

void screen_on(void) {
    NMITIMEN = ENABLE_NMI | ENABLE_PADS;
    next_frame();
    INIDISP = 15;
    is_screen_on = 1;
}

void set_tile(uint8_t column, uint8_t row, uint8_t tile) {
    uint16_t address = BG_MAP + 32 * row + column;
    if (queued == QUEUE_SIZE) next_frame();
    queue_low[queued] = address;
    queue_high[queued] = address >> 8;
    queue_tile[queued] = tile;
    ++queued;
    if (!is_screen_on) write_queue();
}

void set_sprite(uint8_t slot, int16_t x, int16_t y, uint8_t picture) {
    Sprite *sprite = &oam.sprites[slot];
    uint8_t x_bit_8 = 1 << 2 * (slot & 3);
    sprite->x = x;
    sprite->y = y;
    sprite->tile = FIRST_TILE(picture);
    sprite->flags = SPRITE_PRIORITY(3) | SPRITE_PALETTE(picture_palettes[picture]);
    if (x & 0x100) oam.high_bits[slot / 4] |= x_bit_8;
    else oam.high_bits[slot / 4] &= ~x_bit_8;
}

void hide_sprite(uint8_t slot) {
    oam.sprites[slot].y = HIDDEN_Y;
}

void next_frame(void) {
    crt0_wait_vblank();
    OAMADDL = 0;
    OAMADDH = 0;
    dma(TO_OAMDATA, &oam, sizeof oam);
    write_queue();
}

/* The console reads the pads by itself, early in the vertical blank. */
uint8_t read_pad(void) {
    static const uint8_t buttons[8] = {PAD_RIGHT, PAD_LEFT, PAD_DOWN, PAD_UP, PAD_START, 0, 0, PAD_B};
    uint8_t i, keys, pad;
    while (HVBJOY & PADS_BUSY) {}
    pad = JOY1L & 0x80 ? PAD_A : 0;
    for (i = 0, keys = JOY1H; i < 8; ++i, keys >>= 1)
        if (keys & 1) pad |= buttons[i];
    return pad;
}

void play_note(uint16_t hertz) {
    uint16_t pitch = 2 * hertz + hertz / 21; /* hertz * 0x1000 / 2000 */
    dsp_write(DSP_PITCHL(0), pitch);
    dsp_write(DSP_PITCHH(0), pitch >> 8);
    dsp_write(DSP_KON, 1);
}

#if DEBUG_MESSAGES
void debug_print(const char *text) {
    while (*text) DEBUG_PORT = *text++;
    DEBUG_PORT = '\n';
}
#endif
