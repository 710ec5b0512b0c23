// Enough light overflows float16, and blending can then make NaN of it. Neither may spread.
vec3 finite(vec3 light) {
  const vec3 most = vec3(6e4);
  return mix(most, light, lessThan(light, most));
}

// A frame's two layers, in linear light. PostProcess defines `has_backdrop` and the other constants before this.
uniform sampler2D particle_layer;  // premultiplied
uniform sampler2D backdrop_layer;

vec4 sanitised(vec4 particles) { return vec4(finite(particles.rgb), particles.a > 0.0 ? min(particles.a, 1.0) : 0.0); }

// The light of both, and the particles' alpha.
vec4 over(vec4 particles, vec3 stage) { return vec4(particles.rgb + (1.0 - particles.a) * stage, particles.a); }
