#include "front_end/writer.hpp"

#include <array>
#include <limits>

namespace polymote::angelscript {

Writer::Writer(const Index& index, const std::string& name, const std::string& file, uint32_t parameter_count)
    : GraphWriter(name, file, parameter_count, file.empty() ? PM_GRAPH_MODEL : 0),
      catches_(index.program().catches()),
      raiser_(constant(term::function(index.code_of({Subject::Kind::raise})))) {}

Operand Writer::zero(int type) {
  if (!is_primitive(type)) return nil();
  if (type == asTYPEID_BOOL) return boolean(false);
  return type == asTYPEID_FLOAT || type == asTYPEID_DOUBLE ? number(0) : integer(0);
}

// After a bail the host counts on the interpreter to do as the graph says, or to stop. A `catch` may do anything.
void Writer::bail(uint32_t code, Operand condition) {
  if (catches_) {
    when(condition, [&] { raise(); });
  } else {
    emit(code, PM_NONE, {condition});
  }
}

void Writer::check_divisor(Operand divisor) {
  if (catches_) bail_if(op(PM_OP_EQUAL, {divisor, integer(0)}));
}

void Writer::raise() {
  if (catches_) {
    unsupported("it can raise an exception, and a 'catch' runs in the interpreter; test the value first");
  } else {
    emit(PM_OP_FAIL, PM_NONE, {});
  }
}

Operand Writer::typed(Operand value, int type) {
  switch (type) {
    case asTYPEID_BOOL: return op(PM_OP_TRUTHY_NONZERO, {value});
    case asTYPEID_FLOAT: return op(PM_OP_FLOAT32_FROM_BITS, {value});
    case asTYPEID_DOUBLE: return op(PM_OP_FLOAT64_FROM_BITS, {value});
    default: return value;
  }
}

Operand Writer::widened(Operand value, int type) {
  switch (type) {
    case asTYPEID_INT8: return op(PM_OP_WRAP_SIGNED, {value, integer(8)});
    case asTYPEID_INT16: return op(PM_OP_WRAP_SIGNED, {value, integer(16)});
    case asTYPEID_INT32: return op(PM_OP_WRAP_SIGNED, {value, integer(32)});
    case asTYPEID_UINT8: return op(PM_OP_WRAP_UNSIGNED, {value, integer(8)});
    case asTYPEID_UINT16: return op(PM_OP_WRAP_UNSIGNED, {value, integer(16)});
    case asTYPEID_UINT32: return op(PM_OP_WRAP_UNSIGNED, {value, integer(32)});
    default: return is_enum(type) ? op(PM_OP_WRAP_SIGNED, {value, integer(32)}) : value;
  }
}

Operand Writer::less_unsigned64(Operand left, Operand right) {
  const Operand sign = integer(std::numeric_limits<int64_t>::min());
  return op(PM_OP_LESS, {op(PM_OP_BIT_XOR, {left, sign}), op(PM_OP_BIT_XOR, {right, sign})});
}

Operand Writer::get(Operand object, Operand name, int type) {
  return or_raise(type == asTYPEID_VOID || is_handle(type) ? PM_OP_GET_RAW : PM_OP_GET, std::array{object, name});
}

Operand Writer::get(Operand object, Key hidden) { return or_raise(PM_OP_GET, std::array{object, key(hidden)}); }

void Writer::set(Operand object, Operand name, Operand value, int type) {
  emit(type != asTYPEID_VOID && is_primitive(type) ? PM_OP_SET : PM_OP_SET_RAW, PM_NONE, {object, name, value},
       raiser_);
}

Operand Writer::is_instance(Operand type, const std::vector<asITypeInfo*>& classes) {
  Operand fits = boolean(false);
  for (const asITypeInfo* candidate : classes)
    fits = either(fits, op(PM_OP_SAME, {type, integer(candidate->GetTypeId())}));
  return fits;
}

Operand Writer::new_string(Operand text) {
  const Operand object = op(PM_OP_NEW, {});
  set(object, Key::text, text);
  return object;
}

}  // namespace polymote::angelscript
