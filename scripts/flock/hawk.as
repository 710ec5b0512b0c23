// The hawk swoops through the flock. The birds learn where it is from the param that `tick` sets.

void tick(Emitter& e, double dt) {
  if (params.hunts > 0) {
    fx::set_param("hawk_x", 1.5 * params.range * cos(0.55 * e.time));
    fx::set_param("hawk_y", 0.4 * params.range * sin(0.8 * e.time));
    fx::set_param("hawk_z", 0.6 * params.range * sin(1.1 * e.time));
  }
}

void update(Particle& p, double dt) {
  p.vx = params.hawk_x - p.x;  // turns the mesh
  p.vy = params.hawk_y - p.y;
  p.vz = params.hawk_z - p.z;
  p.x = params.hawk_x;
  p.y = params.hawk_y;
  p.z = params.hawk_z;
  p.aspect = 0.6 + 0.45 * sin(6 * p.age);  // scales the mesh's height, which beats its wings
}
