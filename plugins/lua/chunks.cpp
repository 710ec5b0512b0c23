#include "chunks.hpp"

#include <algorithm>

namespace polymote::lua {
namespace {

// A chunk takes about ten times the size of its text.
constexpr size_t most_chunks = 256;
constexpr size_t most_text = size_t{512} * 1024;

void load(lua_State* state, const std::string& name, std::string_view bytes, const char* mode) {
  if (luaL_loadbufferx(state, bytes.data(), bytes.size(), name.c_str(), mode) != LUA_OK) lua_error(state);
}

}  // namespace

void Chunks::push(lua_State* state, const std::string& name, std::string_view text, Survey& survey) {
  const auto known =
      std::ranges::find_if(recent_, [&](const Chunk& chunk) { return chunk.text == text && chunk.name == name; });
  if (known != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, known);
    load(state, name, known->bytecode, "b");
    if (survey.empty()) {
      survey = known->survey;
    } else {
      survey.add(known->function);
    }
    return;
  }

  load(state, name, text, "t");
  std::optional<Prototype> function = read_prototype(state);
  if (!function) return;
  survey.add(*function);
  if (text.size() <= most_text) keep({name, std::string(text), dump_function(state, false), std::move(*function), {}});
}

void Chunks::keep(Chunk chunk) {
  chunk.survey.add(chunk.function);
  recent_.push_front(std::move(chunk));
  text_size_ += recent_.front().text.size();
  for (; recent_.size() > most_chunks || text_size_ > most_text; recent_.pop_back()) {
    text_size_ -= recent_.back().text.size();
  }
}

}  // namespace polymote::lua
