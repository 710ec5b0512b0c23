// Where the laser points. The beam and the cut both include this file, so they always meet.

namespace aim {

// The point of the plate at time `t`. Two circles, one rolling in the other, trace a five-pointed star.
void target(double t, double& out x, double& out y, double& out z) {
  double turn = t * params.sweep;
  x = 2.44;
  y = 1.55 + 0.7 * cos(2 * turn) + 0.42 * cos(3 * turn);
  z = 0.7 * sin(2 * turn) - 0.42 * sin(3 * turn);
}

}
