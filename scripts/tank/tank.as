// The arrow keys point the way, and the tank turns to it and gathers speed. Space fires.

const double MIN_SPEED = 5, MAX_SPEED = 20;  // metres a second
const double ACCELERATION = 10;
const double TURN_RATE = 5;  // radians a second

double speed = MIN_SPEED;
double heading = 0;

int axis(const string &in plus, const string &in minus) {
  return (keys::held(plus) ? 1 : 0) - (keys::held(minus) ? 1 : 0);
}

// Turns towards a direction, the short way round.
void steer(double x, double z, double dt) {
  double off = atan2(x, z) - heading;
  off = atan2(sin(off), cos(off));
  heading += fx::clamp(off, -TURN_RATE * dt, TURN_RATE * dt);
  body::set_euler(0, heading, 0);
}

void update(double dt) {
  int x = axis("left", "right"), z = axis("up", "down");  // the camera looks along +Z, so +X is on the left
  double throttle = 0;
  if (x != 0 || z != 0) {
    steer(x, z, dt);
    speed = min(speed + ACCELERATION * dt, MAX_SPEED);
    body::translate_local(0, 0, speed * dt);
    throttle = speed / MAX_SPEED;
  } else {
    speed = MIN_SPEED;
  }
  effects::set("exhaust", "throttle", throttle);
  if (keys::pressed("space")) effects::play("gun");
}
