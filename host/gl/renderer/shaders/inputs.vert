// Sets the outputs in inputs.glsl. The places are not mirrored in the ground.
void pass_inputs(ivec2 records, mat2x3 centres, vec3 point) {
#if PM_PLACE
  pm_centres = centres;
  pm_point = point;
#endif
#if PM_ATTRIBUTES
  pm_record_pair = records;
#endif
}
