#include "program.h"
#define BANK 2
#include "banks.h"

int16_t bank_two(int16_t n)
{
    volatile int16_t second = n + 2; /* @bank-two-first */
    return second + 200; /* @bank-two-return */
}
