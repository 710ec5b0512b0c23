#include "front_end/models.hpp"

#include <stdexcept>

#include "model_sources.hpp"

namespace polymote::lua {
namespace {

template <class... Kinds>
pm_term kinds(Kinds... kind) {
  return term::integer((... | (1U << static_cast<unsigned>(kind))));
}

const std::map<std::string_view, pm_term>& vocabulary() {
#define POLYMOTE_OPERATION(name) \
  { #name, term::operation(PM_OP_##name) }
#define POLYMOTE_MATHS(name, host) \
  { #name, term::host_function("math." #host) }
  // clang-format off
  static const std::map<std::string_view, pm_term> words{
      POLYMOTE_OPERATION(FAIL), POLYMOTE_OPERATION(UNSUPPORTED), POLYMOTE_OPERATION(BAIL_IF),
      POLYMOTE_OPERATION(SELECT), POLYMOTE_OPERATION(PACK), POLYMOTE_OPERATION(PICK), POLYMOTE_OPERATION(SLICE),
      POLYMOTE_OPERATION(COUNT), POLYMOTE_OPERATION(GET_RAW), POLYMOTE_OPERATION(SET_RAW), POLYMOTE_OPERATION(KEYS),
      POLYMOTE_OPERATION(IS), POLYMOTE_OPERATION(SAME), POLYMOTE_OPERATION(LESS), POLYMOTE_OPERATION(ABS_WRAP),
      POLYMOTE_OPERATION(MOD_TRUNC), POLYMOTE_OPERATION(SHIFT_LEFT_WRAP), POLYMOTE_OPERATION(SHIFT_RIGHT_LOGICAL),
      POLYMOTE_OPERATION(TO_FLOAT), POLYMOTE_OPERATION(TO_INTEGER), POLYMOTE_OPERATION(FLOOR),
      POLYMOTE_OPERATION(CEIL), POLYMOTE_OPERATION(TRUNC),

      POLYMOTE_MATHS(SIN, sin), POLYMOTE_MATHS(COS, cos), POLYMOTE_MATHS(TAN, tan), POLYMOTE_MATHS(ASIN, asin),
      POLYMOTE_MATHS(ACOS, acos), POLYMOTE_MATHS(ATAN, atan), POLYMOTE_MATHS(ATAN2, atan2), POLYMOTE_MATHS(SINH, sinh),
      POLYMOTE_MATHS(COSH, cosh), POLYMOTE_MATHS(TANH, tanh), POLYMOTE_MATHS(EXP, exp), POLYMOTE_MATHS(LOG, log),
      POLYMOTE_MATHS(LOG2, log2), POLYMOTE_MATHS(LOG10, log10), POLYMOTE_MATHS(POW, pow), POLYMOTE_MATHS(SQRT, sqrt),
      POLYMOTE_MATHS(RANDOM, random),

      {"BOOLEAN", kinds(PM_TERM_BOOLEAN)},
      {"INTEGER", kinds(PM_TERM_INTEGER)},
      {"FLOAT", kinds(PM_TERM_FLOAT)},
      {"NUMBER", kinds(PM_TERM_INTEGER, PM_TERM_FLOAT)},
      {"STRING", kinds(PM_TERM_STRING)},
      {"PRINTABLE", kinds(PM_TERM_INTEGER, PM_TERM_FLOAT, PM_TERM_STRING)},
      {"KEY", kinds(PM_TERM_BOOLEAN, PM_TERM_INTEGER, PM_TERM_STRING)},
      {"TABLE", kinds(PM_TERM_OBJECT)},
      {"RECORD", kinds(PM_TERM_RECORD)},
      {"FUNCTION", kinds(PM_TERM_FUNCTION, PM_TERM_HOST_FUNCTION)},

      {"METATABLE", term::symbol(PM_SYMBOL_CLASS)},
      {"LENGTH", term::symbol(PM_SYMBOL_LENGTH)},
      {"TOP", term::symbol(symbol_top)},
      {"LISTED", term::symbol(symbol_listed)},
      {"BUILT_TEXT", term::opaque("this uses text that '..' built; use numbers, or choose among constant strings")},
  };
  // clang-format on
#undef POLYMOTE_MATHS
#undef POLYMOTE_OPERATION
  return words;
}

}  // namespace

const Models* Models::get() {
  static const std::optional<Models> models = []() -> std::optional<Models> {
    Models made;
    if (made.add("=operators.lua", operators_source) && made.add("=library.lua", library_source)) return made;
    return std::nullopt;
  }();
  return models ? &*models : nullptr;
}

// The files are never run. Each is a row of global functions, so each closure is followed by its assignment.
bool Models::add(std::string_view name, std::string_view source) {
  const State state = new_state();
  if (luaL_loadbuffer(state.get(), source.data(), source.size(), name.data()) != LUA_OK) {
    throw std::logic_error(lua_tostring(state.get(), -1));
  }
  std::optional<Prototype> file = read_prototype(state.get());
  if (!file) return false;
  for (int pc = 0; pc < file->size(); ++pc) {
    if (file->code[pc].op() != Opcode::closure) continue;
    Prototype& model = file->children[file->code[pc].bx()];
    codes_[file->text(file->code[pc + 1].b())] = model.hash;
    prototypes_.emplace(model.hash, std::move(model));
  }
  return true;
}

std::optional<pm_term> Models::named(std::string_view name) const {
  const auto found = codes_.find(name);
  if (found == codes_.end()) return std::nullopt;
  return term::function(found->second);
}

pm_term Models::reserved(const std::string& name) const {
  if (const auto model = named(name)) return *model;
  return vocabulary().at(name);
}

const Prototype* Models::find(uint64_t code) const {
  const auto found = prototypes_.find(code);
  return found == prototypes_.end() ? nullptr : &found->second;
}

}  // namespace polymote::lua
