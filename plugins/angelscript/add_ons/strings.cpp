// formatFloat, split and join.
#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include "add_ons/add_ons.hpp"
#include "vm/limiter.hpp"

namespace polymote::angelscript {
namespace {

std::string format_float(double value, const std::string& options, asUINT width, asUINT precision) {
  const auto has = [&](char option) { return options.find(option) != std::string::npos; };
  std::string format = has('l') ? "%-" : "%";
  for (const char flag : {'+', ' ', '0'}) {
    if (has(flag)) format += flag;
  }
  format += has('e') ? "*.*e" : has('E') ? "*.*E" : "*.*f";

  constexpr int64_t longest_number = 320;
  const int64_t room = std::abs(int64_t{static_cast<int>(width)}) + std::max(static_cast<int>(precision), 0);
  if (!Limiter::running().make_room(static_cast<size_t>(room))) return "";
  std::string text(static_cast<size_t>(room + longest_number), '\0');
  text.resize(static_cast<size_t>(std::snprintf(text.data(), text.size(), format.c_str(), width, precision, value)));
  return text;
}

CScriptArray* split(const std::string& text, const std::string& delimiter) {
  asIScriptContext& context = *asGetActiveContext();
  if (delimiter.empty()) {
    context.SetException("split needs a delimiter that is not empty; index the string to get its characters");
    return nullptr;
  }
  std::vector<std::string_view> parts;
  size_t start = 0;
  for (size_t end = 0; (end = text.find(delimiter, start)) != std::string::npos; start = end + delimiter.size()) {
    parts.push_back(std::string_view(text).substr(start, end - start));
  }
  parts.push_back(std::string_view(text).substr(start));

  CScriptArray* array = CScriptArray::Create(context.GetEngine()->GetTypeInfoByDecl("array<string>"));
  array->Resize(static_cast<asUINT>(parts.size()));
  for (asUINT i = 0; i < array->GetSize(); ++i) *static_cast<std::string*>(array->At(i)) = parts[i];
  return array;
}

std::string join(const CScriptArray& parts, const std::string& delimiter) {
  std::string text;
  for (asUINT i = 0; i < parts.GetSize(); ++i) {
    if (i > 0) text += delimiter;
    text += *static_cast<const std::string*>(parts.At(i));
  }
  return text;
}

}  // namespace

void register_format_float(asIScriptEngine& engine) {
  const std::string declaration = "string " + std::string(format_float_name) +
                                  "(double val, const string &in options = \"\", uint width = 0, uint precision = 0)";
  checked(engine.RegisterGlobalFunction(declaration.c_str(), asFUNCTION(format_float), asCALL_CDECL), declaration);
}

void register_split_and_join(asIScriptEngine& engine) {
  checked(engine.RegisterObjectMethod("string", "array<string>@ split(const string &in) const", asFUNCTION(split),
                                      asCALL_CDECL_OBJFIRST),
          "split");
  checked(engine.RegisterGlobalFunction("string join(const array<string> &in, const string &in)", asFUNCTION(join),
                                        asCALL_CDECL),
          "join");
}

}  // namespace polymote::angelscript
