/* far_one and far_two have the same code at the same address, so only the saved bank tells their calls apart. */
#include "extras.h"
#pragma codeseg CODE_1

int16_t far_one(int16_t n, uint8_t step) __banked
{
    volatile int16_t one = n + step;
    return far_leaf(one, 1) + one; /* @far-one */
}
