// Soft edges, for a fragment shader. Names here begin with pm_, since a user's shader may be linked with them.
uniform sampler2D pm_stage_depth;
uniform bool pm_orthographic;
uniform float pm_depth_scale;

// 0 where the fragment touches the ground, a solid or the near plane, and 1 from `soft` metres away.
float pm_softness(float height, float soft) {
  vec2 depths = vec2(gl_FragCoord.z, texelFetch(pm_stage_depth, ivec2(gl_FragCoord.xy), 0).r);
  vec2 metres = pm_depth_scale * (pm_orthographic ? depths : 1.0 / max(1.0 - depths, 1e-12));
  float gap = min(metres.y - metres.x, pm_orthographic ? soft : metres.x - pm_depth_scale);
  return smoothstep(0.0, soft, min(gap, height));
}
