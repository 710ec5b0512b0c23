// An array's sort, sortAsc and sortDesc.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "add_ons/add_ons.hpp"

namespace polymote::angelscript {
namespace {

template <class T>
std::span<T> elements_of(CScriptArray& array, asUINT start, asUINT count) {
  return {static_cast<T*>(array.GetBuffer()) + start, count};
}

/// No number moves past a NaN.
template <class T>
void sort_numbers(std::span<T> numbers, bool ascending) {
  for (auto first = numbers.begin(); first != numbers.end();) {
    const auto last = std::find_if(first, numbers.end(), [](T number) { return std::isnan(number); });
    std::stable_sort(first, last, [&](T a, T b) { return ascending ? a < b : b < a; });
    first = last == numbers.end() ? last : last + 1;
  }
}

/// The type's opCmp. The add-on has checked that there is exactly one.
asIScriptFunction* comparison_of(const asITypeInfo& type, bool of_constants) {
  for (asUINT i = 0; i < type.GetMethodCount(); ++i) {
    asIScriptFunction* method = type.GetMethodByIndex(i);
    if (std::string_view(method->GetName()) != "opCmp" || method->GetParamCount() != 1) continue;
    if (method->GetReturnTypeId() != asTYPEID_INT32 || (of_constants && !method->IsReadOnly())) continue;
    const Parameter other = parameter_of(*method, 0);
    const bool by_reference = (other.reference & asTM_INREF) != 0;
    if (without_handle(other.type) == type.GetTypeId() && by_reference != is_handle(other.type)) return method;
  }
  return nullptr;
}

void sort_instances(CScriptArray& array, asUINT start, asUINT count, bool ascending) {
  const asITypeInfo& type = *array.GetArrayObjectType()->GetSubType();
  asIScriptFunction* comparison = comparison_of(type, (array.GetElementTypeId() & asTYPEID_HANDLETOCONST) != 0);
  asIScriptContext& context = *asGetActiveContext();
  if (context.PushState() < 0) return void(context.SetException("Stack overflow"));

  // A sentinel at each end stops std::sort's unguarded scans if opCmp is inconsistent.
  void* const sentinel = &array;
  const std::span range = elements_of<void*>(array, start, count);
  const std::vector<void*> before(range.begin(), range.end());
  std::vector<void*> sorted{sentinel};
  sorted.insert(sorted.end(), before.begin(), before.end());
  sorted.push_back(sentinel);

  for (void* object : before) type.GetEngine()->AddRefScriptObject(object, &type);
  bool aborted = false;
  std::sort(sorted.begin() + 1, sorted.end() - 1, [&](void* a, void* b) {
    if (!ascending) std::swap(a, b);
    if (a == sentinel || b == sentinel || aborted) return false;
    if (a == nullptr || b == nullptr) return a == nullptr;
    context.Prepare(comparison);
    context.SetObject(a);
    context.SetArgObject(0, b);
    const int state = context.Execute();
    aborted = state == asEXECUTION_ABORTED;
    return state == asEXECUTION_FINISHED && static_cast<int>(context.GetReturnDWord()) < 0;
  });
  context.PopState();

  if (array.GetSize() >= start + count && std::ranges::equal(elements_of<void*>(array, start, count), before)) {
    std::copy_n(sorted.begin() + 1, count, elements_of<void*>(array, start, count).begin());
  } else {
    context.SetException("opCmp changed the array that is being sorted");
  }
  for (void* object : before) type.GetEngine()->ReleaseScriptObject(object, &type);
  if (aborted) context.Abort();
}

}  // namespace

void sort_array(CScriptArray& array, asUINT start, asUINT count, bool ascending) {
  asIScriptContext& context = *asGetActiveContext();
  array.Sort(asUINT{0}, 0, ascending);  // raises if the elements have no opCmp
  if (count < 2 || context.GetState() != asEXECUTION_ACTIVE) return;
  if (uint64_t{start} + count > array.GetSize()) return void(context.SetException("Index out of bounds"));

  const int type = array.GetElementTypeId();
  if (is_primitive(type)) {
    with_number_type(type, [&]<class T>(T) { sort_numbers(elements_of<T>(array, start, count), ascending); });
  } else if ((type & asTYPEID_SCRIPTOBJECT) != 0) {
    sort_instances(array, start, count, ascending);
  } else {
    array.Sort(start, count, ascending);
  }
}

void sort_array_by(CScriptArray& array, asIScriptFunction* less, asUINT start, asUINT count) {
  asIScriptContext& context = *asGetActiveContext();
  const asUINT size = array.GetSize();
  if (count < 2) return;
  if (start >= size) return void(context.SetException("Index out of bounds"));
  if (context.PushState() < 0) return void(context.SetException("Stack overflow"));

  const int type = array.GetElementTypeId();
  const size_t width = is_primitive(type) ? context.GetEngine()->GetSizeOfPrimitiveType(type) : sizeof(void*);
  const auto bytes_at = [&](asUINT index) { return static_cast<char*>(array.GetBuffer()) + index * width; };
  const asUINT end = start + std::min(count, size - start);
  int state = asEXECUTION_FINISHED;
  for (asUINT i = start; i + 1 < end && state != asEXECUTION_ABORTED && array.GetSize() == size; ++i) {
    asUINT least = i;
    for (asUINT j = i + 1; j < end && array.GetSize() == size; ++j) {
      context.Prepare(less);
      context.SetArgAddress(0, array.At(j));
      context.SetArgAddress(1, array.At(least));
      state = context.Execute();
      if (state != asEXECUTION_FINISHED) break;
      if (context.GetReturnByte() != 0) least = j;
    }
    if (least != i && array.GetSize() == size) std::swap_ranges(bytes_at(i), bytes_at(i + 1), bytes_at(least));
  }
  context.PopState();
  if (array.GetSize() != size) context.SetException("the comparison resized the array that is being sorted");
  if (state == asEXECUTION_ABORTED) context.Abort();
}

}  // namespace polymote::angelscript
