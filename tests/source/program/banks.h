/* A console with banks replaces this file. It then puts the code of a file that defines BANK in that bank. */
#define SELECT_BANK(bank)
