#include "extras.h"
#pragma codeseg CODE_2

int16_t far_two(int16_t n, uint8_t step) __banked
{
    volatile int16_t two = n + step;
    return far_leaf(two, 2) + two; /* @far-two */
}

int16_t far_leaf(int16_t n, uint8_t step) __banked
{
    results[8] = n; /* @far-leaf */
    return n + step;
}
