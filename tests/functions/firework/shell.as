void tick(Emitter& e, double dt) {
    e.x = e.time;
    e.per_metre = 3;
    if (e.alive == 20) fx::emit("stars", 2);
}

void init(Particle& p, double t) {
    p.y = 0.1;
    p.vy = fx::rand(-3, 1);
    p.lifetime = fx::rand(0.2, 0.5);
    if (p.id % 7 == 0) fx::event("launch");
}

void update(Particle& p, double dt) {
    double x, z;
    fx::curl(p.x, p.y, p.age, x, void, z);
    p.vx += x * dt;
    p.vz += z * dt;
    p.r *= 0.99;
    if (fx::noise(p.id, p.age * 9, 0) > 0.4) fx::emit("stars", 1.5);
    p.r += 0.001;
}

void on_hit(Particle& p, double nx, double ny, double nz) {
    p.g = ny + nx - nz;
    fx::event(p.vy > 1 ? "bang" : "tap");
}

void on_death(Particle& p) {
    p.y += 1;
    fx::emit("stars", fx::rand(0, 4));
    fx::event("boom");
}
