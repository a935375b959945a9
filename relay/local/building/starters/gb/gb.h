/* The Game Boy's and the Color's registers, by their names in Pan Docs. This is not GBDK (there is no
   <gb/gb.h>) or SGDK: there is no library behind it but the four things at its end, from crt0.s. */
#ifndef GB_H
#define GB_H

#include <stdint.h>

#define REG8(address) (*(volatile uint8_t *)(address))

/* The pad. Write which half to read, read twice or more, and take the low four bits: 0 is down. */
#define P1         REG8(0xFF00)
#define P1_DPAD    0x20 /* from bit 0: Right, Left, Up, Down */
#define P1_BUTTONS 0x10 /* from bit 0: A, B, Select, Start */
#define P1_NEITHER 0x30

/* The serial port, the timer and interrupts. */
#define SB   REG8(0xFF01)
#define SC   REG8(0xFF02)
#define DIV  REG8(0xFF04)
#define TIMA REG8(0xFF05)
#define TMA  REG8(0xFF06)
#define TAC  REG8(0xFF07)
#define IF   REG8(0xFF0F)
#define IE   REG8(0xFFFF) /* from bit 0: vertical blank, STAT, timer, serial, pad */

/* Sound. NR52 must be on before the others can be written. */
#define NR10 REG8(0xFF10) /* pulse 1: sweep */
#define NR11 REG8(0xFF11) /* duty (2 bits), length (6 bits) */
#define NR12 REG8(0xFF12) /* volume (4 bits), rises, time of each step (3 bits) */
#define NR13 REG8(0xFF13) /* period: 2048 - 131072 / hertz */
#define NR14 REG8(0xFF14) /* NR_TRIGGER, and the period's top 3 bits */
#define NR21 REG8(0xFF16) /* pulse 2, likewise */
#define NR22 REG8(0xFF17)
#define NR23 REG8(0xFF18)
#define NR24 REG8(0xFF19)
#define NR30 REG8(0xFF1A) /* wave */
#define NR31 REG8(0xFF1B)
#define NR32 REG8(0xFF1C)
#define NR33 REG8(0xFF1D)
#define NR34 REG8(0xFF1E)
#define NR41 REG8(0xFF20) /* noise */
#define NR42 REG8(0xFF21)
#define NR43 REG8(0xFF22)
#define NR44 REG8(0xFF23)
#define NR50 REG8(0xFF24) /* left and right volumes */
#define NR51 REG8(0xFF25) /* the channels on each side */
#define NR52 REG8(0xFF26)
#define WAVE_RAM ((volatile uint8_t *)0xFF30)

#define NR_TRIGGER 0x80
#define NR52_ON    0x80

/* Picture. With the LCD on, video memory can be reached only while STAT_BUSY is clear. */
#define LCDC REG8(0xFF40)
#define STAT REG8(0xFF41)
#define SCY  REG8(0xFF42)
#define SCX  REG8(0xFF43)
#define LY   REG8(0xFF44)
#define LYC  REG8(0xFF45)
#define DMA  REG8(0xFF46)
#define BGP  REG8(0xFF47)
#define OBP0 REG8(0xFF48)
#define OBP1 REG8(0xFF49)
#define WY   REG8(0xFF4A)
#define WX   REG8(0xFF4B) /* x + 7 */

#define LCDC_BG           0x01
#define LCDC_SPRITES      0x02
#define LCDC_SPRITES_8X16 0x04
#define LCDC_BG_9C00      0x08
#define LCDC_TILES_8000   0x10 /* without it, the background's tiles 0 to 127 are at 0x9000 */
#define LCDC_WINDOW       0x20
#define LCDC_WINDOW_9C00  0x40
#define LCDC_ON           0x80 /* clear it only in the vertical blank */

#define STAT_BUSY 0x02

/* For BGP, OBP0 and OBP1: the shades of colours 0 to 3, where 0 is white and 3 is black. */
#define SHADES(a, b, c, d) ((uint8_t)((a) | (b) << 2 | (c) << 4 | (d) << 6))

#define TILES_8000 ((volatile uint8_t *)0x8000)
#define TILES_9000 ((volatile uint8_t *)0x9000)
#define MAP_9800   ((volatile uint8_t *)0x9800) /* 32 by 32 */
#define MAP_9C00   ((volatile uint8_t *)0x9C00)

/* The Color only. The original Game Boy ignores them. */
#define KEY1  REG8(0xFF4D) /* double speed */
#define VBK   REG8(0xFF4F) /* bank 1 has more tiles, and each map entry's palette and flips */
#define HDMA1 REG8(0xFF51)
#define HDMA2 REG8(0xFF52)
#define HDMA3 REG8(0xFF53)
#define HDMA4 REG8(0xFF54)
#define HDMA5 REG8(0xFF55)
#define BCPS  REG8(0xFF68) /* which byte of the background's 8 palettes */
#define BCPD  REG8(0xFF69)
#define OCPS  REG8(0xFF6A) /* and of the sprites' */
#define OCPD  REG8(0xFF6B)
#define SVBK  REG8(0xFF70)

#define CPS_ADVANCE  0x80
#define RGB(r, g, b) ((r) | (g) << 5 | (b) << 10) /* each 0 to 31 */

typedef struct {
    uint8_t y; /* its top + 16; 0 hides it */
    uint8_t x; /* its left + 8 */
    uint8_t tile;
    uint8_t flags; /* the Color's palette 0 to 7, and SPRITE_ bits */
} Sprite;

#define SPRITE_OBP1   0x10
#define SPRITE_FLIP_X 0x20
#define SPRITE_FLIP_Y 0x40
#define SPRITE_BEHIND 0x80

/* All hidden at first. Show them with crt0_copy_oam in each vertical blank. */
extern Sprite crt0_oam[40];
void crt0_copy_oam(void);

extern volatile uint8_t crt0_vblanks;

/* Sleeps until the next vertical blank. There is none while the LCD is off, as it is when main starts. */
void crt0_wait_vblank(void);

#endif
