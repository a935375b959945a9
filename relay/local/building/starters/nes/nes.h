/* The NES's registers, by their usual names. This is not neslib or cc65's own <nes.h>, nor a kit
   like GBDK or SGDK: there is no library behind it but the three things at its end, from crt0.s.

   cc65 ignores `volatile`, and may drop a read whose value is not used. */
#ifndef NES_H
#define NES_H

#include <stdint.h>

#define REG8(address) (*(volatile uint8_t *)(address))

/* Picture. Use PPUADDR and PPUDATA only with rendering off or in the vertical blank, and set the
   scroll again afterwards. */
#define PPUCTRL   REG8(0x2000)
#define PPUMASK   REG8(0x2001)
#define PPUSTATUS REG8(0x2002)
#define OAMADDR   REG8(0x2003)
#define OAMDATA   REG8(0x2004)
#define PPUSCROLL REG8(0x2005) /* x, then y */
#define PPUADDR   REG8(0x2006) /* high byte, then low */
#define PPUDATA   REG8(0x2007)
#define OAMDMA    REG8(0x4014) /* copies this page of memory to the sprite table */

#define CTRL_STEP_32      0x04
#define CTRL_SPRITES_1000 0x08
#define CTRL_BG_1000      0x10
#define CTRL_SPRITES_8X16 0x20 /* bit 0 of a sprite's tile then picks its pattern table */
#define CTRL_NMI          0x80

#define MASK_BG_LEFT      0x02 /* shows the leftmost 8 pixels */
#define MASK_SPRITES_LEFT 0x04
#define MASK_BG           0x08
#define MASK_SPRITES      0x10

#define STATUS_SPRITE_0 0x40
#define STATUS_VBLANK   0x80

/* The PPU's own addresses. */
#define PATTERNS_0   0x0000
#define PATTERNS_1   0x1000
#define NAMETABLE_0  0x2000
#define ATTRIBUTES_0 0x23C0
#define NAMETABLE_1  0x2400
#define ATTRIBUTES_1 0x27C0
#define PALETTES     0x3F00

/* Sound. */
#define SQ1_VOL    REG8(0x4000) /* duty (2 bits), loop, constant, volume or fade time (4 bits) */
#define SQ1_SWEEP  REG8(0x4001)
#define SQ1_LO     REG8(0x4002) /* period: 111861 / hertz - 1 */
#define SQ1_HI     REG8(0x4003) /* length (5 bits), period (3 bits); starts the note */
#define SQ2_VOL    REG8(0x4004)
#define SQ2_SWEEP  REG8(0x4005)
#define SQ2_LO     REG8(0x4006)
#define SQ2_HI     REG8(0x4007)
#define TRI_LINEAR REG8(0x4008)
#define TRI_LO     REG8(0x400A)
#define TRI_HI     REG8(0x400B)
#define NOISE_VOL  REG8(0x400C)
#define NOISE_LO   REG8(0x400E)
#define NOISE_HI   REG8(0x400F)
#define DMC_FREQ   REG8(0x4010)
#define DMC_RAW    REG8(0x4011)
#define DMC_START  REG8(0x4012)
#define DMC_LEN    REG8(0x4013)
#define SND_CHN    REG8(0x4015) /* a bit turns on each channel */

/* Pads. Write 1 and 0 to JOY1; then bit 0 of eight reads is A, B, Select, Start, Up, Down, Left, Right. */
#define JOY1 REG8(0x4016)
#define JOY2 REG8(0x4017)

typedef struct {
    uint8_t y; /* one less than its top line; 0xEF or more hides it */
    uint8_t tile;
    uint8_t flags; /* palette 0 to 3, and SPRITE_ bits */
    uint8_t x;
} Sprite;

#define SPRITE_BEHIND 0x20
#define SPRITE_FLIP_X 0x40
#define SPRITE_FLIP_Y 0x80

/* All hidden at first. Show them with OAMDMA = OAM_PAGE in each vertical blank. */
extern Sprite crt0_oam[64];
#define OAM_PAGE 0x02

extern volatile uint8_t crt0_vblanks;

/* Debug messages, a character at a time. A console has nothing here. */
#define DEBUG_PORT REG8(0x4018)

/* Returns at the start of the next vertical blank. It needs CTRL_NMI. */
void crt0_wait_vblank(void);

#endif
