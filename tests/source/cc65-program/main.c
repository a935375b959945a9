/* What is particular to cc65: its calling conventions, its register bank, and its library. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    signed char dx, dy, dz;
} Step;

/* These are in assembly. */
int __fastcall__ add_three(int a, int b, int c);
extern signed char tilt;
extern const int heights[];
#pragma zpsym("tilt")

int total;
char text[12];

int add_all(unsigned char count, int start, ...)
{
    va_list rest;
    int sum = start;
    va_start(rest, start);
    while (count--)
        sum += va_arg(rest, int); /* @variadic */
    va_end(rest);
    return sum;
}

int inner(register int a, register unsigned char b)
{
    register Step step;
    step.dx = -1;
    step.dy = b;
    step.dz = 3;
    a -= 1;
    total = a + step.dy; /* @inner */
    return total;
}

int outer(register int kept, int plain)
{
    register int doubled = kept * 2;
    register unsigned char small = 9;
    total = inner(-300, 7); /* @outer */
    return kept + doubled + small + plain;
}

int __cdecl__ subtract(long from, int amount)
{
    return from - amount; /* @cdecl */
}

int multiply(int a, int b)
{
    return a * b; /* @through-pointer */
}

int (*operation)(int, int) = multiply;

void call_pointers(int seed)
{
    int first;
    first = operation(seed, 2);
    total = operation(first, 3); /* @second-pointer */
    total = operation(total, 4);
}

/* The optimiser of cc65 2.19 breaks the exit from a frame of more than 255 bytes. */
#pragma optimize(push, off)
void fill(void)
{
    char large[300];
    int after = -7;
    memset(large, 'x', 4);
    total = after; /* @large */
}
#pragma optimize(pop)

void blocks(void)
{
    static const char greeting[] = "Hi";
    unsigned char table[2] = {4, 5};
    static int calls;
    if (table[0]) {
        long wide = -1;
        static unsigned char calls = 50;
        {
            int deep[2] = {-8, 9};
            total = deep[0] + wide + calls + greeting[0]; /* @deep */
        }
    }
    ++calls;
}

/* The optimiser makes this call a jump, after it has pushed the arguments. */
void last_call(void)
{
    multiply(6, 7);
}

void main(void)
{
    int round = 0;
    for (;;) {
        tilt = -2;
        total = add_all(2, 100, 20, 3);
        total = outer(21, 5);
        total = subtract(100000, -30);
        call_pointers(5);
        fill();
        blocks();
        last_call();
        total = add_three(1, 2, heights[1]); /* @call-assembly */
        sprintf(text, "%d", total);
        ++round; /* @round */
    }
}
