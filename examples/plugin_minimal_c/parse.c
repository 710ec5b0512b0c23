/* The parser: it checks a script against the environment, and writes each callback's graph.
 *
 *   line       = callback "(" names ")" ":" | name "=" comparison | name "(" arguments ")"
 *   comparison = sum [("<" | ">") sum]
 *   sum        = product {("+" | "-") product}
 *   product    = factor {("*" | "/") factor}
 *   factor     = number | string | name | name "(" arguments ")" | "-" factor | "(" comparison ")"
 *
 * A name may hold a dot, as in p.x. The first error ends the input, so no rule has to check for one. */
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formula.h"

enum { MAX_NAME = 160, MAX_VARIABLES = 128, MAX_DEPTH = 100 };
enum { END = 256, NUMBER, STRING, NAME }; /* any other token is a character */

typedef struct value {
  int32_t operand;
  uint32_t type;           /* PM_FLOAT64, PM_BOOL, PM_STRING, PM_RECORD, or NOTHING */
  const pm_record* record; /* for PM_RECORD */
} value;
#define NOTHING UINT32_MAX

typedef struct name {
  char text[MAX_NAME];
} name;

typedef struct parser {
  script* script;
  const char* next;
  const char* end;
  uint32_t line;
  int depth;
  bool failed;
  int token;
  double number; /* of a NUMBER */
  name word;     /* of a NAME or a STRING */
  formula* code; /* the callback that is being written */
  size_t variable_count;
  name names[MAX_VARIABLES];
  value values[MAX_VARIABLES];
} parser;

/* Reports the first error only, and gives a value to go on with. */
__attribute__((format(printf, 2, 3))) static value fail(parser* p, const char* format, ...) {
  char message[2 * MAX_NAME];
  va_list values;
  va_start(values, format);
  vsnprintf(message, sizeof message, format, values);
  va_end(values);
  if (!p->failed) report(p->script->context, p->line, "%s", message);
  p->failed = true;
  p->token = END;
  return (value){0};
}

/* ---- Tokens ----------------------------------------------------------------------------------------------------- */

static void take_word(parser* p, int token, size_t length) {
  p->token = token;
  snprintf(p->word.text, MAX_NAME, "%.*s", (int)length, p->next);
  p->next += length;
  if (length >= MAX_NAME) fail(p, "a name or a string may have %d bytes at most", MAX_NAME - 1);
}

