/* Copies strings of each usual shape to RAM, in every frame while the A button is down. */
#include <stdint.h>
#include "console.h"

volatile char lines[6][32];
volatile uint8_t choice = 1;
volatile uintptr_t number;

const char direct[] = "DIRECT";
const char *const menu[] = {"FIRST ITEM", "SECOND ITEM", "THIRD ITEM", "FOURTH ITEM"};
const char counted[] = "\7COUNTED\1\2";
const char placed[] = "\3\1PLACED";
const char fixed[] = "FIXED SIZE";
/* This has the value of a pointer to `direct`, and is read in every frame, but is never followed. */
const char *const look_alike[] = {direct, 0};

static void put(uint8_t line, uint8_t column, const volatile char *text, uint8_t most)
{
    char letter;
    while (most-- && (letter = *text++)) lines[line][column++] = letter;
}

static void put_counted(const volatile char *text) { put(2, 0, text + 1, *text); }
static void put_placed(const volatile char *text) { put(text[0], text[1], text + 2, 30); }

/* Calls through these keep a compiler from folding the strings into the code. */
void (*volatile show)(uint8_t, uint8_t, const volatile char *, uint8_t) = put;
void (*volatile show_counted)(const volatile char *) = put_counted;
void (*volatile show_placed)(const volatile char *) = put_placed;

void main(void)
{
    console_init();
    screen_on();
    for (;;) {
        next_frame();
        if (!(read_pad() & PAD_A)) continue;
        number = (uintptr_t)look_alike[choice & 0x80];
        show(0, 0, direct, 31);
        show(1, 0, menu[choice], 31);
        show_counted(counted);
        show_placed(placed);
        show(4, 0, fixed, 10);
    }
}
