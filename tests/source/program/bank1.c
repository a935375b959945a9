#include "program.h"
#define BANK 1
#include "banks.h"

int16_t bank_one(int16_t n)
{
    volatile int16_t first = n + 1; /* @bank-one-first */
    return first + 100; /* @bank-one-return */
}
