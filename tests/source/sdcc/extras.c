/* What only SDCC has: its calling conventions, calls into banks and interrupts. It replaces the program's main.c. */
#include "extras.h"

volatile int16_t results[12];
volatile uint8_t interrupts;
volatile uint16_t rounds;
volatile uint8_t choice = 3;

typedef int16_t (*Adder)(int16_t, int16_t, int16_t);

struct mixed {
    unsigned low : 3;
    signed wide : 9;
    _Bool flag : 1;
    _Bool other : 1;
    union {
        int32_t whole;
        uint8_t bytes[4];
    } both;
    float ratio;
    Adder adder;
    int16_t grid[2][3];
};

struct mixed mixed = {5, -200, 0, 1, {0x04030201}, 1.5, 0, {{1, 2, 3}, {4, 5, 6}}};
int64_t huge = -5000000000;

static inline int16_t twice(int16_t v)
{
    int16_t doubled = v * 2;
    results[11] = doubled;
    return doubled;
}

int16_t add_three(int16_t a, int16_t b, int16_t c)
{
    results[10] = c; /* @add-three */
    return a + b + c;
}

int16_t all_on_stack(int8_t a, int16_t b) __sdcccall(0)
{
    volatile int16_t sum = a + b;
    results[10] = sum; /* @all-on-stack */
    return sum;
}

int16_t cleans_up(int16_t a, int16_t b) __sdcccall(0) __z88dk_callee
{
    results[10] = a; /* @cleans-up */
    return a - b;
}

int16_t guarded(int16_t a, int16_t b, int16_t c) __critical
{
    volatile int16_t copy = c;
    results[10] = copy; /* @guarded */
    return a + b;
}

int64_t widened(int16_t a, int16_t b, int16_t c)
{
    results[10] = c; /* @widened */
    return a + b + c;
}

int16_t through_pointer(Adder adder, int16_t kept)
{
    int16_t row[2];
    row[0] = adder(1, 2, 3);
    row[1] = adder(row[0], kept, 5); /* @pointer-call */
    return row[1] + kept; /* @pointer-return */
}

int16_t by_table(uint8_t index, int16_t base)
{
    volatile int16_t found = 0;
    switch (index) {
    case 0: found = 10; break;
    case 1: found = add_three(1, 1, base); break;
    case 2: found = 32; break;
    case 3:
        found = base + 43; /* @table-case */
        break;
    case 4: found = 54; break;
    case 5: found = 65; break;
    case 6: found = 76; break;
    case 7: found = 87; break;
    case 8: return 98;
    }
    return found; /* @table-return */
}

void on_vblank(void) __critical __interrupt(0)
{
    volatile uint8_t seen = interrupts + 1;
    ACKNOWLEDGE();
    interrupts = seen; /* @interrupt */
}

void main(void)
{
    mixed.adder = add_three;
    START_INTERRUPTS();
    for (;;) {
        results[0] = all_on_stack(-3, 500);
        results[1] = cleans_up(700, 1);
        results[2] = guarded(1, 2, 900);
        results[3] = widened(1, 2, 1100);
        results[4] = through_pointer(mixed.adder, 40);
        results[5] = by_table(choice, 7) + by_table(1, 2);
        results[6] = far_one(20, 3); /* @call-far */
        results[7] = far_two(30, 1);
        twice(results[7]); /* @inline-call */
        ++rounds; /* @after-inline */
    }
}
