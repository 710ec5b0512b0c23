// A frame's two layers, in linear light. Film defines `staged` and the other constants before this.
uniform sampler2D particle_layer;  // premultiplied
uniform sampler2D stage_layer;

vec4 mended(vec4 particles) { return vec4(finite(particles.rgb), particles.a > 0.0 ? min(particles.a, 1.0) : 0.0); }

// The light of both, and the particles' alpha.
vec4 over(vec4 particles, vec3 stage) { return vec4(particles.rgb + (1.0 - particles.a) * stage, particles.a); }
