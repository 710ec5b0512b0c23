#include "part.as"  // HERE

void step(Cell& c, double k) {
    c.w = bump(c.u);
}
