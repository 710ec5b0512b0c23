// What ribbon.vert hands to ribbon.frag: a segment's two vertices. Pipelines defines the PM_ switches, and PM_PASSED as
// `out` or `in`.
flat PM_PASSED vec4 pm_ends;        // in pixels
flat PM_PASSED vec4 pm_cross_fades;
flat PM_PASSED vec4 pm_sizes;       // both radii, and both scales
flat PM_PASSED vec4 pm_spans;       // both u, and both opacities
flat PM_PASSED vec4 pm_old_color;
flat PM_PASSED vec4 pm_new_color;
flat PM_PASSED float pm_sides;  // -1 if they are swapped, and otherwise 1

#if PM_PLANE
PM_PASSED vec3 pm_on_strip;  // metres from the centre line, metres from that to the edge, and the fraction along
flat PM_PASSED vec2 pm_square_ends;  // 1 for each vertex that is one
#endif
#if PM_SOFT
PM_PASSED float pm_height;
flat PM_PASSED float pm_soft;
#endif
#if PM_SHADER
flat PM_PASSED vec4 pm_lives;  // the age and progress of each
flat PM_PASSED vec4 pm_shader_tint;
#endif

// A thinner ribbon is drawn this wide and fainter, so that it does not break up between pixels.
const float pm_least_radius = PM_NEAREST != 0 ? 1e-3 : 1.5;
