/* The Game Boy Advance's registers, by their names in GBATEK. This is not libgba or libtonc, nor a kit like
   GBDK or SGDK: there is no library behind it but the function at its end, from crt0.s. */
#ifndef GBA_H
#define GBA_H

#include <stdint.h>

#define IO16(offset) (*(volatile uint16_t *)(0x04000000 + (offset)))
#define IO32(offset) (*(volatile uint32_t *)(0x04000000 + (offset)))

/* Picture. */
#define REG_DISPCNT   IO16(0x000) /* the mode, 0 to 5, and DISP_ bits */
#define REG_DISPSTAT  IO16(0x004)
#define REG_VCOUNT    IO16(0x006) /* 160 to 227 is the vertical blank */
#define REG_BGCNT(n)  IO16(0x008 + 2 * (n))
#define REG_BGHOFS(n) IO16(0x010 + 4 * (n))
#define REG_BGVOFS(n) IO16(0x012 + 4 * (n))
#define REG_WINH(n)   IO16(0x040 + 2 * (n))
#define REG_WINV(n)   IO16(0x044 + 2 * (n))
#define REG_WININ     IO16(0x048)
#define REG_WINOUT    IO16(0x04A)
#define REG_MOSAIC    IO16(0x04C)
#define REG_BLDCNT    IO16(0x050)
#define REG_BLDALPHA  IO16(0x052)
#define REG_BLDY      IO16(0x054)

#define DISP_OBJ_1D 0x0040 /* a sprite's tiles follow each other */
#define DISP_BLANK  0x0080 /* a white screen */
#define DISP_BG(n)  (0x0100 << (n))
#define DISP_OBJ    0x1000

#define STAT_VBLANK_IRQ 0x0008

#define BG_CHAR_BLOCK(n)   ((n) << 2)
#define BG_256_COLORS      0x0080
#define BG_SCREEN_BLOCK(n) ((n) << 8)

/* Video memory takes 16 or 32 bits at a time, never a byte. The two kinds of block share the same 64 KB. */
#define BG_PALETTE      ((volatile uint16_t *)0x05000000)
#define OBJ_PALETTE     ((volatile uint16_t *)0x05000200)
#define CHAR_BLOCK(n)   ((volatile uint32_t *)(0x06000000 + 0x4000 * (n))) /* tiles */
#define SCREEN_BLOCK(n) ((volatile uint16_t *)(0x06000000 + 0x800 * (n)))  /* a map of 32 by 32 */
#define OBJ_TILES       ((volatile uint32_t *)0x06010000)
#define OAM             ((volatile Sprite *)0x07000000) /* 128, to be written in the vertical blank */

#define RGB(r, g, b) ((r) | (g) << 5 | (b) << 10) /* each 0 to 31 */

typedef struct {
    uint16_t attr0; /* y in 8 bits */
    uint16_t attr1; /* x in 9 bits */
    uint16_t attr2; /* its first tile */
    int16_t affine;
} __attribute__((aligned(4))) Sprite;

#define ATTR0_HIDDEN     0x0200
#define ATTR1_FLIP_X     0x1000
#define ATTR1_FLIP_Y     0x2000
#define ATTR1_16X16      0x4000
#define ATTR2_PALETTE(n) ((n) << 12)

/* Sound. SOUND_ON must be set before the channels can be written. */
#define REG_SOUND1CNT_L IO16(0x060) /* pulse 1: sweep */
#define REG_SOUND1CNT_H IO16(0x062)
#define REG_SOUND1CNT_X IO16(0x064)
#define REG_SOUND2CNT_L IO16(0x068) /* pulse 2: volume (4 bits), rises, step time (3), duty (2), length (6) */
#define REG_SOUND2CNT_H IO16(0x06C) /* SOUND_RESTART, and 2048 - 131072 / hertz */
#define REG_SOUND3CNT_L IO16(0x070) /* wave */
#define REG_SOUND3CNT_H IO16(0x072)
#define REG_SOUND3CNT_X IO16(0x074)
#define REG_SOUND4CNT_L IO16(0x078) /* noise */
#define REG_SOUND4CNT_H IO16(0x07C)
#define REG_SOUNDCNT_L  IO16(0x080) /* the channels on each side, and each side's volume */
#define REG_SOUNDCNT_H  IO16(0x082) /* their share of the mix, and the two sample channels */
#define REG_SOUNDCNT_X  IO16(0x084)
#define REG_FIFO_A      IO32(0x0A0)
#define REG_FIFO_B      IO32(0x0A4)

#define SOUND_ON      0x0080
#define SOUND_RESTART 0x8000

/* DMA and timers, four of each. */
#define REG_DMASAD(n)  IO32(0x0B0 + 12 * (n))
#define REG_DMADAD(n)  IO32(0x0B4 + 12 * (n))
#define REG_DMACNT(n)  IO32(0x0B8 + 12 * (n)) /* a count, and DMA_ bits */
#define REG_TMCNT_L(n) IO16(0x100 + 4 * (n))
#define REG_TMCNT_H(n) IO16(0x102 + 4 * (n))

#define DMA_32    0x04000000
#define DMA_START 0x80000000

/* 0 is down. From bit 0: A, B, Select, Start, Right, Left, Up, Down, R, L. */
#define REG_KEYINPUT IO16(0x130)

#define REG_IE      IO16(0x200)
#define REG_IF      IO16(0x202)
#define REG_WAITCNT IO16(0x204)
#define REG_IME     IO16(0x208)

#define IRQ_VBLANK 0x0001

/* Puts a variable in the slower 256 KB of RAM, where it starts as zeros. */
#define IN_EWRAM __attribute__((section(".bss.ewram")))

/* mGBA's debug messages. A console has nothing here. */
#define REG_DEBUG_STRING ((volatile char *)0x04FFF600)
#define REG_DEBUG_FLAGS  IO16(0xFFF700)
#define REG_DEBUG_ENABLE IO16(0xFFF780)

#define DEBUG_ON     0xC0DE
#define DEBUG_LENGTH 256
#define DEBUG_SEND   0x0100
#define DEBUG_INFO   3 /* the levels are fatal, error, warn, info and debug */

/* Sleeps until the next vertical blank. It needs STAT_VBLANK_IRQ and IRQ_VBLANK. */
void crt0_wait_vblank(void);

#endif
