// What sprite.vert hands to sprite.frag. Pipelines defines the PM_ switches, and PM_PASSED as `out` or `in`.
#if PM_MESH
#define PM_COLOR_PASSED centroid PM_PASSED  // each vertex has its own
#else
#define PM_COLOR_PASSED flat PM_PASSED
#endif

PM_PASSED vec2 pm_uv;
PM_COLOR_PASSED vec4 pm_tint;  // as blending needs it
flat PM_PASSED int pm_image;

#if PM_SOFT
PM_PASSED float pm_height;
flat PM_PASSED float pm_soft;
#endif

#if PM_FLIPBOOK
flat PM_PASSED vec4 pm_cells;   // the column and row of this frame and of the next
flat PM_PASSED vec3 pm_grid;    // a cell's fraction of the width and the height, and the next frame's weight
flat PM_PASSED vec4 pm_texels;  // as PM_CELL
#endif

#if PM_SHADER
PM_COLOR_PASSED vec4 pm_color;
flat PM_PASSED vec4 pm_shader_tint;
flat PM_PASSED vec3 pm_life;     // age, progress and the random number
flat PM_PASSED vec4 pm_weights;  // as PM_BLEND, but with the fraction of light that is left in w
#endif
