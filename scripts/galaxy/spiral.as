// The shape of the arms, which the stars and the clouds share.

namespace spiral {

const double SPIN = 0.085;  // radians a second

// A random number from -1 to 1 that is most often near 0.
double bell() {
  double first = fx::rand();
  return first - fx::rand();
}

// The heading, at time 0 and at this radius, of the arm that a particle belongs to.
double heading(int64 id, double radius) {
  int arms = int(params.arms);
  int64 arm = id % arms;
  double kink = 0.22 * fx::noise(radius * 0.7, arm + 0.5, 0.5);
  return arm * (2 * fx::PI / arms) - params.twist * log(radius + 0.8) + kink;
}

}
