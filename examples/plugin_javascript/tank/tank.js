// The arrow keys point the way, and the tank turns to it and gathers speed. Space fires.

const MIN_SPEED = 5, MAX_SPEED = 20; // metres a second
const ACCELERATION = 10;
const TURN_RATE = 5; // radians a second

var speed = MIN_SPEED;
var heading = 0;

function axis(plus, minus) {
  return (keys.held(plus) ? 1 : 0) - (keys.held(minus) ? 1 : 0);
}

// Turns towards a direction, the short way round.
function steer(x, z, dt) {
  var off = Math.atan2(x, z) - heading;
  off = Math.atan2(Math.sin(off), Math.cos(off));
  heading += fx.clamp(off, -TURN_RATE * dt, TURN_RATE * dt);
  body.set_euler(0, heading, 0);
}

function update(dt) {
  const x = axis("left", "right"), z = axis("up", "down"); // the camera looks along +Z, so +X is on the left
  var throttle = 0;
  if (x !== 0 || z !== 0) {
    steer(x, z, dt);
    speed = Math.min(speed + ACCELERATION * dt, MAX_SPEED);
    body.translate_local(0, 0, speed * dt);
    throttle = speed / MAX_SPEED;
  } else {
    speed = MIN_SPEED;
  }
  effects.set("exhaust", "throttle", throttle);
  if (keys.pressed("space")) effects.play("gun");
}
