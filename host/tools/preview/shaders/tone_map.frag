// The finished picture: the particles over the stage, or alone with an alpha.
uniform sampler2D halo;
uniform float bloom;

in vec2 uv;
out vec4 color;

vec4 bloomed(vec4 light, float fraction) { return blooms ? mix(light, texture(halo, uv), fraction) : light; }

// A halo that reached the edge of a cut-out would show the frame as a rectangle. Squared, the fade is even in sRGB.
float inside_edges() {
  vec2 inside = smoothstep(0.0, 0.15, min(uv, 1.0 - uv));
  return inside.x * inside.x * inside.y * inside.y;
}

// One alpha cannot give all three channels their look over white. So a stage near white takes on the cut-out's error,
// and what is seen there is what an export gives.
vec3 error_over_white(vec4 particles) {
  vec4 cut = cut_out(particles);
  return min(cut.rgb + 1.0 - cut.a, 1.0) - show(over(particles, vec3(1.0)).rgb, surface_of(particles) + 1.0 - particles.a);
}

vec3 on_stage(vec4 particles, vec3 stage) {
  float surface = surface_of(particles) + (1.0 - particles.a) * peak(stage);
  vec3 shown = show(bloomed(over(particles, stage), bloom).rgb, surface);
  if (pale) shown += smoothstep(0.5, 1.0, trough(stage)) * (1.0 - bloom) * error_over_white(particles);
  return shown;
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 particles = sanitised(texelFetch(particle_layer, pixel, 0));
  if (has_backdrop) {
    color = vec4(on_stage(particles, finite(texelFetch(backdrop_layer, pixel, 0).rgb)) + dither(), 1.0);
  } else {
    vec4 cut = cut_out(bloomed(particles, bloom * inside_edges()));
    color = straight ? straightened(cut) : cut;
  }
}
