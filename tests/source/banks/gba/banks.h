/* The GBA has no banks. In their place, one function runs from IWRAM as ARM code, and one has a section of its own. */
#define SELECT_BANK(bank)
#ifndef BANK
#elif BANK == 1
__attribute__((section(".iwram"), target("arm"))) int16_t bank_one(int16_t n);
#else
__attribute__((section(".far"))) int16_t bank_two(int16_t n);
#endif
