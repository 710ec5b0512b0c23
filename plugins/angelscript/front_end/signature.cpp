#include "front_end/signature.hpp"

#include <algorithm>
#include <string>
#include <string_view>

#include "front_end/writer.hpp"

namespace polymote::angelscript {
namespace {

constexpr int any_type = -1;  // the "?" of the dictionary's functions

Signature::Argument argument_of(Parameter parameter, const asIScriptFunction& function) {
  using Passing = Signature::Passing;
  const auto [type, reference] = parameter;
  if (type == any_type) {
    if (reference == asTM_OUTREF) return {asTYPEID_VOID, Passing::any_output, AS_PTR_SIZE, false};
    if (std::string_view(function.GetName()) != "get") throw Unsupported{unusual_entry};
    return {asTYPEID_VOID, Passing::any_input, AS_PTR_SIZE, false};
  }
  if (is_object(type)) return {type, Passing::value, AS_PTR_SIZE, reference == asTM_INOUTREF};
  switch (reference) {
    case asTM_NONE: {
      const bool narrow = is_primitive(type) && function.GetEngine()->GetSizeOfPrimitiveType(type) <= 4;
      return {type, Passing::value, narrow ? 1 : 2, false};
    }
    case asTM_INREF: return {type, Passing::input, AS_PTR_SIZE, false};
    case asTM_OUTREF: return {type, Passing::output, AS_PTR_SIZE, false};
    default:
      throw Unsupported{std::string("'") + function.GetName() +
                        "' takes a handle by &inout; return the handle instead"};
  }
}

}  // namespace

bool is_instance_assignment(const asIScriptFunction& function) {
  return function.GetObjectName() != nullptr && std::string_view(function.GetObjectName()) == "$obj" &&
         std::string_view(function.GetName()) == "opAssign";
}

Signature::Signature(const asIScriptFunction& function, const Index& index)
    : has_object(function.GetObjectType() != nullptr) {
  for (asUINT i = 0; i < function.GetParamCount(); ++i) {
    arguments.push_back(argument_of(parameter_of(function, i), function));
  }

  asDWORD flags = 0;
  result_type = function.GetReturnTypeId(&flags);
  if (result_type == asTYPEID_VOID) return;
  if ((flags & asTM_INOUTREF) != 0) {
    // The engine declares the assignment's objects as "int&".
    result = is_object(result_type) || is_instance_assignment(function) ? Result::value : Result::place;
  } else if (is_primitive(result_type)) {
    result = Result::value;
  } else {
    result = index.is_string(result_type) ? Result::text : Result::object;
  }
}

int Signature::returned_values() const {
  return result_values() + static_cast<int>(std::ranges::count_if(arguments, &Argument::is_output));
}

}  // namespace polymote::angelscript
