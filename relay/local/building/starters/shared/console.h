/* What the game asks of the hardware. console.c and debug.c are all there is behind it, so add what you need. */
#ifndef CONSOLE_H
#define CONSOLE_H

#include <stdint.h>

#define PAD_UP    0x01
#define PAD_DOWN  0x02
#define PAD_LEFT  0x04
#define PAD_RIGHT 0x08
#define PAD_A     0x10
#define PAD_B     0x20
#define PAD_START 0x40

#define MAX_SPRITES  16
#define MAX_PICTURES 16

/* Sets up the colours and the sound, and leaves the screen off. */
void console_init(void);

/* Both are for while the screen is off. A tile is 8 by 8 pixels, cut from art that is `width` wide.
   A sprite's picture is 16 by 16, and its `palette` is 0 or 1. */
void load_tile(uint8_t tile, const char *art, uint8_t width);
void load_sprite(uint8_t picture, const char *art, uint8_t palette);

void screen_on(void);

/* These are safe at any time. 0, 0 is the top left of the screen. A sprite that crosses an edge may
   show at the opposite one, so hide it. */
void set_tile(uint8_t column, uint8_t row, uint8_t tile);
void set_sprite(uint8_t slot, int16_t x, int16_t y, uint8_t picture);
void hide_sprite(uint8_t slot);

/* Waits for the vertical blank, and shows the sprites. Call it once a frame, with the screen on. */
void next_frame(void);

/* The PAD_ bits of the buttons that are down. */
uint8_t read_pad(void);

/* Plays a square wave that fades out, from 110 Hz up. */
void play_note(uint16_t hertz);

/* Set this to 0 for a release, and the two functions below leave no code and no text in the ROM. */
#define DEBUG_MESSAGES 1

#if DEBUG_MESSAGES
/* Each shows one line in an emulator, and does nothing on a console. In romtab, see watch op "messages".
   debug_number("score", 3) shows "score 3". */
void debug_print(const char *text);
void debug_number(const char *label, int32_t number);
#else
#define debug_print(text)           ((void)0)
#define debug_number(label, number) ((void)0)
#endif

#endif
