/* One C89 program for cc65, SDCC and GCC. Tests find a line by the comment "@name" at its end. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include <stdint.h>

#ifdef __GNUC__
#define NOT_INLINED __attribute__((noipa))
#else
#define NOT_INLINED
#endif

#define COIN_COUNT 3

enum mood { CALM, ANGRY = 5, ASLEEP };

struct point {
    int16_t x, y;
};

union word {
    uint16_t whole;
    uint8_t bytes[2];
};

struct flags {
    unsigned is_alive : 1;
    unsigned level : 3;
    unsigned keys : 4;
};

typedef struct {
    struct point at;
    int8_t speed;
    uint8_t lives;
    enum mood mood;
    struct flags flags;
    char name[4];
} Actor;

struct node {
    int16_t value;
    struct node *next;
};

extern struct node *head;

NOT_INLINED void link_nodes(void);
NOT_INLINED int16_t sum_list(const struct node *p);
NOT_INLINED int16_t bank_one(int16_t n);
NOT_INLINED int16_t bank_two(int16_t n);

NOT_INLINED int16_t factorial(uint8_t n);
NOT_INLINED int16_t mix(int8_t small, int16_t medium, int32_t large);
NOT_INLINED void move(Actor *actor, int8_t dx);
NOT_INLINED int16_t shadow(int16_t depth);
NOT_INLINED uint8_t pick(enum mood mood);
NOT_INLINED uint8_t tick(void);
NOT_INLINED void play(void);

#endif
