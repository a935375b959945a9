// It is compiled in place of main.c of the common program.
namespace game {
struct Body { short x = 3, y = -4; };
struct Named { short x = 9; };
struct Hero : Body {
    static int count;
    unsigned char lives = 2;
    virtual int hurt(int &by);
};
struct Twice : Body, Named {};
int Hero::count = -1;
Hero hero;
Twice twice;
static volatile short secret = -8;

__attribute__((noipa)) int Hero::hurt(int &by)
{
    static volatile int hurts = 70;
    count = hurts + by + secret; /* @hurt */
    return lives;
}
}

int main()
{
    for (int by = 6;;) game::hero.hurt(by);
}
