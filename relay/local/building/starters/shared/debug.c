/* Numbers in debug messages. It subtracts and does not divide, which is slow on most consoles. */
#include "console.h"

#if DEBUG_MESSAGES
#define LONGEST_LABEL 40

static const uint32_t powers[] = {1000000000, 100000000, 10000000, 1000000, 100000, 10000, 1000, 100, 10, 1};

void debug_number(const char *label, int32_t number) {
    static char line[LONGEST_LABEL + sizeof " -2147483648"];
    uint32_t left = number;
    uint8_t length = 0, place = 0;
    char digit;
    while (*label && length < LONGEST_LABEL) line[length++] = *label++;
    line[length++] = ' ';
    if (number < 0) {
        line[length++] = '-';
        left = 0 - left;
    }
    while (place < 9 && left < powers[place]) ++place;
    for (; place < 10; ++place) {
        for (digit = '0'; left >= powers[place]; ++digit) left -= powers[place];
        line[length++] = digit;
    }
    line[length] = 0;
    debug_print(line);
}
#endif
