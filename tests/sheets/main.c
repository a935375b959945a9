/* Each platform's header does no more than its sheet says: start() shows stripes, and is_right_down() reads the pad. */
#define BYTE(address) (*(volatile unsigned char *)(address))
#define WORD(address) (*(volatile unsigned short *)(address))
#define REPEAT(count) for (at = 0; at < (count); at++)
static unsigned at;

#include "console.h"

/* These need the data copied, the bss cleared, and 32-bit arithmetic from a library. */
volatile long a = -123457, b = 1021, c = 70001, zero;
volatile unsigned char answer, right;

void main(void) {
    answer = (a * b / c + a % c + zero) & 0xFF;
    start();
    for (;;) right = is_right_down();
}
