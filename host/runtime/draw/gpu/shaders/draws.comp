// Writes the indirect commands for a batch's quads, or completes those for its mesh's parts.
layout(std430, binding = 3) writeonly buffer Draws { uint commands[]; };

uniform bool instanced;
uniform uint draws;
uniform uint quads_a_draw;

void main() {
  uint draw = invocation();
  if (draw >= draws) return;
  if (instanced) {
    commands[5u * draw + 1u] = total;
    return;
  }
  uint first = draw * quads_a_draw;
  commands[5u * draw] = 6u * min(total - min(total, first), quads_a_draw);  // indices
  commands[5u * draw + 1u] = 1u;                                            // instances
  commands[5u * draw + 2u] = 0u;                                            // the first index
  commands[5u * draw + 3u] = 4u * first;                                    // the first vertex
  commands[5u * draw + 4u] = 0u;                                            // the first instance
}
