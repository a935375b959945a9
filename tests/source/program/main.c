/* It plays the same round for ever, with no picture and no interrupt. */
#include "program.h"
#include "banks.h"

Actor hero;
struct point coins[COIN_COUNT];
union word packed;
int8_t chill = -5;
int32_t distance = -100000;
const uint8_t primes[4] = {2, 3, 5, 7};
volatile uint16_t rounds;
volatile int16_t results[8];

/* list.c has a static of the same name. */
static volatile uint8_t counter = 11;

int16_t factorial(uint8_t n)
{
    int16_t below;
    if (n <= 1) /* @factorial-test */
        return 1; /* @factorial-base */
    below = factorial(n - 1); /* @factorial-call */
    return below * n; /* @factorial-return */
}

int16_t mix(int8_t small, int16_t medium, int32_t large)
{
    int16_t sum = small + medium; /* @mix-first */
    int32_t wide = large + sum;
    distance = wide; /* @mix-store */
    return sum; /* @mix-return */
}

void move(Actor *actor, int8_t dx)
{
    struct point before;
    before.x = actor->at.x; /* @move-first */
    before.y = actor->at.y;
    actor->at.x = before.x + dx; /* @move-store */
    actor->at.y = before.y - 1;
}

int16_t shadow(int16_t depth)
{
    volatile int16_t value = depth + 1;
    results[6] = value; /* @shadow-outer */
    {
        volatile int16_t value = depth + 20;
        volatile uint8_t inner = 7;
        results[6] = value + inner; /* @shadow-inner */
    }
    return value; /* @shadow-after */
}

uint8_t pick(enum mood mood)
{
    uint8_t picked = 0;
    switch (mood) { /* @pick-switch */
    case CALM:
        picked = primes[0];
        break;
    case ANGRY:
        picked = primes[2]; /* @pick-angry */
        break;
    default:
        picked = counter;
    }
    return picked; /* @pick-return */
}

uint8_t tick(void)
{
    static uint8_t calls = 100;
    ++calls; /* @tick-count */
    return calls; /* @tick-return */
}

static void set_up(void)
{
    uint8_t i;
    hero.at.x = 300; /* @set-up-first */
    hero.at.y = -20;
    hero.speed = -3;
    hero.lives = 200;
    hero.mood = ANGRY;
    hero.flags.is_alive = 1;
    hero.flags.level = 5;
    hero.flags.keys = 9;
    hero.name[0] = 'A';
    hero.name[1] = 'l';
    packed.whole = 0x1234;
    for (i = 0; i < COIN_COUNT; ++i) { /* @loop */
        coins[i].x = 10 * (i + 1); /* @loop-body */
        coins[i].y = -1 - i;
    }
    link_nodes();
}

void play(void)
{
    set_up(); /* @play-first */
    results[0] = factorial(5); /* @call-factorial */
    results[1] = mix(chill, 1000, 70000); /* @call-mix */
    move(&hero, hero.speed); /* @call-move */
    results[2] = shadow(3); /* @call-shadow */
    results[3] = pick(hero.mood); /* @call-pick */
    results[4] = sum_list(head); /* @call-sum */
    SELECT_BANK(1);
    results[5] = bank_one(40); /* @call-bank-one */
    SELECT_BANK(2);
    results[7] = bank_two(40); /* @call-bank-two */
    tick(); /* @call-tick */
}

void main(void)
{
    for (;;) {
        play(); /* @call-play */
        ++rounds; /* @round-done */
    }
}
