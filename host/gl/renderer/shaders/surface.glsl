// What surface.vert hands to surface.frag. Places and directions are those of the particle, even in its mirror image.
#if PM_MESH
flat PM_PASSED int pm_anticlockwise;  // 1 if a triangle that shows its front runs that way on the picture
#endif

#if PM_MESH && PM_DISTORT
PM_PASSED vec2 pm_bulge;  // its normal times its size, in pixels
#endif

#if PM_OPAQUE
flat PM_PASSED float pm_cover;  // below 1 in a mirror image
#endif

#if PM_LIT
PM_PASSED vec3 pm_from_centre;
flat PM_PASSED vec3 pm_centre;
#if PM_MESH
PM_PASSED vec3 pm_normal;
#else
flat PM_PASSED vec3 pm_to_eye;
flat PM_PASSED int pm_lit_as;  // 0 if it is not lit, 1 as a plane, and 2 as a ball
#endif
#endif
