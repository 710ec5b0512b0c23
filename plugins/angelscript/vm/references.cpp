#include "vm/references.hpp"

#include <angelscript/scriptarray.h>
#include <angelscript/scriptdictionary.h>

#include <cstring>
#include <span>
#include <string_view>

namespace polymote::angelscript {
namespace {

template <class Visit>
void visit_object(Object object, Visit act) {
  switch (object.kind) {
    case Object::Kind::instance: act(*static_cast<asIScriptObject*>(object.address)); break;
    case Object::Kind::array: act(*static_cast<CScriptArray*>(object.address)); break;
    case Object::Kind::dictionary: act(*static_cast<CScriptDictionary*>(object.address)); break;
    case Object::Kind::delegate: act(*static_cast<asIScriptFunction*>(object.address)); break;
  }
}

/// It is the only value type that holds a reference.
bool is_dictionary_value(const asITypeInfo& type) {
  return (type.GetFlags() & asOBJ_VALUE) != 0 && (type.GetFlags() & asOBJ_GC) != 0;
}

void* pointer_at(const void* address, int offset = 0) {
  return read<void*>(static_cast<const char*>(address) + offset);
}

/// For a dictionary's iterator or a dictionaryValue.
const void* target_of(const auto& value) {
  const int type = value.GetTypeId();
  return is_primitive(type) ? nullptr
         : is_handle(type)  ? pointer_at(value.GetAddressOfValue())
                            : value.GetAddressOfValue();
}

const void* target_through(const void* dictionary_value) {
  return dictionary_value == nullptr ? nullptr : target_of(*static_cast<const CScriptDictValue*>(dictionary_value));
}

}  // namespace

Object object_at(void* address, const asITypeInfo& type) {
  if ((type.GetFlags() & asOBJ_SCRIPT_OBJECT) != 0) return {address, Object::Kind::instance};
  if ((type.GetFlags() & asOBJ_TEMPLATE) != 0) return {address, Object::Kind::array};
  return {address,
          std::string_view(type.GetName()) == "dictionary" ? Object::Kind::dictionary : Object::Kind::delegate};
}

int reference_count(Object object) {
  int count = 0;
  visit_object(object, [&](auto& counted) {
    if constexpr (requires { counted.GetRefCount(); }) {
      count = counted.GetRefCount();
    } else {
      counted.AddRef();
      count = counted.Release();
    }
  });
  return count;
}

void add_reference(Object object) {
  visit_object(object, [](auto& counted) { counted.AddRef(); });
}

void release_reference(Object object) {
  visit_object(object, [](auto& counted) { counted.Release(); });
}

const std::vector<References::Member>& References::members_of(const asIScriptObject& instance) {
  const asITypeInfo& owner = *instance.GetObjectType();
  const auto [found, added] = members_.try_emplace(&owner);
  for (asUINT i = 0; added && i < owner.GetPropertyCount(); ++i) {
    int id = 0;
    int offset = 0;
    owner.GetProperty(i, nullptr, &id, nullptr, nullptr, &offset);
    if (is_primitive(id)) continue;
    asITypeInfo* type = owner.GetEngine()->GetTypeInfoById(id);
    if (is_dictionary_value(*type)) {
      found->second.push_back({Member::Kind::dictionary_value, offset, type});
    } else if ((type->GetFlags() & asOBJ_VALUE) == 0) {
      found->second.push_back({is_handle(id) ? Member::Kind::handle : Member::Kind::object, offset, type});
    }
  }
  return found->second;
}

void References::list(Object object, std::vector<const void*>& targets) {
  switch (object.kind) {
    case Object::Kind::instance:
      for (const Member& member : members_of(*static_cast<asIScriptObject*>(object.address))) {
        const void* held = pointer_at(object.address, member.offset);
        targets.push_back(member.kind == Member::Kind::dictionary_value ? target_through(held) : held);
      }
      break;
    case Object::Kind::array: {
      auto& array = *static_cast<CScriptArray*>(object.address);
      if (is_primitive(array.GetElementTypeId())) break;
      const bool indirect = is_dictionary_value(*array.GetArrayObjectType()->GetSubType());
      for (const void* held : std::span(static_cast<void**>(array.GetBuffer()), array.GetSize())) {
        targets.push_back(indirect ? target_through(held) : held);
      }
      break;
    }
    case Object::Kind::dictionary:
      for (const auto& entry : *static_cast<CScriptDictionary*>(object.address)) targets.push_back(target_of(entry));
      break;
    case Object::Kind::delegate:
      targets.push_back(static_cast<asIScriptFunction*>(object.address)->GetDelegateObject());
  }
}

// A member that is an object, and a delegate's object, are older than any cycle through them, so they can stay.
void References::clear(Object object) {
  if (object.kind == Object::Kind::array) static_cast<CScriptArray*>(object.address)->Resize(0);
  if (object.kind == Object::Kind::dictionary) static_cast<CScriptDictionary*>(object.address)->DeleteAll();
  if (object.kind != Object::Kind::instance) return;

  for (const Member& member : members_of(*static_cast<asIScriptObject*>(object.address))) {
    void* held = pointer_at(object.address, member.offset);
    if (held == nullptr) continue;
    if (member.kind == Member::Kind::dictionary_value) {
      static_cast<CScriptDictValue*>(held)->FreeValue(member.type->GetEngine());
    } else if (member.kind == Member::Kind::handle) {
      std::memset(static_cast<char*>(object.address) + member.offset, 0, sizeof(held));
      member.type->GetEngine()->ReleaseScriptObject(held, member.type);
    }
  }
}

}  // namespace polymote::angelscript
