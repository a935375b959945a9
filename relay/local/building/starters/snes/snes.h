/* The SNES's registers, by their usual names. This is not PVSnesLib, though its header has the same name, nor
   a kit like GBDK or SGDK: there is no library behind it but the four things at its end.

   cc65 ignores `volatile`, and writes a word's bytes in either order, so every register here is a byte. */
#ifndef SNES_H
#define SNES_H

#include <stdint.h>

#define REG8(address) (*(volatile uint8_t *)(address))

/* Picture. Write the sprites, video memory and colours only with the screen off or in the vertical blank.
   Video memory's addresses count words. */
#define INIDISP   REG8(0x2100) /* SCREEN_OFF, or a brightness up to 15 */
#define OBSEL     REG8(0x2101) /* the two sizes (0 is 8 and 16), and their tiles' address >> 13 */
#define OAMADDL   REG8(0x2102)
#define OAMADDH   REG8(0x2103)
#define OAMDATA   REG8(0x2104)
#define BGMODE    REG8(0x2105)
#define MOSAIC    REG8(0x2106)
#define BGSC(n)   REG8(0x2106 + (n))     /* n is 1 to 4: its map's address >> 8, and its size */
#define BG12NBA   REG8(0x210B)           /* a nibble each: its tiles' address >> 12 */
#define BG34NBA   REG8(0x210C)
#define BGHOFS(n) REG8(0x210B + 2 * (n)) /* low byte, then high */
#define BGVOFS(n) REG8(0x210C + 2 * (n))
#define VMAIN     REG8(0x2115)
#define VMADDL    REG8(0x2116)
#define VMADDH    REG8(0x2117)
#define VMDATAL   REG8(0x2118)
#define VMDATAH   REG8(0x2119)
#define CGADD     REG8(0x2121) /* the sprites' palettes start at colour 128 */
#define CGDATA    REG8(0x2122) /* low byte, then high */
#define TM        REG8(0x212C) /* the layers that are shown */
#define TS        REG8(0x212D)
#define CGWSEL    REG8(0x2130)
#define CGADSUB   REG8(0x2131)
#define COLDATA   REG8(0x2132)
#define SETINI    REG8(0x2133)

#define SCREEN_OFF    0x80
#define LAYER_BG(n)   (1 << ((n) - 1))
#define LAYER_SPRITES 0x10

#define RGB(r, g, b) ((r) | (g) << 5 | (b) << 10) /* each 0 to 31 */

/* The table has 128 of these, then two bits for each: bit 8 of its x, and whether it is large. */
typedef struct {
    uint8_t x;
    uint8_t y;
    uint8_t tile; /* a large sprite's next row is 16 tiles on */
    uint8_t flags;
} Sprite;

#define SPRITE_PALETTE(n)  ((n) << 1)
#define SPRITE_PRIORITY(n) ((n) << 4)
#define SPRITE_FLIP_X      0x40
#define SPRITE_FLIP_Y      0x80

/* Interrupts and pads. */
#define NMITIMEN REG8(0x4200)
#define HVBJOY   REG8(0x4212)
#define JOY1L    REG8(0x4218) /* from bit 7: A, X, L, R */
#define JOY1H    REG8(0x4219) /* from bit 7: B, Y, Select, Start, Up, Down, Left, Right */
#define JOY2L    REG8(0x421A)
#define JOY2H    REG8(0x421B)

#define ENABLE_PADS 0x01 /* for NMITIMEN */
#define ENABLE_NMI  0x80
#define PADS_BUSY   0x01 /* in HVBJOY */

/* DMA, with channels 0 to 7. */
#define MDMAEN  REG8(0x420B)             /* a bit starts each */
#define HDMAEN  REG8(0x420C)
#define DMAP(n) REG8(0x4300 + 16 * (n))  /* 0 writes to one register, and 1 to a pair */
#define BBAD(n) REG8(0x4301 + 16 * (n))  /* the low byte of that register's address */
#define A1TL(n) REG8(0x4302 + 16 * (n))  /* the source */
#define A1TH(n) REG8(0x4303 + 16 * (n))
#define A1B(n)  REG8(0x4304 + 16 * (n))
#define DASL(n) REG8(0x4305 + 16 * (n))  /* the size */
#define DASH(n) REG8(0x4306 + 16 * (n))

#define TO_OAMDATA 0x04 /* for BBAD */
#define TO_VMDATA  0x18
#define TO_CGDATA  0x22

/* The DSP's registers, for dsp_write. It has voices 0 to 7. */
#define DSP_VOLL(voice)   (16 * (voice) + 0)
#define DSP_VOLR(voice)   (16 * (voice) + 1)
#define DSP_PITCHL(voice) (16 * (voice) + 2) /* 0x1000 plays 32,000 samples a second */
#define DSP_PITCHH(voice) (16 * (voice) + 3)
#define DSP_SRCN(voice)   (16 * (voice) + 4) /* which sample of the directory */
#define DSP_ADSR1(voice)  (16 * (voice) + 5) /* on, decay rate (3 bits), attack rate (4 bits) */
#define DSP_ADSR2(voice)  (16 * (voice) + 6) /* sustain level (3 bits), fade rate (5 bits) */
#define DSP_MVOLL 0x0C
#define DSP_MVOLR 0x1C
#define DSP_EVOLL 0x2C
#define DSP_EVOLR 0x3C
#define DSP_KON   0x4C /* a bit starts each voice */
#define DSP_KOFF  0x5C
#define DSP_FLG   0x6C
#define DSP_PMON  0x2D
#define DSP_NON   0x3D
#define DSP_EON   0x4D
#define DSP_DIR   0x5D

#define FLG_NO_ECHO      0x20
#define SAMPLE_DIRECTORY 0x02

/* From spc700.s. Call spc_start once, before dsp_write. */
void spc_start(void);
void dsp_write(uint8_t address, uint8_t value);

/* Debug messages, a character at a time. A console has nothing here. */
#define DEBUG_PORT REG8(0x21FC)

/* From crt0.s. The wait returns at the start of the next vertical blank, and needs ENABLE_NMI. */
extern volatile uint8_t crt0_vblanks;
void crt0_wait_vblank(void);

#endif
