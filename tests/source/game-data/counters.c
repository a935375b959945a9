/* A game's numbers in several encodings, with copies for the display and bytes that match by chance. */
#include <stdint.h>
#include "console.h"

volatile uint8_t decoy = 9;
volatile uint8_t lives_shown;
volatile uint8_t lives = 9;
volatile uint8_t guard1 = 0x77;
volatile uint16_t score = 7;
volatile uint8_t guard2 = 0x77;
volatile uint8_t level;
volatile uint8_t guard3 = 0x77;
volatile uint8_t coins[3] = {0, 4, 0};
volatile uint8_t guard4 = 0x77;
volatile uint8_t fuel = 0x80;
volatile uint8_t label[6];
volatile uint8_t noise[16];

static const char BAR[] = "33333333333333333333333333333333333333333333333333333333333333333333333";
static const char GAP[] = "......................................................................";

void main(void)
{
    uint8_t tick = 0, seed = 1, at, left;
    console_init();
    load_tile(0, GAP, 8);
    load_tile(1, BAR, 8);
    screen_on();
    for (;;) {
        next_frame();
        lives_shown = lives;
        set_tile(2 + (tick & 3), 2, (lives_shown >> (tick & 3)) & 1);
        for (at = 0; at < 16; at++) noise[at] = (seed = seed * 5 + 1) & 15;
        if (++tick < 20) continue;
        tick = 0;
        if (!(read_pad() & PAD_A)) continue;
        decoy--;
        lives--;
        score += 31;
        level++;
        for (at = 2, left = 7; left; at--) {
            left += coins[at];
            coins[at] = left % 10;
            left /= 10;
        }
        fuel -= (fuel & 15) < 3 ? 9 : 3;
        left = level * 17;
        for (at = 0; at < 3; at++, left /= 10) label[4 - 2 * at] = left ? 0xB0 + left % 10 : 0x24;
    }
}
