/* One screen, in cells of 16 by 16 pixels: '.' grass, ',' tufts, '*' flowers, '#' a bush, '=' the score bar.
   The bushes around it keep the hero inside. */
#define LEVEL_WIDTH  16
#define LEVEL_HEIGHT 14
#define SCORE_ROW    1 /* in tiles */

static const char level[LEVEL_HEIGHT][LEVEL_WIDTH + 1] = {
    "================",
    "================",
    "################",
    "#.*.....,...##.#",
    "#........*.....#",
    "#.,.........,..#",
    "#..##...,.#....#",
    "#...#.....#..*.#",
    "#*.....*.......#",
    "#.....,....##..#",
    "#..#........#.,#",
    "#..#..*..,.....#",
    "#,...........*.#",
    "################",
};
