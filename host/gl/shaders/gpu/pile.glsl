// The sprites of one draw: how many there are so far, and then its indirect commands.
layout(std430, binding = 2) buffer Pile {
  uint total;
  uint covered;  // by the layer in hand, in parts of the picture
  uint commands[];
};

const uint parts_a_picture = 64u;
