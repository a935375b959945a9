/* GCC calls these to copy and clear structures, even with no C library. A project's own replace them. */
#include <stddef.h>

/* Without the second attribute, GCC would turn each loop back into a call. */
#define HELPER __attribute__((weak, optimize("no-tree-loop-distribute-patterns")))

HELPER void *memmove(void *to, const void *from, size_t size) {
    unsigned char *target = to;
    const unsigned char *source = from;
    if (target < source) while (size--) *target++ = *source++;
    else while (size--) target[size] = source[size];
    return to;
}

HELPER void *memcpy(void *to, const void *from, size_t size) {
    return memmove(to, from, size);
}

HELPER void *memset(void *to, int value, size_t size) {
    unsigned char *target = to;
    while (size--) *target++ = value;
    return to;
}

HELPER int memcmp(const void *first, const void *second, size_t size) {
    const unsigned char *a = first, *b = second;
    for (; size; size--, a++, b++) if (*a != *b) return *a - *b;
    return 0;
}
