// Soft edges, for a fragment shader. Names here begin with pm_, since a user's shader may be linked with them.
uniform sampler2D pm_scene_depth;
uniform bool pm_orthographic;
uniform float pm_depth_scale;
uniform vec4 pm_depth_plane;
uniform float pm_near_depth;

// 0 where the fragment touches the ground, a solid or the near plane, and 1 from `soft` metres away.
float pm_softness(float height, float soft) {
  vec3 depths = vec3(gl_FragCoord.z, texelFetch(pm_scene_depth, ivec2(gl_FragCoord.xy), 0).r, pm_near_depth);
  float horizon = dot(pm_depth_plane.xy, gl_FragCoord.xy) + pm_depth_plane.w;
  vec3 metres = pm_depth_scale * (pm_orthographic ? depths : 1.0 / max(horizon + pm_depth_plane.z * depths, 1e-12));
  // At a solid's multisampled outline the copy may be nearer than the fragment, whose other samples still show.
  float gap = min(abs(metres.y - metres.x), pm_orthographic ? soft : metres.x - metres.z);
  return smoothstep(0.0, soft, min(gap, height));
}
