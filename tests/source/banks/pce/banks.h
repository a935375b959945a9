/* The program's two banks follow the starter's four, and TAM shows one of them at $4000. */
#ifndef BANK
void __fastcall__ select_bank(unsigned char bank);
#define SELECT_BANK(bank) select_bank(3 + bank)
#elif BANK == 1
#pragma code-name("BANK1")
#else
#pragma code-name("BANK2")
#endif
