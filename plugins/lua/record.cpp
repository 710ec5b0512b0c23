#include "record.hpp"

#include <polymote/script_engine.hpp>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <span>
#include <utility>

namespace polymote::lua {
namespace {

// Edits from one name to the other, where swapping two neighbours is one edit.
size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::vector<size_t>> cost(from.size() + 1, std::vector<size_t>(to.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), 0);
  for (size_t i = 1; i <= from.size(); ++i) {
    cost[i][0] = i;
    for (size_t j = 1; j <= to.size(); ++j) {
      const size_t change = from[i - 1] == to[j - 1] ? 0 : 1;
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + change});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost.back().back();
}

std::string unknown_field(const pm_record& type, std::string_view name) {
  const std::string message = std::string(type.name) + " has no field '" + std::string(name) + "'";
  const char* nearest = nullptr;
  // Of two names as near, the one of the same length wins.
  size_t least = 2 * std::min(name.size(), name.size() / 3 + 2);
  std::string all;
  for (const pm_field& field : std::span(type.fields, type.field_count)) {
    all.append(all.empty() ? "" : ", ") += field.name;
    const size_t distance = 2 * edit_distance(name, field.name) + (std::strlen(field.name) == name.size() ? 0 : 1);
    if (distance < least) {
      least = distance;
      nearest = field.name;
    }
  }
  if (nearest != nullptr) return message + "; did you mean '" + nearest + "'?";
  return message + (all.empty() ? "; it has none at all" : "; it has " + all);
}

const char* type_name(uint32_t type) {
  if (type == PM_BOOL) return "a boolean";
  return type == PM_INT64 ? "an integer" : "a number";
}

double load_float(uint32_t type, const pm_column& column, size_t row) {
  return type == PM_FLOAT32 ? cell<float>(column, row) : cell<double>(column, row);
}

void store_float(uint32_t type, const pm_column& column, size_t row, double number) {
  if (type == PM_FLOAT32) {
    cell<float>(column, row) = static_cast<float>(number);
  } else {
    cell<double>(column, row) = number;
  }
}

}  // namespace

void push_cell(lua_State* state, uint32_t type, const pm_column& column, size_t row) {
  switch (type) {
    case PM_FLOAT32: lua_pushnumber(state, cell<float>(column, row)); break;
    case PM_INT64: lua_pushinteger(state, cell<int64_t>(column, row)); break;
    case PM_BOOL: lua_pushboolean(state, cell<uint8_t>(column, row)); break;
    default: lua_pushnumber(state, cell<double>(column, row));
  }
}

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
    lua_pushnumber(state, load_float(type_.fields[plain.field].type, columns_[plain.field], row));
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
    store_float(type_.fields[plain.field].type, columns_[plain.field], row_, number);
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
    store_float(type_.fields[plain.field].type, columns_[plain.field], row_, lua_tonumber(state, -1));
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
    raise(state, unknown_field(type_, string_at(state, -1).substr(0, longest)));
  }
  if (columns_ == nullptr) {
    raise(state, std::string("this ") + type_.name + " is valid only during its callback; keep copies of its fields");
  }
  return static_cast<size_t>(lua_tointeger(state, -1));
}

// Writes the value to the column, and pushes it as the field's own type.
void Record::store(lua_State* state, size_t field, int value) {
  const pm_field& declared = type_.fields[field];
  const pm_column& column = columns_[field];
  if (read_only_ || (declared.flags & PM_FIELD_READ_ONLY) != 0) {
    raise(state, std::string(type_.name) + "'s field '" + declared.name + "' is read-only");
  }
  int fits = lua_type(state, value) == (declared.type == PM_BOOL ? LUA_TBOOLEAN : LUA_TNUMBER) ? 1 : 0;
  if (fits != 0 && declared.type == PM_INT64) lua_tointegerx(state, value, &fits);
  if (fits == 0) refuse_value(state, declared, value);
  if (declared.type == PM_BOOL) {
    cell<uint8_t>(column, row_) = static_cast<uint8_t>(lua_toboolean(state, value));
    lua_pushvalue(state, value);
  } else if (declared.type == PM_INT64) {
    lua_pushinteger(state, cell<int64_t>(column, row_) = lua_tointeger(state, value));
  } else {
    const double number = lua_tonumber(state, value);
    store_float(declared.type, column, row_, number);
    lua_pushnumber(state, number);
  }
}

// Pops the field's value into the table, and sees that later rows load the field.
void Record::keep(lua_State* state, size_t field, int values) {
  lua_setfield(state, values, type_.fields[field].name);
  if (std::find(used_.begin(), used_.end(), field) == used_.end()) used_.push_back(field);
}

}  // namespace polymote::lua
