/* The PC Engine's registers. This is not HuC or cc65's own <pce.h>, nor a kit like GBDK or SGDK: there is no
   library behind it but the two things at its end, from crt0.s.

   cc65 ignores `volatile`, and may drop a read whose value is not used. */
#ifndef PCE_H
#define PCE_H

#include <stdint.h>

#define REG8(address) (*(volatile uint8_t *)(address))

/* The VDC draws. Select a register, then write its low byte and its high one. These are mirrors of
   0x0000 to 0x0003, which cc65 would take for the zero page. */
#define VDC_SELECT REG8(0x0200)
#define VDC_LOW    REG8(0x0202)
#define VDC_HIGH   REG8(0x0203)

#define VDC_MAWR 0x00 /* the address to write at, in words */
#define VDC_MARR 0x01
#define VDC_DATA 0x02 /* video memory can be written at any time */
#define VDC_CR   0x05
#define VDC_RCR  0x06
#define VDC_BXR  0x07 /* scrolling */
#define VDC_BYR  0x08
#define VDC_MWR  0x09 /* 0 is a map of 32 by 32, at address 0 */
#define VDC_HSR  0x0A /* the picture's timing */
#define VDC_HDR  0x0B
#define VDC_VPR  0x0C
#define VDC_VDW  0x0D
#define VDC_VCR  0x0E
#define VDC_DCR  0x0F
#define VDC_SATB 0x13 /* the sprite table's address */

#define CR_VBLANK_IRQ    0x08
#define CR_SPRITES       0x40
#define CR_BG            0x80
#define DCR_COPY_SPRITES 0x10 /* takes up the table in each vertical blank */

/* A sprite is four words: y + 64, x + 32, its picture's address >> 5, and a palette with these. */
#define SPRITE_IN_FRONT 0x0080
#define SPRITE_FLIP_X   0x0800
#define SPRITE_FLIP_Y   0x8000

/* The VCE has the colours: 16 palettes of 16 for the background, then as many for the sprites. */
#define VCE_CONTROL      REG8(0x0400)
#define VCE_ADDRESS_LOW  REG8(0x0402)
#define VCE_ADDRESS_HIGH REG8(0x0403)
#define VCE_DATA_LOW     REG8(0x0404)
#define VCE_DATA_HIGH    REG8(0x0405)

#define RGB(r, g, b) ((b) | (r) << 3 | (g) << 6) /* each 0 to 7 */

/* Sound: six channels, each with a wave of 32 samples of 5 bits. */
#define PSG_CHANNEL     REG8(0x0800)
#define PSG_MAIN_VOLUME REG8(0x0801) /* a nibble for each side */
#define PSG_PERIOD_LOW  REG8(0x0802) /* 111861 / hertz */
#define PSG_PERIOD_HIGH REG8(0x0803)
#define PSG_CONTROL     REG8(0x0804) /* PSG_ON, and a volume up to 31 */
#define PSG_BALANCE     REG8(0x0805)
#define PSG_WAVE        REG8(0x0806) /* written with the channel off */
#define PSG_NOISE       REG8(0x0807)
#define PSG_LFO_RATE    REG8(0x0808)
#define PSG_LFO_CONTROL REG8(0x0809)

#define PSG_ON 0x80

#define TIMER_COUNT REG8(0x0C00)
#define TIMER_ON    REG8(0x0C01)
#define IRQ_MASK    REG8(0x1402)
#define IRQ_STATUS  REG8(0x1403)

/* The pad. 0 is down. From bit 0: Up, Right, Down, Left with JOY_SEL, and I, II, Select, Run without it. */
#define JOY     REG8(0x1000)
#define JOY_SEL 0x01
#define JOY_CLR 0x02 /* a pulse takes a multitap to its first pad */

extern volatile uint8_t crt0_vblanks;

/* Debug messages, a character at a time. A console has nothing here. */
#define DEBUG_PORT REG8(0x1C00)

/* Returns at the start of the next vertical blank. It needs CR_VBLANK_IRQ. */
void crt0_wait_vblank(void);

#endif
