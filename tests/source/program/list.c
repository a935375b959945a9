#include "program.h"

struct node nodes[3];
struct node *head;

/* main.c has a static of the same name. */
static volatile int16_t counter = -22;

void link_nodes(void)
{
    nodes[0].value = 7; /* @link-first */
    nodes[0].next = &nodes[1];
    nodes[1].value = -2;
    nodes[1].next = &nodes[2];
    nodes[2].value = 30;
    nodes[2].next = 0;
    head = nodes;
}

int16_t sum_list(const struct node *p)
{
    register int16_t total = 0;
    while (p) { /* @sum-test */
        total += p->value; /* @sum-add */
        p = p->next; /* @sum-next */
    }
    return total + counter; /* @sum-return */
}
