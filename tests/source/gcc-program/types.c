/* A variable of each kind of type. It replaces main.c of the common program. */
#include <stdbool.h>
#include "program.h"

struct bits { unsigned low : 3; int middle : 7; unsigned long long wide : 40; bool flag : 1; };
struct __attribute__((packed)) tight { uint8_t first : 5; int32_t across : 30; uint16_t last; };
struct __attribute__((scalar_storage_order("big-endian"))) big { uint16_t number; };
struct __attribute__((scalar_storage_order("little-endian"))) little { uint16_t number; };
struct mixed { uint8_t kind; union { int16_t number; struct { int8_t left, right; }; }; };
struct level { uint8_t width; int16_t rows[]; };
struct secret;
typedef const volatile int16_t reading;

struct bits bits = {5, -9, 0x123456789A, true};
struct tight tight = {17, -123456789, 513};
struct big big = {0x1234};
struct little little = {0x1234};
struct mixed mixed = {1, {.left = -3, .right = -3}};
struct level level = {2, {-7, 8}};
struct secret *secret = (struct secret *)&bits;
int16_t grid[2][3] = {{1, 2, 3}, {-4, -5, -6}};
int16_t (*row)[3] = &grid[1];
reading temperature = -40;
enum { BELOW = -2, ABOVE = 2 } side = BELOW;
enum __attribute__((packed)) { NEAR, FAR = 200 } range = FAR;
int64_t huge = -0x7000000000000001;
float third = 1.5f;
double precise = -0.1;
const char title[] = "Hello";
void (*action)(void) = link_nodes;
int16_t renamed __asm__("other_name") = -12;

void main(void)
{
    link_nodes();
    for (;;);
}
