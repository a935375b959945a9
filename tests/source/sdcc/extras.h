#include <stdint.h>

#ifdef __SDCC_sm83
#define ACKNOWLEDGE()
#define START_INTERRUPTS() (*(volatile uint8_t *)0xFF40 = 0x80)
#else
__sfr __at(0xBF) vdp_control;
#define ACKNOWLEDGE() (results[9] = vdp_control)
#define START_INTERRUPTS() (vdp_control = 0xA0, vdp_control = 0x81)
#endif

extern volatile int16_t results[12];

int16_t far_one(int16_t n, uint8_t step) __banked;
int16_t far_two(int16_t n, uint8_t step) __banked;
int16_t far_leaf(int16_t n, uint8_t step) __banked;
