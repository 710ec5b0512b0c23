// The sprites of one draw: how many there are so far, and the curves of the emitter that is being added.
layout(std430, binding = 2) buffer Batch {
  uint total;
  uint covered;  // by that emitter, in parts of the picture
  vec4 ramps[];  // two for each LifeCurves::Ramp
};

const uint parts_a_picture = 64u;
