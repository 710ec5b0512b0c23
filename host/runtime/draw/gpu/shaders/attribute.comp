// Copies one attribute of an emitter's rows to the places that records.comp gives them.
layout(std430, binding = 3) writeonly buffer Attributes { uint values[]; };

uniform uint room;
uniform uint wanted;  // its column
uniform uint slot;
uniform uint slots;  // for each record

void main() {
  uint row = invocation();
  uint at = total + row;
  if (row >= count || at >= room) return;
#define COPY_IF_WANTED(column) if (column == wanted) values[slots * at + slot] = WORD(column, row);
  EACH_WORD(COPY_IF_WANTED)
}
