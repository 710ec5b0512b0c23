// A particle's fields, for drawing. The numbers are those of `field` and `history_fields` in columns.hpp.
uniform double time;  // of the frame, on the clock of birth times
uniform vec3 origin;  // and the frame that the particles are in
uniform vec4 rotation;

#define FIELD(column) uintBitsToFloat(WORD(column, row))
#define TRIPLE(column) vec3(FIELD(column), FIELD(column + 1u), FIELD(column + 2u))

#define POSITION TRIPLE(0u)
#define VELOCITY TRIPLE(3u)
#define COLOR vec4(TRIPLE(6u), FIELD(9u))
#define SIZE FIELD(10u)
#define ASPECT FIELD(11u)
#define ANGLE FIELD(12u)
#define FRAME FIELD(14u)
#define LIFETIME FIELD(15u)
#define EXACT_AGE (time - packDouble2x32(uvec2(WORD(BIRTH, row), WORD(BIRTH + 1u, row))))
#define AGE float(EXACT_AGE)

#define EARLIER_POSITION TRIPLE(HISTORY)
#define EARLIER_COLOR vec4(TRIPLE(HISTORY + 3u), FIELD(HISTORY + 6u))
#define EARLIER_SIZE FIELD(HISTORY + 7u)
#define EARLIER_ANGLE FIELD(HISTORY + 8u)

vec3 outward(vec3 vector) {
  vec3 twice = 2.0 * cross(rotation.xyz, vector);
  return rotation.w == 1.0 && rotation.xyz == vec3(0.0) ? vector : vector + rotation.w * twice + cross(rotation.xyz, twice);
}
