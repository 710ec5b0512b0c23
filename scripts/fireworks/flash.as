// A burst lights the haze round it, in its own colour.

void init(Particle& p, double t) { fx::hsv(p.hue, 0.85, 0.15, p.r, p.g, p.b); }
