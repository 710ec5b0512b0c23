#include "graphs.hpp"

#include <polymote/ext/draft/compile.hpp>

#include <span>
#include <string_view>
#include <unordered_map>
#include <utility>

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
std::span<PyObject*> items(py::handle sequence) {
  return {PySequence_Fast_ITEMS(sequence.ptr()), static_cast<size_t>(PySequence_Fast_GET_SIZE(sequence.ptr()))};
}

const char* text(PyObject* string) {
  const char* bytes = PyUnicode_AsUTF8(string);
  if (bytes == nullptr) throw py::error_already_set();
  return bytes;
}

template <class Integer>
Integer integer(PyObject* number) {
  return static_cast<Integer>(PyLong_AsLongLong(number));
}

template <class Item>
uint32_t count(const std::vector<Item>& all) {
  return static_cast<uint32_t>(all.size());
}

}  // namespace

pm_term read_constant(py::handle constant) {
  const std::string_view name = text(items(constant)[0]);
  PyObject* value = items(constant)[1];
  if (name == "KINDS") {
    int64_t kinds = 0;
    for (PyObject* kind : items(value)) kinds |= int64_t{1} << kind_named(text(kind));
    return term::integer(kinds);
  }
  switch (const uint32_t kind = kind_named(name)) {
    case PM_TERM_FLOAT: return term::number(PyFloat_AS_DOUBLE(PyTuple_GET_ITEM(value, 0)));
    case PM_TERM_FUNCTION: return term::function(integer<uint64_t>(value));
    case PM_TERM_OPERATION: return term::operation(operation_named(text(value)));
    case PM_TERM_STRING:
    case PM_TERM_HOST_FUNCTION:
    case PM_TERM_OPAQUE: return {kind, 0, {.string = text(value)}, 0};
    default: return {kind, 0, {.integer = integer<int64_t>(value)}, 0};
  }
}

Graph::Graph(py::object description) : description_(std::move(description)) {
  const std::span<PyObject*> parts = items(description_);
  for (PyObject* instruction : items(parts[5])) {
    const std::span<PyObject*> fields = items(instruction);
    const std::span<PyObject*> operands = items(fields[4]);
    instructions_.push_back({operation_named(text(fields[0])), integer<uint32_t>(fields[1]),
                             integer<int32_t>(fields[2]), integer<int32_t>(fields[3]), count(operands_),
                             static_cast<uint32_t>(operands.size())});
    for (PyObject* operand : operands) operands_.push_back(integer<int32_t>(operand));
  }
  for (PyObject* constant : items(parts[6])) constants_.push_back(read_constant(constant));
  table_ = {.name = text(parts[0]),
            .file = PyBytes_AsString(parts[1]),
            .flags = parts[2] == Py_True ? uint32_t{PM_GRAPH_MODEL} : 0,
            .parameter_count = integer<uint32_t>(parts[3]),
            .slot_count = integer<uint32_t>(parts[4]),
            .instruction_count = count(instructions_),
            .operand_count = count(operands_),
            .constant_count = count(constants_),
            .instructions = instructions_.data(),
            .operands = operands_.data(),
            .constants = constants_.data()};
}

}  // namespace polymote::python
