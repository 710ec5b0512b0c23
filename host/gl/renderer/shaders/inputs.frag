// The functions that a user's shader declares for what it reads beyond its Particle.
float pm_between = 0.0;  // from a ribbon's first vertex to its second

#if PM_ATTRIBUTES
uniform samplerBuffer pm_attributes;
uniform int pm_attribute_stride;

float pm_attribute(int slot) {
  ivec2 at = pm_record_pair * pm_attribute_stride + slot;
  float first = texelFetch(pm_attributes, at.x).r;
  return pm_between > 0.0 ? mix(first, texelFetch(pm_attributes, at.y).r, pm_between) : first;
}
#endif

#if PM_PLACE
uniform vec3 pm_world_origin;
uniform vec2 pm_top_left;  // the viewport, in the framebuffer's pixels
uniform vec2 pm_to_bottom_right;
uniform vec2 pm_first_pixel;  // of the part of it that may be read
uniform vec2 pm_last_pixel;
uniform float pm_eye_depth;
uniform sampler2D pm_scene_color;
uniform bool pm_mirrored;
uniform bool pm_has_ground;    // which is not in the depth buffer, since its mirror images are
uniform vec3 pm_ground_depth;  // the depth that it would have there: its change across and up, and its value at (0, 0)

vec2 pm_pixel_at(vec2 uv) { return clamp(pm_top_left + uv * pm_to_bottom_right, pm_first_pixel + 0.5, pm_last_pixel + 0.5); }

// Metres in front of the eye. Where there is nothing, it is the distance of the far plane.
float pm_metres(float depth, vec2 pixel) {
  if (pm_orthographic) return pm_depth_scale * (depth - pm_eye_depth);
  return pm_depth_scale / max(dot(pm_depth_plane.xy, pixel) + pm_depth_plane.w + pm_depth_plane.z * depth, 1e-12);
}

vec3 pm_position() { return pm_world_origin + mix(pm_centres[0], pm_centres[1], pm_between); }
vec3 pm_fragment_position() { return pm_world_origin + pm_point; }
vec2 pm_screen_uv() { return (gl_FragCoord.xy - pm_top_left) / pm_to_bottom_right; }
float pm_depth() { return pm_metres(gl_FragCoord.z, gl_FragCoord.xy); }

vec3 pm_scene_color_at(vec2 uv) {
  return textureLod(pm_scene_color, pm_pixel_at(uv) / vec2(textureSize(pm_scene_color, 0)), 0.0).rgb;
}

float pm_scene_depth_at(vec2 uv) {
  vec2 pixel = pm_pixel_at(uv);
  float solid = pm_metres(texelFetch(pm_scene_depth, ivec2(pixel), 0).r, pixel);
  if (!pm_has_ground) return solid;
  float ground = pm_metres(dot(pm_ground_depth, vec3(pixel, 1.0)), pixel);
  // A mirror image is beyond the ground, so it takes the ground to be as far behind it as it is in front.
  return min(solid, pm_mirrored ? pm_depth() + abs(pm_depth() - ground) : ground);
}
#endif