static void advance(parser* p) {
  if (p->failed) return;
  if (p->token == '\n') ++p->line;
  p->next += strspn(p->next, " \t");
  if (*p->next == '#') p->next += strcspn(p->next, "\n");
  const size_t word = strspn(p->next, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.");
  if (p->next == p->end) {
    p->token = END;
  } else if (*p->next >= '0' && *p->next <= '9') {
    char* after = NULL;
    p->token = NUMBER;
    p->number = strtod(p->next, &after);
    p->next = after;
  } else if (word > 0) {
    take_word(p, NAME, word);
  } else if (*p->next == '"') {
    ++p->next;
    take_word(p, STRING, strcspn(p->next, "\"\n"));
    if (*p->next++ != '"') fail(p, "the string has no closing quote");
  } else {
    p->token = (unsigned char)*p->next++;
  }
}

static bool accept(parser* p, int token) {
  if (p->token != token) return false;
  advance(p);
  return true;
}

static void expect(parser* p, int token, const char* what) {
  if (!accept(p, token)) fail(p, "%s is expected", what);
}

static name take_name(parser* p) {
  const name taken = p->word;
  expect(p, NAME, "a name");
  return taken;
}

/* ---- Writing the graph ------------------------------------------------------------------------------------------ */

static value too_long(parser* p) { return fail(p, "the callback is too long"); }

static value constant(parser* p, uint32_t type, pm_term term) {
  if (p->code->graph.constant_count == MAX_CONSTANTS) return too_long(p);
  p->code->constants[p->code->graph.constant_count] = term;
  return (value){PM_CONSTANT(p->code->graph.constant_count++), type, NULL};
}

static value number(parser* p, double x) {
  return constant(p, PM_FLOAT64, (pm_term){.kind = PM_TERM_FLOAT, .as.number = x});
}

static value text(parser* p, uint32_t kind, const char* string) {
  if (p->code->text_used + strlen(string) >= MAX_TEXT) return too_long(p);
  const char* copy = strcpy(p->code->text + p->code->text_used, string);
  p->code->text_used += strlen(string) + 1;
  return constant(p, PM_STRING, (pm_term){.kind = kind, .as.string = copy});
}

static value emit(parser* p, uint32_t op, uint32_t type, binding bound, uint32_t count, const value* operands) {
  pm_graph* graph = &p->code->graph;
  if (graph->instruction_count == MAX_INSTRUCTIONS || graph->operand_count + count > MAX_OPERANDS) return too_long(p);
  const int32_t result = (int32_t)graph->slot_count++;
  p->code->bindings[graph->instruction_count] = bound;
  p->code->instructions[graph->instruction_count++] =
      (pm_instruction){op, p->line, result, PM_NONE, graph->operand_count, count};
  for (uint32_t i = 0; i < count; ++i) p->code->operands[graph->operand_count++] = operands[i].operand;
  return (value){result, type, NULL};
}

/* The host's three kinds of number are one here. */
static uint32_t plain(uint32_t type) { return type == PM_FLOAT32 || type == PM_INT64 ? PM_FLOAT64 : type; }

/* A value that comes from the host. To the compiler an integer stays one until it is converted. */
static value from_host(parser* p, value given) {
  if (given.type == PM_INT64) return emit(p, PM_OP_TO_FLOAT, PM_FLOAT64, (binding){0}, 1, &given);
  given.type = plain(given.type);
  return given;
}

static value checked(parser* p, value given, uint32_t type, const char* user) {
  if (given.type == plain(type)) return given;
  return fail(p, "'%s' takes a %s", user, type == PM_BOOL ? "comparison" : type == PM_STRING ? "string" : "number");
}

static value binary(parser* p, uint32_t op, const char* sign, value left, value right) {
  const value both[] = {checked(p, left, PM_FLOAT64, sign), checked(p, right, PM_FLOAT64, sign)};
  return emit(p, op, op == PM_OP_LESS ? PM_BOOL : PM_FLOAT64, (binding){0}, 2, both);
}

/* ---- Names ------------------------------------------------------------------------------------------------------ */

static value* variable(parser* p, const char* wanted) {
  for (size_t i = 0; i < p->variable_count; ++i) {
    if (strcmp(p->names[i].text, wanted) == 0) return &p->values[i];
  }
  return NULL;
}

static void define(parser* p, name as, value given) {
  if (variable(p, as.text)) {
    *variable(p, as.text) = given;
  } else if (p->variable_count == MAX_VARIABLES) {
    too_long(p);
  } else {
    p->names[p->variable_count] = as;
    p->values[p->variable_count++] = given;
  }
}

static bool spells(const char* written, const char* module, const char* member) {
  const size_t dot = strlen(module);
  return strncmp(written, module, dot) == 0 && written[dot] == '.' && strcmp(written + dot + 1, member) == 0;
}

/* Finds "record.field", and gives the first two operands for PM_OP_GET or PM_OP_SET. */
static bool find_field(parser* p, name written, binding* bound, value* operands) {
  char* dot = strchr(written.text, '.');
  if (dot) *dot = '\0';
  const value* owner = variable(p, written.text);
  if (!dot || !owner || !owner->record) {
    fail(p, "'%s%s%s' is not defined", written.text, dot ? "." : "", dot ? dot + 1 : "");
    return false;
  }
  for (size_t i = 0; i < owner->record->field_count; ++i) {
    if (strcmp(owner->record->fields[i].name, dot + 1) != 0) continue;
    *bound = (binding){.field = &owner->record->fields[i], .column = i};
    operands[0] = *owner;
    operands[1] = constant(p, PM_STRING, (pm_term){.kind = PM_TERM_STRING, .as.string = bound->field->name});
    return true;
  }
  fail(p, "%s has no field '%s'", owner->record->name, dot + 1);
  return false;
}

static value read_name(parser* p, name written) {
  const pm_environment* environment = p->script->environment;
  if (variable(p, written.text)) return *variable(p, written.text);
  for (size_t i = 0; i < environment->constant_count; ++i) {
    const pm_constant* known = &environment->constants[i];
    if (spells(written.text, known->module, known->name)) return number(p, known->value);
  }
  binding bound;
  value operands[2];
  if (!find_field(p, written, &bound, operands)) return (value){0};
  return from_host(p, emit(p, PM_OP_GET, bound.field->type, bound, 2, operands));
}

/* A field becomes a variable too, so the script reads back what it assigned and not the rounded float32. */
static void assign(parser* p, name target, value given) {
  binding bound;
  value operands[3];
  if (strchr(target.text, '.') && find_field(p, target, &bound, operands)) {
    if (bound.field->flags & PM_FIELD_READ_ONLY) fail(p, "'%s' is read-only", target.text);
    operands[2] = checked(p, given, bound.field->type, target.text);
    emit(p, PM_OP_SET, NOTHING, bound, 3, operands);
  } else if (given.type == PM_RECORD || given.type == NOTHING) {
    fail(p, "'%s' takes a number, a comparison or a string", target.text);
  }
  define(p, target, given);
}

/* ---- Expressions ------------------------------------------------------------------------------------------------ */

static value comparison(parser* p);

static value call(parser* p, name callee) {
  value operands[1 + PM_MAX_VALUES];
  value* arguments = operands + 1;
  uint32_t count = 0;
  if (p->token != ')') {
    do arguments[count++] = comparison(p);
    while (count < PM_MAX_VALUES && accept(p, ','));
  }
  expect(p, ')', "')'");

  if (strcmp(callee.text, "select") == 0 && count == 3) {
    for (uint32_t i = 0; i < count; ++i) checked(p, arguments[i], i == 0 ? PM_BOOL : PM_FLOAT64, "select");
    return emit(p, PM_OP_SELECT, PM_FLOAT64, (binding){0}, count, arguments);
  }
  const pm_environment* environment = p->script->environment;
  for (size_t f = 0; f < environment->function_count; ++f) {
    const pm_function* function = &environment->functions[f];
    if (function->parameter_count != count || !spells(callee.text, function->module, function->name)) continue;
    if (function->result_count > 1) return fail(p, "%s has several results, and a formula takes one", callee.text);
    for (uint32_t i = 0; i < count; ++i)
      checked(p, arguments[i], function->parameters[i].type, function->parameters[i].name);
    operands[0] = text(p, PM_TERM_HOST_FUNCTION, callee.text);
    const uint32_t type = function->result_count == 1 ? function->results[0].type : NOTHING;
    return from_host(p, emit(p, PM_OP_CALL, type, (binding){.function = function}, 1 + count, operands));
  }
  return fail(p, "there is no function %s with %u argument%s", callee.text, count, count == 1 ? "" : "s");
}

static value factor(parser* p) {
  const name word = p->word;
  const double x = p->number;
  value result;
  if (++p->depth > MAX_DEPTH) {
    result = fail(p, "the expression is nested too deeply");
  } else if (accept(p, NUMBER)) {
    result = number(p, x);
  } else if (accept(p, STRING)) {
    result = text(p, PM_TERM_STRING, word.text);
  } else if (accept(p, NAME)) {
    result = accept(p, '(') ? call(p, word) : read_name(p, word);
  } else if (accept(p, '-')) {
    const value operand = checked(p, factor(p), PM_FLOAT64, "-");
    result = emit(p, PM_OP_NEG_WRAP, PM_FLOAT64, (binding){0}, 1, &operand);
  } else {
    expect(p, '(', "a value");
    result = p->failed ? (value){0} : comparison(p);
    expect(p, ')', "')'");
  }
  --p->depth;
  return result;
}

static value product(parser* p) {
  for (value left = factor(p);;) {
    if (accept(p, '*')) {
      left = binary(p, PM_OP_MUL_WRAP, "*", left, factor(p));
    } else if (accept(p, '/')) {
      left = binary(p, PM_OP_DIV_IEEE, "/", left, factor(p));
    } else {
      return left;
    }
  }
}

static value sum(parser* p) {
  for (value left = product(p);;) {
    if (accept(p, '+')) {
      left = binary(p, PM_OP_ADD_WRAP, "+", left, product(p));
    } else if (accept(p, '-')) {
      left = binary(p, PM_OP_SUB_WRAP, "-", left, product(p));
    } else {
      return left;
    }
  }
}

static value comparison(parser* p) {
  const value left = sum(p);
  if (accept(p, '<')) return binary(p, PM_OP_LESS, "<", left, sum(p));
  if (accept(p, '>')) return binary(p, PM_OP_LESS, ">", sum(p), left);
  return left;
}

/* ---- Callbacks -------------------------------------------------------------------------------------------------- */

static void end_callback(parser* p) {
  if (!p->code) return;
  const value nil = constant(p, NOTHING, (pm_term){.kind = PM_TERM_NIL});
  emit(p, PM_OP_RETURN, NOTHING, (binding){0}, 1, &nil);
}

static void begin_callback(parser* p, name written) {
  const pm_environment* environment = p->script->environment;
  size_t index = 0;
  while (index < environment->callback_count && strcmp(environment->callbacks[index].name, written.text) != 0) ++index;
  if (index == environment->callback_count) fail(p, "'%s' is not a callback", written.text);
  if (!p->failed && p->script->formulas[index]) fail(p, "'%s' is defined twice", written.text);
  formula* code = p->failed ? NULL : calloc(1, sizeof *code);
  if (!code) {
    fail(p, "out of memory");
    return;
  }
  end_callback(p);
  const pm_callback* callback = &environment->callbacks[index];
  p->code = p->script->formulas[index] = code;
  const uint32_t count = (uint32_t)callback->parameter_count;
  code->graph = (pm_graph){.name = callback->name,
                           .file = p->script->path,
                           .parameter_count = count,
                           .slot_count = count,
                           .instructions = code->instructions,
                           .operands = code->operands,
                           .constants = code->constants};
  p->variable_count = 0;
  for (size_t i = 0; i < environment->global_count; ++i) {
    name global;
    snprintf(global.text, MAX_NAME, "%s", environment->globals[i].name);
    value record = constant(p, PM_RECORD, (pm_term){.kind = PM_TERM_RECORD, .as.integer = (int64_t)i});
    record.record = &environment->records[environment->globals[i].record];
    define(p, global, record);
  }
  for (uint32_t i = 0; i < count; ++i) {
    const pm_parameter* parameter = &callback->parameters[i];
    const pm_record* record = parameter->type == PM_RECORD ? &environment->records[parameter->record] : NULL;
    if (i > 0 && !accept(p, ',')) fail(p, "'%s' lacks its parameter '%s'", callback->name, parameter->name);
    define(p, take_name(p), from_host(p, (value){(int32_t)i, parameter->type, record}));
  }
  expect(p, ')', "')'");
  expect(p, ':', "':'");
}

static void statement(parser* p) {
  const name first = take_name(p);
  const bool called = accept(p, '(');
  if (called && !strchr(first.text, '.')) {
    begin_callback(p, first);
  } else if (!p->code) {
    fail(p, "a formula belongs under a callback, such as 'update(p, dt):'");
  } else if (called) {
    call(p, first);
  } else {
    expect(p, '=', "'='");
    assign(p, first, comparison(p));
  }
  if (p->token != END) expect(p, '\n', "the end of the line");
}

bool parse(script* self, const char* source, size_t length) {
  /* The program may have chosen a locale in which strtod wants a decimal comma. */
  const locale_t plain_c = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
  if (!plain_c) return report(self->context, 0, "out of memory");
  const locale_t previous = uselocale(plain_c);

  parser p = {.script = self, .next = source, .end = source + length, .line = 1};
  for (advance(&p); p.token != END;) {
    if (!accept(&p, '\n')) statement(&p);
  }
  end_callback(&p);

  uselocale(previous);
  freelocale(plain_c);
  return !p.failed;
}
