// What a vertex shader hands on for inputs.frag. A sprite or a mesh has one record, and a ribbon's segment has two.
#if PM_PLACE
flat PM_PASSED mat2x3 pm_centres;
PM_PASSED vec3 pm_point;
#endif
#if PM_ATTRIBUTES
flat PM_PASSED ivec2 pm_record_pair;
#endif
