// The functions that a rewritten script calls.
#include <angelscript/scriptdictionary.h>

#include <cstring>
#include <string>

#include "unset/rewriter.hpp"

namespace polymote::angelscript {
namespace {

template <class Number>
bool get_number(const CScriptDictionary& dictionary, const std::string& key, void* output, Number old) {
  Number value{};
  const bool found = dictionary.Get(key, value);
  std::memcpy(output, found ? &value : &old, sizeof(Number));
  return found;
}

template <class Number>
bool get_number_or_zero(const CScriptDictionary& dictionary, const std::string& key, void* output, bool /*marker*/) {
  return get_number<Number>(dictionary, key, output, 0);
}

bool get_or_zero(const CScriptDictionary& dictionary, const std::string& key, void* output, int type, bool /*marker*/) {
  const asIScriptEngine& engine = *asGetActiveContext()->GetEngine();
  if (is_primitive(type)) std::memset(output, 0, static_cast<size_t>(engine.GetSizeOfPrimitiveType(type)));
  return dictionary.Get(key, output, type);
}

/// The output and its old value come from one expression, so they have one type.
bool get_any(const CScriptDictionary& dictionary, const std::string& key, void* output, int type, void* old, int) {
  if (dictionary.Get(key, output, type)) return true;
  asIScriptEngine& engine = *asGetActiveContext()->GetEngine();
  if (is_object(type)) {
    engine.AssignScriptObject(output, old, engine.GetTypeInfoById(type));
  } else if (is_handle(type)) {
    std::memcpy(output, old, sizeof(void*));
    engine.AddRefScriptObject(read<void*>(old), engine.GetTypeInfoById(type));
  } else {
    std::memcpy(output, old, static_cast<size_t>(engine.GetSizeOfPrimitiveType(type)));
  }
  return false;
}

}  // namespace

void register_rewriting_library(asIScriptEngine& engine) {
  checked(engine.RegisterEnum(marker_type), marker_type);
  checked(engine.RegisterEnumValue(marker_type, "polymote_marker_value", 0), marker_type);
  if (engine.GetTypeInfoByName("dictionary") == nullptr) return;

  const auto add = [&](const std::string& output, const std::string& last, const asSFuncPtr& function) {
    const std::string declaration = "bool get(const string &in, " + output + " &out, " + last + ") const";
    checked(engine.RegisterObjectMethod("dictionary", declaration.c_str(), function, asCALL_CDECL_OBJFIRST),
            declaration);
  };
  const std::string old = std::string(" ") + old_value_prefix + "1";
  add("double", "double" + old, asFUNCTION(get_number<double>));
  add("int64", "int64" + old, asFUNCTION(get_number<asINT64>));
  add("?", "const ?&in" + old, asFUNCTION(get_any));
  const std::string zero = std::string("bool ") + no_old_value;
  add("double", zero, asFUNCTION(get_number_or_zero<double>));
  add("int64", zero, asFUNCTION(get_number_or_zero<asINT64>));
  add("?", zero, asFUNCTION(get_or_zero));
}

}  // namespace polymote::angelscript
