// A record's pm_draw_style, for a vertex shader.
uniform bool pm_styled;  // if not, no record has one
uniform usamplerBuffer pm_styles;
uniform usamplerBuffer pm_style_indices;

#if PM_PIVOT || PM_BIAS
uniform vec4 pm_placings[PM_PARTS];  // each part's pivot and depth bias
#endif

struct Style {
  vec4 tint;
  float soft_scale;
};

int style_index_of(int record) { return pm_styled ? int(texelFetch(pm_style_indices, record).r) : 0; }

Style style_at(int index) {
  if (!pm_styled) return Style(vec4(1.0), 1.0);
  float words[5];
  for (int i = 0; i < 5; ++i) words[i] = uintBitsToFloat(texelFetch(pm_styles, 5 * index + i).r);
  return Style(vec4(words[0], words[1], words[2], words[3]), words[4]);
}
