#include "front_end/graphs.hpp"

#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace polymote::python {
namespace {

using Names = std::unordered_map<std::string_view, uint32_t>;

// clang-format off
#define OP(name) {#name, PM_OP_##name}
uint32_t operation_named(std::string_view name) {
  static const Names names{
      OP(JUMP), OP(BRANCH), OP(RETURN), OP(FAIL), OP(UNSUPPORTED), OP(BAIL_IF), OP(FAULT_IF),
      OP(MOVE), OP(SELECT), OP(CALL), OP(CALL_NAMED), OP(ARGUMENTS), OP(NAMED), OP(CLOSURE), OP(CAPTURES),
      OP(PACK), OP(PICK), OP(SLICE), OP(COUNT),
      OP(NEW), OP(GET), OP(GET_RAW), OP(SET), OP(SET_RAW), OP(KEYS),
      OP(IS), OP(SAME), OP(EQUAL), OP(LESS), OP(LESS_EQUAL), OP(NOT), OP(TRUTHY_NONZERO),
      OP(ADD_WRAP), OP(SUB_WRAP), OP(MUL_WRAP),
      OP(ADD_EXACT), OP(SUB_EXACT), OP(MUL_EXACT), OP(NEG_EXACT), OP(ABS_EXACT),
      OP(DIV_IEEE), OP(DIV_CHECKED), OP(DIV_FLOOR_CHECKED), OP(MOD_FLOOR_CHECKED), OP(POW),
      OP(BIT_AND), OP(BIT_OR), OP(BIT_XOR), OP(BIT_NOT), OP(SHIFT_LEFT_EXACT), OP(SHIFT_RIGHT_ARITHMETIC),
      OP(TO_FLOAT), OP(TO_INTEGER), OP(FLOOR), OP(CEIL), OP(TRUNC), OP(ROUND_EVEN), OP(COPYSIGN)};
  return names.at(name);
}
#undef OP

#define KIND(name) {#name, PM_TERM_##name}
uint32_t kind_named(std::string_view name) {
  static const Names names{
      KIND(NIL), KIND(BOOLEAN), KIND(INTEGER), KIND(FLOAT), KIND(STRING), KIND(SYMBOL), KIND(OBJECT), KIND(FUNCTION),
      KIND(OPERATION), KIND(HOST_FUNCTION), KIND(RECORD), KIND(OPAQUE)};
  return names.at(name);
}
#undef KIND
// clang-format on

/// The items of a tuple or a list.
std::span<PyObject*> items_of(py::handle sequence) {
  return {PySequence_Fast_ITEMS(sequence.ptr()), static_cast<size_t>(PySequence_Fast_GET_SIZE(sequence.ptr()))};
}

const char* text_of(PyObject* string) {
  const char* bytes = PyUnicode_AsUTF8(string);
  if (bytes == nullptr) throw py::error_already_set();
  return bytes;
}

template <class Integer>
Integer integer_of(PyObject* number) {
  return static_cast<Integer>(PyLong_AsLongLong(number));
}

}  // namespace

pm_term read_constant(py::handle constant) {
  const std::string_view name = text_of(items_of(constant)[0]);
  PyObject* value = items_of(constant)[1];
  if (name == "KINDS") {
    int64_t kinds = 0;
    for (PyObject* kind : items_of(value)) kinds |= int64_t{1} << kind_named(text_of(kind));
    return term::integer(kinds);
  }
  switch (const uint32_t kind = kind_named(name)) {
    case PM_TERM_FLOAT: return term::number(PyFloat_AS_DOUBLE(PyTuple_GET_ITEM(value, 0)));
    case PM_TERM_FUNCTION: return term::function(integer_of<uint64_t>(value));
    case PM_TERM_OPERATION: return term::operation(operation_named(text_of(value)));
    case PM_TERM_STRING:
    case PM_TERM_HOST_FUNCTION:
    case PM_TERM_OPAQUE: return {kind, 0, {.string = text_of(value)}, 0};
    default: return {kind, 0, {.integer = integer_of<int64_t>(value)}, 0};
  }
}

const pm_graph& read_graph(py::handle description, std::list<GraphWriter>& graphs) {
  const std::span<PyObject*> parts = items_of(description);
  const auto parameter_count = integer_of<uint32_t>(parts[3]);
  GraphWriter& graph = graphs.emplace_back(text_of(parts[0]), PyBytes_AsString(parts[1]), parameter_count,
                                           parts[2] == Py_True ? uint32_t{PM_GRAPH_MODEL} : 0);
  graph.slot(integer_of<uint32_t>(parts[4]) - parameter_count);
  std::vector<int32_t> operands;
  for (PyObject* instruction : items_of(parts[5])) {
    const std::span<PyObject*> fields = items_of(instruction);
    operands.clear();
    for (PyObject* operand : items_of(fields[4])) operands.push_back(integer_of<int32_t>(operand));
    graph.at_line(integer_of<uint32_t>(fields[1]));
    graph.emit(operation_named(text_of(fields[0])), integer_of<int32_t>(fields[2]), operands,
               integer_of<int32_t>(fields[3]));
  }
  for (PyObject* constant : items_of(parts[6])) graph.constant(read_constant(constant));
  return graph.finish();
}

}  // namespace polymote::python
