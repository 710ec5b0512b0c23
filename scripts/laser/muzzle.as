// The glare at the muzzle takes the beam's colour.

void init(Particle& p, double t) { fx::hsv(params.hue, 0.85, 4 * params.power, p.r, p.g, p.b); }
