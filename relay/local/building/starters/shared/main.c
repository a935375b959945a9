/* Walk about the meadow and collect gems. */
#include "art.h"
#include "console.h"
#include "level.h"

#define CELL  16 /* pixels */
#define SPEED 2  /* pixels a frame */
#define INSET 2  /* how far the hero may overlap a bush */
#define REACH 12 /* how near a gem is collected */

#define NOTE_C6 1047
#define NOTE_G6 1568

/* Sprites, by slot and by picture. */
enum { HERO, GEM };

/* Background tiles. Each strip of 8 by 16 pixels takes two, and so a cell takes four. */
enum {
    TILE_GRASS = 0,
    TILE_TUFTS = 4,
    TILE_FLOWERS = 8,
    TILE_BUSH = 12,
    TILE_BAR = 16,
    TILE_LABEL = 20,
    TILE_DIGITS = 28
};

/* romtab and game.playtest.json read these by name. Not static, so that no optimiser removes one. */
int16_t hero_x = 2 * CELL, hero_y = 4 * CELL;
int16_t gem_x = 6 * CELL, gem_y = 4 * CELL;
uint8_t score;
uint8_t pad;
uint8_t ticks;
uint8_t chime_timer;
uint16_t seed = 1;

static void load_strips(uint8_t tile, const char *art, uint8_t width) {
    uint8_t x;
    for (x = 0; x < width; x += 8) {
        load_tile(tile++, art + x, width);
        load_tile(tile++, art + x + 8 * width, width);
    }
}

static void draw_strips(uint8_t column, uint8_t row, uint8_t tile, uint8_t count) {
    for (; count > 0; --count, ++column) {
        set_tile(column, row, tile++);
        set_tile(column, row + 1, tile++);
    }
}

static uint8_t tile_for(char cell) {
    switch (cell) {
    case ',': return TILE_TUFTS;
    case '*': return TILE_FLOWERS;
    case '#': return TILE_BUSH;
    case '=': return TILE_BAR;
    default: return TILE_GRASS;
    }
}

static void draw_level(void) {
    uint8_t x, y;
    for (y = 0; y < LEVEL_HEIGHT; ++y)
        for (x = 0; x < LEVEL_WIDTH; ++x) draw_strips(2 * x, 2 * y, tile_for(level[y][x]), 2);
    draw_strips(2, SCORE_ROW, TILE_LABEL, 4);
}

static void draw_score(void) {
    draw_strips(7, SCORE_ROW, TILE_DIGITS + 2 * (score / 10), 1);
    draw_strips(8, SCORE_ROW, TILE_DIGITS + 2 * (score % 10), 1);
}

static uint8_t is_solid(uint16_t x, uint16_t y) {
    char cell = level[y / CELL][x / CELL];
    return cell == '#' || cell == '=';
}

static void try_step(int16_t x, int16_t y) {
    int16_t left = x + INSET, right = x + CELL - 1 - INSET;
    int16_t top = y + INSET, bottom = y + CELL - 1 - INSET;
    if (is_solid(left, top) || is_solid(right, top)) return;
    if (is_solid(left, bottom) || is_solid(right, bottom)) return;
    hero_x = x;
    hero_y = y;
}

static void move_hero(void) {
    if (pad & PAD_LEFT) try_step(hero_x - SPEED, hero_y);
    if (pad & PAD_RIGHT) try_step(hero_x + SPEED, hero_y);
    if (pad & PAD_UP) try_step(hero_x, hero_y - SPEED);
    if (pad & PAD_DOWN) try_step(hero_x, hero_y + SPEED);
}

static uint8_t touches_gem(void) {
    int16_t dx = hero_x - gem_x, dy = hero_y - gem_y;
    return dx > -REACH && dx < REACH && dy > -REACH && dy < REACH;
}

/* Xorshift. It gives the same numbers in every game, so that a test can follow them. */
static uint8_t random_below(uint8_t limit) {
    seed ^= seed << 7;
    seed ^= seed >> 9;
    seed ^= seed << 8;
    return seed % limit;
}

static void collect_gem(void) {
    if (score < 99) ++score;
    debug_number("Took a gem. Score:", score);
    draw_score();
    play_note(NOTE_C6);
    chime_timer = 6;
    do {
        gem_x = CELL * random_below(LEVEL_WIDTH);
        gem_y = CELL * random_below(LEVEL_HEIGHT);
    } while (is_solid(gem_x, gem_y) || touches_gem());
}

static void update(void) {
    ++ticks;
    pad = read_pad();
    move_hero();
    if (touches_gem()) collect_gem();
    if (chime_timer > 0 && --chime_timer == 0) play_note(NOTE_G6);
    set_sprite(HERO, hero_x, hero_y, HERO);
    set_sprite(GEM, gem_x, ticks & 16 ? gem_y - 1 : gem_y, GEM);
}

void main(void) {
    console_init();
    load_strips(TILE_GRASS, cell_art, 80);
    load_strips(TILE_LABEL, label_art, 32);
    load_strips(TILE_DIGITS, digit_art, 80);
    load_sprite(HERO, hero_art, 0);
    load_sprite(GEM, gem_art, 1);
    draw_level();
    draw_score();
    screen_on();
    for (;;) {
        update();
        next_frame();
    }
}
