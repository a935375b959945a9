/* UxROM shows one bank at $8000. The byte that is written must equal the ROM's byte at that address. */
#ifndef BANK
static const unsigned char bank_numbers[] = {0, 1, 2};
#define SELECT_BANK(bank) (((unsigned char *)bank_numbers)[bank] = bank)
#elif BANK == 1
#pragma code-name("BANK1")
#else
#pragma code-name("BANK2")
#endif
