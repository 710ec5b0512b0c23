#include "bytecode/bytecode.hpp"

#include <polymote/ext/draft/compile.hpp>

#include <cstring>

namespace polymote::lua {
namespace {

// Version 5.4, the official format, a check for mangled line ends, and the sizes of an instruction and the numbers.
constexpr std::string_view dump_signature{"\x1bLua\x54\x00\x19\x93\r\n\x1a\n\x04\x08\x08", 15};

struct UnknownFormat : std::exception {};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  Prototype chunk() {
    if (take(dump_signature.size()) != dump_signature || raw<int64_t>() != 0x5678 || raw<double>() != 370.5) {
      throw UnknownFormat();
    }
    raw<uint8_t>();  // the number of upvalues, which the function repeats
    Prototype top = function("");
    if (!rest_.empty()) throw UnknownFormat();
    return top;
  }

 private:
  std::string_view take(size_t count) {
    if (count > rest_.size()) throw UnknownFormat();
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <class Value>
  Value raw() {
    Value value{};
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  // Seven bits a byte, highest first. The last byte has its top bit set.
  int number() {
    unsigned value = 0;
    for (unsigned byte = 0; (byte & 0x80U) == 0;) {
      byte = raw<uint8_t>();
      value = value << 7U | (byte & 0x7fU);
    }
    return static_cast<int>(value);
  }

  std::string string() {
    const int size = number();
    return size == 0 ? std::string() : std::string(take(size - 1));
  }

  Constant constant() {
    enum Tag : uint8_t { nil = 0, no = 1, yes = 17, integer = 3, real = 19, short_string = 4, long_string = 20 };
    switch (raw<uint8_t>()) {
      case nil: return {};
      case no: return false;
      case yes: return true;
      case integer: return raw<int64_t>();
      case real: return raw<double>();
      case short_string:
      case long_string: return string();
      default: throw UnknownFormat();
    }
  }

  Prototype function(const std::string& outer_chunk_name) {
    Prototype made;
    made.chunk_name = string();
    if (made.chunk_name.empty()) made.chunk_name = outer_chunk_name;
    const std::string_view start = rest_;
    made.first_line = number();
    number();  // the last line
    made.parameter_count = raw<uint8_t>();
    raw<uint8_t>();  // whether it takes `...`
    made.register_count = raw<uint8_t>();
    for (int count = number(); count > 0; --count) made.code.push_back({raw<uint32_t>()});
    for (int count = number(); count > 0; --count) made.constants.push_back(constant());
    for (int count = number(); count > 0; --count) {
      made.upvalues.push_back({"", raw<uint8_t>() != 0, raw<uint8_t>()});
      raw<uint8_t>();  // whether it is <const>
    }
    for (int count = number(); count > 0; --count) made.children.push_back(function(made.chunk_name));
    read_lines(made);
    read_names(made);
    made.hash = hash_code(start.substr(0, start.size() - rest_.size()), hash_code(made.chunk_name));
    return made;
  }

  // Each instruction has a step from the line before, or a mark that sends us to a list of whole line numbers.
  void read_lines(Prototype& made) {
    const std::string_view steps = take(number());
    if (steps.size() != made.code.size()) throw UnknownFormat();
    number();  // the length of that list
    int line = made.first_line;
    for (const char step : steps) {
      if (step == '\x80') {
        number();  // the instruction
        line = number();
      } else {
        line += static_cast<int8_t>(step);
      }
      made.lines.push_back(line);
    }
  }

  void read_names(Prototype& made) {
    std::vector<int> open_scopes;  // where each ends
    for (int count = number(); count > 0; --count) {
      Local local{string(), number(), number()};
      std::erase_if(open_scopes, [&](int end) { return end <= local.begin; });
      local.slot = static_cast<int>(open_scopes.size());
      open_scopes.push_back(local.end);
      made.locals.push_back(std::move(local));
    }
    if (static_cast<size_t>(number()) != made.upvalues.size()) throw UnknownFormat();
    for (Upvalue& upvalue : made.upvalues) upvalue.name = string();
  }

  std::string_view rest_;
};

}  // namespace

std::optional<int> Prototype::jump_target(int pc) const {
  const Instruction in = code[pc];
  if (in.op() >= Opcode::eq && in.op() <= Opcode::testset) return pc + 2;
  switch (in.op()) {
    case Opcode::lfalseskip: return pc + 2;
    case Opcode::jmp: return pc + 1 + in.sj();
    case Opcode::forprep: return pc + 2 + in.bx();
    case Opcode::tforprep: return pc + 1 + in.bx();
    case Opcode::forloop:
    case Opcode::tforloop: return pc + 1 - in.bx();
    default: return std::nullopt;
  }
}

std::string dump_function(lua_State* state, bool strip) {
  std::string bytes;
  const lua_Writer append = [](lua_State*, const void* piece, size_t size, void* all) {
    static_cast<std::string*>(all)->append(static_cast<const char*>(piece), size);
    return 0;
  };
  lua_dump(state, append, &bytes, strip ? 1 : 0);
  return bytes;
}

std::optional<Prototype> read_prototype(lua_State* state) {
  const std::string bytes = dump_function(state, false);
  if (bytes.empty()) return std::nullopt;
  try {
    return Reader(bytes).chunk();
  } catch (const UnknownFormat&) {
    return std::nullopt;
  }
}

}  // namespace polymote::lua
