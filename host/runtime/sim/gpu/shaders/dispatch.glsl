layout(local_size_x = GROUP_SIZE) in;

// A dispatch has several rows of groups where one would pass the driver's limit.
uint invocation() {
  return (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * uint(GROUP_SIZE) + gl_LocalInvocationID.x;
}

uvec2 groups_for(uint invocations) {
  uint groups = (invocations + uint(GROUP_SIZE) - 1u) / uint(GROUP_SIZE);
  uint across = clamp(groups, 1u, MAX_GROUPS);
  return uvec2(across, (groups + across - 1u) / across);
}
