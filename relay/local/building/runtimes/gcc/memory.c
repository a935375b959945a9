/* GCC calls these to copy and clear structures, even with no C library. A project's own replace them. */
#include <stddef.h>

/* Without the second attribute, GCC would turn each loop back into a call. */
#define HELPER __attribute__((weak, optimize("no-tree-loop-distribute-patterns")))

/* The GBA's video memory cannot be written in bytes, so words are used wherever they fit. */
typedef volatile unsigned short Word;
#define IS_EVEN(bits) (((bits) & 1) == 0)

HELPER void *memmove(void *to, const void *from, size_t size) {
    unsigned char *target = to;
    const unsigned char *source = from;
    if (IS_EVEN((size_t)to | (size_t)from | size)) {
        Word *words = to;
        const Word *next = from;
        if (target < source) for (size /= 2; size; size--) *words++ = *next++;
        else for (size /= 2; size; size--) words[size - 1] = next[size - 1];
    } else if (target < source) while (size--) *target++ = *source++;
    else while (size--) target[size] = source[size];
    return to;
}

HELPER void *memcpy(void *to, const void *from, size_t size) {
    return memmove(to, from, size);
}

HELPER void *memset(void *to, int value, size_t size) {
    unsigned char *target = to, byte = value;
    Word *words = to;
    if (IS_EVEN((size_t)to | size)) for (size /= 2; size; size--) *words++ = byte << 8 | byte;
    else while (size--) *target++ = byte;
    return to;
}

HELPER int memcmp(const void *first, const void *second, size_t size) {
    const unsigned char *a = first, *b = second;
    for (; size; size--, a++, b++) if (*a != *b) return *a - *b;
    return 0;
}
