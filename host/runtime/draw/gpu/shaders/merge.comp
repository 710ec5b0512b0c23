// One pass of a stable merge sort. An item finds its place by searching the run that its own is merged with.
layout(std430, binding = 1) readonly buffer From { uvec4 from[]; };  // a record, and three keys
layout(std430, binding = 3) writeonly buffer To { uvec4 to[]; };

uniform uint width;  // of the runs that are in order; a power of two

bool comes_before(uvec3 a, uvec3 b) { return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z; }

void main() {
  uint at = invocation();
  if (at >= total) return;
  uvec4 item = from[at];
  bool second = (at & width) != 0u;
  uint other = min((at ^ width) & ~(width - 1u), total);
  uint low = other;
  for (uint high = min(other + width, total); low < high;) {
    uint middle = (low + high) / 2u;
    uvec4 rival = from[middle];
    if (rival.yzw == item.yzw ? second : comes_before(rival.yzw, item.yzw)) {
      low = middle + 1u;
    } else {
      high = middle;
    }
  }
  to[(at & ~width) + low - other] = item;
}
