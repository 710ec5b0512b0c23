#include "bindings/record.hpp"

#include <polymote/draft/plugin_support.hpp>

#include <algorithm>
#include <utility>

namespace polymote::lua {
namespace {

const char* type_name(uint32_t type) {
  if (type == PM_BOOL) return "a boolean";
  return type == PM_INT64 ? "an integer" : "a number";
}

}  // namespace

Record::Record(lua_State* state, const pm_record& type, bool read_only) : type_(type), read_only_(read_only) {
  used_.reserve(type.field_count);
  lua_createtable(state, 0, static_cast<int>(type.field_count));
  for (size_t field = 0; field < type.field_count; ++field) {
    lua_pushinteger(state, static_cast<lua_Integer>(field));
    lua_setfield(state, -2, type.fields[field].name);
  }
  keep_reference(state, indices_);

  lua_createtable(state, 0, static_cast<int>(type.field_count));
  lua_newtable(state);
  push_method<&Record::read>(state, *this);
  lua_setfield(state, -2, "__index");
  lua_setmetatable(state, -2);
  keep_reference(state, values_);

  lua_newuserdatauv(state, 0, 0);
  lua_newtable(state);
  push_reference(state, values_);
  lua_setfield(state, -2, "__index");
  push_method<&Record::write>(state, *this);
  lua_setfield(state, -2, "__newindex");
  for (const char* key : {"__name", "__metatable"}) {
    lua_pushstring(state, type.name);
    lua_setfield(state, -2, key);
  }
  lua_setmetatable(state, -2);
  keep_reference(state, userdata_);
}

void Record::set_plain_fields(lua_State* state, std::vector<PlainField> fields) {
  const StackScope scope(state);
  lua_createtable(state, 0, static_cast<int>(8 * fields.size()));  // mostly empty, so that few keys collide
  for (const PlainField& plain : fields) {
    lua_pushnumber(state, 0);
    lua_setfield(state, -2, type_.fields[plain.field].name);
  }
  push_reference(state, userdata_);
  lua_getmetatable(state, -1);
  lua_setmetatable(state, -3);
  lua_pop(state, 1);
  keep_reference(state, plain_table_);
  plain_ = std::move(fields);
  used_.clear();
}

int Record::move_to(lua_State* state, size_t row) {
  row_ = row;
  if (!used_.empty()) {
    push_reference(state, values_);
    for (const size_t field : used_) {
      push_cell(state, type_.fields[field].type, columns_[field], row);
      lua_setfield(state, -2, type_.fields[field].name);
    }
    lua_pop(state, 1);
  }
  for (const PlainField& plain : plain_) {
    lua_pushnumber(state, read_cell(columns_[plain.field], type_.fields[plain.field].type, row).number);
  }
  return static_cast<int>(plain_.size());
}

int Record::take_plain_fields(lua_State* state, int first) {
  int index = first;
  for (const PlainField& plain : plain_) {
    if (!plain.assigned) continue;
    int is_number = 0;
    const double number = lua_tonumberx(state, index, &is_number);
    if (is_number == 0) refuse_value(state, type_.fields[plain.field], index);
    write_cell(columns_[plain.field], type_.fields[plain.field].type, row_, {.number = number});
    ++index;
  }
  return index - first;
}

void Record::store_plain_fields(lua_State* state) {
  const StackScope scope(state);
  push(state);
  for (const PlainField& plain : plain_) {
    if (!plain.assigned) continue;
    lua_getfield(state, -1, type_.fields[plain.field].name);
    write_cell(columns_[plain.field], type_.fields[plain.field].type, row_, {.number = lua_tonumber(state, -1)});
    lua_pop(state, 1);
  }
}

void Record::refuse_value(lua_State* state, const pm_field& field, int value) const {
  raise(state, std::string(type_.name) + "'s field '" + field.name + "' takes " + type_name(field.type) + ", not a " +
                   luaL_typename(state, value) + " value");
}

void Record::close(lua_State* state) {
  columns_ = nullptr;
  push_reference(state, values_);
  for (const size_t field : used_) {
    lua_pushnil(state);
    lua_setfield(state, -2, type_.fields[field].name);
  }
  lua_pop(state, 1);
}

int Record::read(lua_State* state) {
  const size_t field = field_named(state, 2);
  push_cell(state, type_.fields[field].type, columns_[field], row_);
  lua_pushvalue(state, -1);
  keep(state, field, 1);
  return 1;
}

int Record::write(lua_State* state) {
  const size_t field = field_named(state, 2);
  push_reference(state, values_);
  const int values = lua_gettop(state);
  store(state, field, 3);
  keep(state, field, values);
  return 0;
}

size_t Record::field_named(lua_State* state, int key) {
  push_reference(state, indices_);
  lua_pushvalue(state, key);
  if (lua_rawget(state, -2) == LUA_TNIL) {
    constexpr size_t longest = 64;
    luaL_tolstring(state, key, nullptr);
    const std::string name(string_at(state, -1).substr(0, longest));
    raise(state, std::string(type_.name) + " has no field '" + name + "'" + suggest_field(type_, name));
  }
  if (columns_ == nullptr) {
    raise(state, std::string("this ") + type_.name + " is valid only during its callback; keep copies of its fields");
  }
  return static_cast<size_t>(lua_tointeger(state, -1));
}

// Writes the value to the column, and pushes it as the field's own type.
void Record::store(lua_State* state, size_t field, int value) {
  const pm_field& declared = type_.fields[field];
  if (read_only_ || (declared.flags & PM_FIELD_READ_ONLY) != 0) {
    raise(state, std::string(type_.name) + "'s field '" + declared.name + "' is read-only");
  }
  int fits = lua_type(state, value) == (declared.type == PM_BOOL ? LUA_TBOOLEAN : LUA_TNUMBER) ? 1 : 0;
  if (fits != 0 && declared.type == PM_INT64) lua_tointegerx(state, value, &fits);
  if (fits == 0) refuse_value(state, declared, value);
  const pm_value stored = declared.type == PM_BOOL    ? pm_value{.integer = lua_toboolean(state, value)}
                          : declared.type == PM_INT64 ? pm_value{.integer = lua_tointeger(state, value)}
                                                      : pm_value{.number = lua_tonumber(state, value)};
  write_cell(columns_[field], declared.type, row_, stored);
  push_value(state, declared.type, stored);
}

// Pops the field's value into the table, and sees that later rows load the field.
void Record::keep(lua_State* state, size_t field, int values) {
  lua_setfield(state, values, type_.fields[field].name);
  if (std::find(used_.begin(), used_.end(), field) == used_.end()) used_.push_back(field);
}

}  // namespace polymote::lua
