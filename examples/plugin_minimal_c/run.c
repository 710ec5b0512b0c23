/* The interpreter. The parser has checked the types, so every value is a double here, and a boolean is 0 or 1. */
#include "formula.h"

typedef struct machine {
  const script* script;
  const pm_batch* batch;
  const formula* code;
  double slots[PM_MAX_VALUES + MAX_INSTRUCTIONS];
} machine;

static const pm_term* constant_at(const machine* m, int32_t operand) { return &m->code->constants[-1 - operand]; }

static double value_of(const machine* m, int32_t operand) {
  return operand >= 0 ? m->slots[operand] : constant_at(m, operand)->as.number;
}

/* A record is a parameter, or a constant that names a global. A global has only row 0. */
static pm_column column_of(const machine* m, int32_t record, size_t field) {
  if (record >= 0) return m->batch->arguments[record][field];
  return (pm_column){m->script->environment->globals[constant_at(m, record)->as.integer].columns[field].data, 0};
}

static double read_cell(pm_column column, uint32_t type, size_t row) {
  switch (type) {
    case PM_FLOAT32: return ((float*)column.data)[row * column.stride];
    case PM_INT64: return (double)((int64_t*)column.data)[row * column.stride];
    case PM_BOOL: return ((uint8_t*)column.data)[row * column.stride];
    default: return ((double*)column.data)[row * column.stride];
  }
}

static void write_cell(pm_column column, uint32_t type, size_t row, double value) {
  switch (type) {
    case PM_FLOAT32: ((float*)column.data)[row * column.stride] = (float)value; break;
    case PM_INT64: ((int64_t*)column.data)[row * column.stride] = (int64_t)value; break;
    case PM_BOOL: ((uint8_t*)column.data)[row * column.stride] = value != 0; break;
    default: ((double*)column.data)[row * column.stride] = value;
  }
}

static bool fits(const machine* m, uint32_t line, const char* name, uint32_t type, double value) {
  if (type != PM_INT64 || (value >= -0x1p63 && value < 0x1p63 && value == (double)(int64_t)value)) return true;
  return report(m->script->context, line, "'%s' takes an integer, not %g", name, value);
}

static bool call_host(machine* m, const pm_instruction* at, const pm_function* function) {
  pm_value arguments[PM_MAX_VALUES];
  pm_value results[PM_MAX_VALUES];
  for (size_t i = 0; i < function->parameter_count; ++i) {
    const pm_parameter* parameter = &function->parameters[i];
    const int32_t operand = m->code->operands[at->first_operand + 1 + i];
    if (parameter->type == PM_STRING) {
      arguments[i].string = constant_at(m, operand)->as.string;
    } else if (parameter->type == PM_FLOAT64) {
      arguments[i].number = value_of(m, operand);
    } else {
      if (!fits(m, at->line, parameter->name, parameter->type, value_of(m, operand))) return false;
      arguments[i].integer = (int64_t)value_of(m, operand);
    }
  }
  const char* error = function->call(m->script->context, arguments, results);
  if (error) return report(m->script->context, at->line, "%s", error);
  if (function->result_count == 0) return true;
  m->slots[at->result] = function->results[0].type == PM_FLOAT64 ? results[0].number : (double)results[0].integer;
  return true;
}

/* Each case must do exactly what compile.h says of its operation. */
static bool run_row(machine* m, size_t row) {
  for (size_t i = 0;; ++i) {
    const pm_instruction* at = &m->code->instructions[i];
    const binding* bound = &m->code->bindings[i];
    const int32_t* in = &m->code->operands[at->first_operand];
    double* out = &m->slots[at->result];
    switch (at->op) {
      case PM_OP_ADD_WRAP: *out = value_of(m, in[0]) + value_of(m, in[1]); break;
      case PM_OP_SUB_WRAP: *out = value_of(m, in[0]) - value_of(m, in[1]); break;
      case PM_OP_MUL_WRAP: *out = value_of(m, in[0]) * value_of(m, in[1]); break;
      case PM_OP_DIV_IEEE: *out = value_of(m, in[0]) / value_of(m, in[1]); break;
      case PM_OP_LESS: *out = value_of(m, in[0]) < value_of(m, in[1]); break;
      case PM_OP_NEG_WRAP: *out = -value_of(m, in[0]); break;
      case PM_OP_TO_FLOAT: *out = value_of(m, in[0]); break;
      case PM_OP_SELECT: *out = value_of(m, value_of(m, in[0]) != 0 ? in[1] : in[2]); break;
      case PM_OP_GET: *out = read_cell(column_of(m, in[0], bound->column), bound->field->type, row); break;
      case PM_OP_SET:
        if (!fits(m, at->line, bound->field->name, bound->field->type, value_of(m, in[2]))) return false;
        write_cell(column_of(m, in[0], bound->column), bound->field->type, row, value_of(m, in[2]));
        break;
      case PM_OP_CALL:
        if (!call_host(m, at, bound->function)) return false;
        break;
      default: return true; /* PM_OP_RETURN */
    }
  }
}

bool run(const script* self, const pm_batch* batch) {
  const pm_callback* callback = &self->environment->callbacks[batch->callback];
  machine m = {.script = self, .batch = batch, .code = self->formulas[batch->callback]};
  for (size_t row = 0; row < batch->count; ++row) {
    __atomic_store_n(&self->context->row, row, __ATOMIC_RELAXED); /* the host's watchdog reads it too */
    for (size_t i = 0; i < callback->parameter_count; ++i) {
      const uint32_t type = callback->parameters[i].type;
      if (type != PM_RECORD) m.slots[i] = read_cell(*batch->arguments[i], type, row);
    }
    if (!run_row(&m, row)) return false;
  }
  return true;
}
