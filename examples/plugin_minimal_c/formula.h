/* Formula, a language of assignments. The parser writes each callback as the compiler's graph, and the interpreter runs
 * that same graph, so the two cannot disagree about what a script means. */
#ifndef FORMULA_H
#define FORMULA_H

#include <polymote/ext/draft/compile.h>

enum { MAX_INSTRUCTIONS = 512, MAX_OPERANDS = 2048, MAX_CONSTANTS = 1024, MAX_TEXT = 4096 };

/* What the parser has looked up for an instruction, so that the interpreter need not. */
typedef struct binding {
  const pm_function* function; /* PM_OP_CALL */
  const pm_field* field;       /* PM_OP_GET and PM_OP_SET */
  size_t column;
} binding;

/* One callback. It has no jumps. Its parameters come in the first slots, and each instruction has the next for its
 * result. */
typedef struct formula {
  pm_graph graph; /* it points at the arrays below */
  pm_instruction instructions[MAX_INSTRUCTIONS];
  binding bindings[MAX_INSTRUCTIONS];
  int32_t operands[MAX_OPERANDS];
  pm_term constants[MAX_CONSTANTS];
  char text[MAX_TEXT]; /* the constants' strings */
  size_t text_used;
} formula;

typedef struct script {
  pm_script table;
  pm_compile compile;
  const pm_environment* environment;
  pm_context* context;
  char* path;
  uint64_t hash;       /* of the source */
  formula* formulas[]; /* for each of the environment's callbacks, or NULL */
} script;

/* Each of these reports an error before it returns false. */
bool parse(script* self, const char* source, size_t length);
bool run(const script* self, const pm_batch* batch);

/* Reports an error, with a message as for printf, and returns false. */
bool report(pm_context* context, uint32_t line, const char* format, ...) __attribute__((format(printf, 3, 4)));

#endif
