/* Sega's mapper shows one bank at $4000. */
#ifndef BANK
#define SELECT_BANK(bank) (*(volatile unsigned char *)0xFFFE = bank)
#elif BANK == 1
#pragma codeseg CODE_1
#else
#pragma codeseg CODE_2
#endif
