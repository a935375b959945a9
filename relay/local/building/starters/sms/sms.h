/* The Master System's and the Game Gear's ports. This is not devkitSMS (there is no SMSlib.h), GBDK or
   SGDK: there is no library behind it but the three things at its end, from crt0.s. */
#ifndef SMS_H
#define SMS_H

#include <stdint.h>

__sfr __at(0x7E) V_COUNTER;
__sfr __at(0x7F) PSG;
__sfr __at(0xBE) VDP_DATA;    /* while the screen is drawn, leave 26 cycles between writes */
__sfr __at(0xBF) VDP_CONTROL; /* a command's low byte, then its high one, with interrupts off */
__sfr __at(0xDC) JOY1;        /* 0 is down. From bit 0: Up, Down, Left, Right, 1, 2, then pad 2's Up, Down */
__sfr __at(0xDD) JOY2;        /* pad 2's Left, Right, 1, 2, then Reset */
__sfr __at(0xFD) SDSC_DATA;   /* debug messages, a character at a time. A console ignores them */

/* The Game Gear only. */
__sfr __at(0x00) GG_START; /* bit 7 is 0 while Start is down */
__sfr __at(0x06) GG_STEREO;

/* Which 16 KB of the ROM is at 0x4000 and at 0x8000. */
#define MAPPER_SLOT_1 (*(volatile uint8_t *)0xFFFE)
#define MAPPER_SLOT_2 (*(volatile uint8_t *)0xFFFF)

/* The VDP's commands. */
#define VRAM_READ(address)      (address)
#define VRAM_WRITE(address)     (0x4000 | (address))
#define VDP_SET(number, value)  (0x8000 | (number) << 8 | (value))
#define CRAM_WRITE(address)     (0xC000 | (address)) /* 16 colours for the background, then the sprites' 16 */

/* Its registers. */
#define VDP_MODE_1       0
#define VDP_MODE_2       1
#define VDP_BORDER       7
#define VDP_SCROLL_X     8
#define VDP_SCROLL_Y     9
#define VDP_LINE_COUNTER 10

#define MODE_1_BASE         0x06
#define MODE_1_LINE_IRQ     0x10
#define MODE_1_HIDE_LEFT    0x20
#define MODE_1_LOCK_TOP     0x40
#define MODE_2_BASE         0x80
#define MODE_2_SPRITES_8X16 0x02
#define MODE_2_VBLANK_IRQ   0x20
#define MODE_2_SCREEN_ON    0x40

/* Video memory, as crt0.s lays it out. A tile has 32 bytes: eight rows of four planes. */
#define BG_TILES     0x0000
#define SPRITE_TILES 0x2000
#define NAME_TABLE   0x3800 /* 32 by 28 entries: a tile, then TILE_ bits */
#define SPRITE_YS    0x3F00 /* each one less than its top line; 0xD0 ends the list */
#define SPRITE_XS    0x3F80 /* an x and a tile for each */

#define TILE_FLIP_X         0x02
#define TILE_FLIP_Y         0x04
#define TILE_SPRITE_PALETTE 0x08
#define TILE_IN_FRONT       0x10

/* Channels 0 to 2 are tones, and 3 is noise. A period is 111861 / hertz, and has 10 bits. */
#define PSG_PERIOD_LOW(channel, period) (0x80 | (channel) << 5 | ((period) & 15))
#define PSG_PERIOD_HIGH(period)         ((period) >> 4)
#define PSG_QUIETNESS(channel, level)   (0x90 | (channel) << 5 | (level))
#define PSG_SILENT                      15

/* RGB takes 0 to 15 for each. The Master System keeps two bits of them, and the Game Gear's screen is
   the middle of the VDP's. */
#ifdef GAME_GEAR
typedef uint16_t Color;
#define RGB(r, g, b) ((r) | (g) << 4 | (b) << 8)
#define SCREEN_LEFT  48
#define SCREEN_TOP   24
#else
typedef uint8_t Color;
#define RGB(r, g, b) ((r) >> 2 | (g) >> 2 << 2 | (b) >> 2 << 4)
#define SCREEN_LEFT  0
#define SCREEN_TOP   0
#endif

extern volatile uint8_t crt0_vblanks;

/* Set by the Master System's Pause button. Clear it yourself. */
extern volatile uint8_t crt0_pause_pressed;

/* Sleeps until the next vertical blank. It needs MODE_2_VBLANK_IRQ. */
void crt0_wait_vblank(void);

#endif
