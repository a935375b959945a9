/* The Genesis's registers. This is not SGDK, though its header has the same name, nor GBDK: there is no
   library behind it but the two things at its end, from crt0.s. */
#ifndef GENESIS_H
#define GENESIS_H

#include <stdint.h>

#define REG8(address)  (*(volatile uint8_t *)(address))
#define REG16(address) (*(volatile uint16_t *)(address))
#define REG32(address) (*(volatile uint32_t *)(address))

/* Picture. Write a command to VDP_COMMAND, then words to VDP_DATA. */
#define VDP_DATA     REG16(0xC00000)
#define VDP_DATA_32  REG32(0xC00000) /* two words at once */
#define VDP_CONTROL  REG16(0xC00004) /* takes VDP_SET, and gives the STATUS_ bits */
#define VDP_COMMAND  REG32(0xC00004)
#define VDP_COUNTERS REG16(0xC00008)

#define VDP_ADDRESS(address)   (((uint32_t)(address) & 0x3FFF) << 16 | (uint32_t)(address) >> 14)
#define VRAM_WRITE(address)    (0x40000000 | VDP_ADDRESS(address))
#define CRAM_WRITE(address)    (0xC0000000 | VDP_ADDRESS(address)) /* 4 palettes of 16 words */
#define VSRAM_WRITE(address)   (0x40000010 | VDP_ADDRESS(address)) /* the planes' vertical scroll */
#define VDP_SET(number, value) (0x8000 | (number) << 8 | (value))

#define VDP_MODE_1       0
#define VDP_MODE_2       1
#define VDP_PLANE_A      2  /* address >> 10 */
#define VDP_WINDOW       3  /* address >> 10 */
#define VDP_PLANE_B      4  /* address >> 13 */
#define VDP_SPRITES      5  /* address >> 9 */
#define VDP_BACKDROP     7  /* a colour, 0 to 63 */
#define VDP_LINE_COUNTER 10
#define VDP_MODE_3       11 /* 0 scrolls each plane as a whole */
#define VDP_MODE_4       12
#define VDP_SCROLL_TABLE 13 /* address >> 10 */
#define VDP_STEP         15 /* added to the address after each word */
#define VDP_PLANE_SIZE   16
#define VDP_WINDOW_X     17
#define VDP_WINDOW_Y     18
#define VDP_DMA_LENGTH   19 /* and 20, in words */
#define VDP_DMA_SOURCE   21 /* to 23 */

#define MODE_1_BASE       0x04
#define MODE_1_LINE_IRQ   0x10
#define MODE_2_BASE       0x04
#define MODE_2_DMA        0x10
#define MODE_2_VBLANK_IRQ 0x20
#define MODE_2_SCREEN_ON  0x40
#define MODE_4_320_WIDE   0x81
#define PLANES_64X32      0x01

#define STATUS_DMA    0x02
#define STATUS_VBLANK 0x08

#define RGB(r, g, b) ((r) << 1 | (g) << 5 | (b) << 9) /* each 0 to 7 */

/* A plane's entry or a sprite's `tile` is a tile's number and these. */
#define TILE_FLIP_X          0x0800
#define TILE_FLIP_Y          0x1000
#define TILE_PALETTE(number) ((number) << 13)
#define TILE_IN_FRONT        0x8000

typedef struct {
    uint16_t y;    /* its top + 128 */
    uint8_t size;  /* SPRITE_SIZE. Its tiles go down each column in turn */
    uint8_t next;  /* the sprite to draw after it; 0 ends the list */
    uint16_t tile;
    uint16_t x;    /* its left + 128 */
} Sprite;

#define SPRITE_SIZE(columns, rows) (((columns) - 1) << 2 | ((rows) - 1))

/* Pads. 0 is down. With JOY_TH set, from bit 0: Up, Down, Left, Right, B, C. Without it, bits 4 and 5 are A, Start. */
#define VERSION      REG8(0xA10001) /* bit 6 is set on a PAL console */
#define JOY1_DATA    REG8(0xA10003)
#define JOY2_DATA    REG8(0xA10005)
#define JOY1_CONTROL REG8(0xA10009) /* which pins are outputs: JOY_TH */
#define JOY2_CONTROL REG8(0xA1000B)
#define JOY_TH       0x40

/* The PSG has three tones and noise. A tone's period is 111861 / hertz, up to 1023. */
#define PSG REG8(0xC00011)
#define PSG_LATCH(channel) (0x80 | (channel) << 5) /* with the period's low 4 bits; then write the other 6 */
#define PSG_VOLUME         0x10                    /* with PSG_LATCH, and 0 (loud) to 15 (silent) */

/* The FM chip and the Z80's RAM can be reached only with the Z80's bus requested and its reset released. */
#define Z80_RAM      ((volatile uint8_t *)0xA00000)
#define YM_ADDRESS_1 REG8(0xA04000)
#define YM_DATA_1    REG8(0xA04001)
#define YM_ADDRESS_2 REG8(0xA04002)
#define YM_DATA_2    REG8(0xA04003)
#define Z80_BUS      REG16(0xA11100) /* 0x100 requests it; that bit then reads 0 once it is granted */
#define Z80_RESET    REG16(0xA11200) /* 0x100 releases it */

extern volatile uint8_t crt0_vblanks;

/* Debug messages go to this register, which a real VDP lacks, a character at a time and then 0. */
#define VDP_KDEBUG 30

/* Sleeps until the next vertical blank. It needs MODE_2_VBLANK_IRQ. */
void crt0_wait_vblank(void);

#endif
