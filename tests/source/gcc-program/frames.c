/* Gives GCC cause for each kind of frame and location. It replaces main.c of the common program. */
#include <stdarg.h>
#include "program.h"

struct pair { int8_t tag; int32_t amount; };
struct wide { int32_t parts[6]; };

volatile int32_t sink, seven = 7;
volatile uint16_t rounds;

NOT_INLINED void use(int32_t value) { sink = value; }
NOT_INLINED void touch(volatile void *bytes) { sink = *(volatile char *)bytes; }
NOT_INLINED int32_t twice(int32_t value) { return value + value; }
int32_t (*volatile hook)(int32_t) = twice;

NOT_INLINED int32_t crowded(int32_t a, int32_t b, int32_t c, int32_t d, int8_t e, int16_t f)
{
    int32_t g = twice(a), h = twice(b), i = twice(c), j = twice(d);
    use(e + f);
    use(a + g);
    return a + b + c + d + e + f + g + h + i + j;
}

NOT_INLINED int32_t roomy(int32_t fill)
{
    char buffer[1200];
    buffer[0] = fill;
    touch(buffer);
    return fill + buffer[0];
}

NOT_INLINED int32_t elastic(int32_t length)
{
    char buffer[length];
    buffer[0] = length;
    touch(buffer);
    return length + 1;
}

NOT_INLINED int32_t total(int32_t count, ...)
{
    int32_t sum = 0;
    va_list others;
    va_start(others, count);
    while (count-- > 0)
        sum += va_arg(others, int32_t);
    va_end(others);
    return sum;
}

NOT_INLINED int32_t by_value(int16_t first, struct wide given)
{
    use(first);
    touch(&given);
    return given.parts[0] + given.parts[5];
}

NOT_INLINED void addressed(int32_t kept, int16_t narrow)
{
    use(kept);
    touch(&kept);
    touch(&narrow);
}

NOT_INLINED int32_t passes_on(int32_t value)
{
    use(value);
    return twice(value + 1);
}

NOT_INLINED int32_t passes_through(int32_t value)
{
    int32_t next = hook(value);
    use(next);
    return hook(next + value);
}

NOT_INLINED int32_t interpret(uint8_t step)
{
    static void *const steps[] = {&&first, &&second, &&last};
    int32_t score = step;
    goto *steps[step];
first:
    use(score += 3);
    goto *steps[++step];
second:
    use(score += 5);
    goto *steps[++step];
last:
    return score;
}

NOT_INLINED void choose(int32_t choice)
{
    switch (choice) {
    case 0: use(10); break;
    case 1: sink = 3; break;
    case 2: use(twice(choice)); break;
    case 3: touch(&sink); break;
    case 4: sink ^= 5; break;
    case 5: use(choice + sink); break;
    }
}

static inline int32_t clamp(int32_t value, int32_t most)
{
    static uint8_t clamps;
    int32_t over = value - most;
    use(over); /* @clamp */
    if (over > 0)
        ++clamps;
    return over > 0 ? most + (clamps & 0) : value;
}

NOT_INLINED void folded(int32_t given, uint32_t divided)
{
    int32_t step = 1;
    step = 2; /* @step-one */
    step = given * 3 - 1; /* @step-two */
    uint32_t tenth = divided / 10, rest = divided % 7; /* @step-three */
    int8_t small = -given;
    int64_t large = -5000000000;
    uint64_t joined = (uint64_t)divided << 32 | 9;
    float half = 0.5f;
    struct pair pair = {-2, given};
    struct point partly;
    const int32_t *pointer = &step;
    partly.y = given + 1;
    use(joined >> 30); /* @folded */
    use(clamp(given + 100, 50)); /* @call-clamp */
    use(pair.amount + partly.y + *pointer);
    (void)tenth, (void)rest, (void)small, (void)large, (void)half;
}

NOT_INLINED void forgets(int32_t early)
{
    use(early); /* @forgets-first */
    use(1);
    sink = 2; /* @forgets-last */
}

#ifdef __m68k__
__attribute__((interrupt_handler)) void handler(void) { use(1); }
#endif

void main(void)
{
    for (;;) {
        struct wide wide = {{1, 2, 3, 4, 5, seven}};
        use(crowded(seven, -2, 300, 40000, -5, -600));
        use(roomy(seven));
        use(elastic(seven));
        use(total(4, seven, 20, 30, 40));
        use(by_value(-9, wide));
        addressed(1234, -77);
        use(passes_on(seven));
        use(passes_through(seven));
        use(interpret(0));
        for (int32_t choice = 0; choice < 7; ++choice)
            choose(choice);
        folded(seven, 4000000003u);
        forgets(99);
        use(bank_one(40) + bank_two(40));
        use(1000 / seven);
        ++rounds;
    }
}
