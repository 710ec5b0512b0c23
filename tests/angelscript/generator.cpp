#include "angelscript/generator.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <string_view>
#include <vector>

namespace polymote::test {
namespace {

using Text = std::string;

constexpr std::array<std::string_view, 14> number_types{"double", "double", "double", "float", "float",
                                                        "int",    "int",    "uint",   "int64", "uint64",
                                                        "int8",   "uint8",  "int16",  "uint16"};

bool is_float(std::string_view type) { return type == "double" || type == "float"; }
bool is_narrow(std::string_view type) { return type.ends_with("8") || type.ends_with("16"); }

/// Joins its parts, which braces evaluate from left to right, so that no compiler changes the order of the draws.
Text join(std::initializer_list<std::string_view> parts) {
  Text text;
  for (const std::string_view part : parts) text += part;
  return text;
}

class ProgramWriter {
 public:
  explicit ProgramWriter(uint64_t seed) : random_(seed) {}

  Text program() {
    Text text;
    for (size_t i = below(3); i > 0; --i) text += global();
    has_class_ = chance(30);
    if (has_class_) text += pair_class();
    for (size_t i = below(3); i > 0; --i) text += helper();

    const size_t outer = places_.size();
    for (const char* input : {"p.a", "p.b", "p.c", "p.d", "params.k", "dt"})
      places_.push_back({input, "double", false});
    for (const char* input : {"p.m", "p.n"}) places_.push_back({input, "int64", false});
    for (const char* output : {"p.x", "p.y", "p.z"}) places_.push_back({output, "double", true});
    const size_t locals = places_.size();
    return_ = "return;";
    text += join({"void update(Sample& p, double dt) {\n", declaration(), statements(2 + below(4), 2)});
    // Whatever the locals hold reaches an output.
    for (size_t i = locals; i < places_.size(); ++i) {
      text += join({pick({"p.x", "p.y", "p.z"}), " += ", as_number(places_[i]), ";\n"});
    }
    places_.resize(outer);
    return text + "}\n";
  }

 private:
  /// A variable or member; or an array, if it has a length.
  struct Place {
    Text name;
    Text type;
    bool writable = true;
    size_t length = 0;
  };

  struct Helper {
    Text name;
    Text result;
    Text first;
    Text second;
    Text output;  // the type of an &out parameter, if there is one
  };

  size_t below(size_t count) { return random_() % count; }
  bool chance(size_t percent) { return below(100) < percent; }
  Text pick(std::initializer_list<const char*> choices) { return choices.begin()[below(choices.size())]; }
  Text number_type() { return Text(number_types[below(number_types.size())]); }
  Text any_type() { return chance(12) ? "bool" : number_type(); }
  Text fresh(const char* prefix) { return prefix + std::to_string(names_++); }

  // ---- Expressions -------------------------------------------------------------------------------------------------

  Text literal(const Text& type) {
    if (type == "bool") return pick({"true", "false"});
    if (is_float(type)) {
      return join({pick({"0.0", "0.1", "0.75", "1.0", "2.5", "3.0", "1e-3", "17.3", "1e9", "(-0.3"}),
                   type == "float" ? "f" : ""});
    }
    const Text digits = chance(70) ? std::to_string(below(9))
                                   : pick({"-1", "-7", "31", "127", "255", "1000", "65535", "2147483647", "0x80000000",
                                           "0x9E3779B9", "0x9E3779B97F4A7C15"});
    return join({type, "(", digits, ")"});
  }

  Text constant(const Text& type) {
    const Text text = literal(type);
    return text.starts_with("(") ? text + ")" : text;
  }

  /// Out of range now and then.
  Text element(const Place& place, int depth) {
    if (place.length == 0) return place.name;
    if (depth <= 0 || chance(40)) return join({place.name, "[", std::to_string(below(place.length)), "]"});
    const Text modulus = chance(4) ? "5" : place.name + ".length()";
    return join({place.name, "[uint(", expression("int", depth - 1), ") % ", modulus, "]"});
  }

  Text as_number(const Place& place) {
    return place.type == "bool" ? join({"(", element(place, 0), " ? 1 : 0)"})
                                : join({"double(", element(place, 0), ")"});
  }

  Text converted(const Text& value, const Text& from, const Text& to) {
    if (from == to) return value;
    if (from == "bool") return join({to, "(", value, " ? 3 : 1)"});
    if (to == "bool") return join({"(", value, pick({" > ", " != ", " <= "}), constant(from), ")"});
    // Most floats among the inputs fit no integer, and a row that bails tests nothing.
    if (is_float(from) && !is_float(to) && chance(85)) return join({to, "(fx::clamp(", value, ", -300, 300))"});
    return join({to, "(", value, ")"});
  }

  /// For where a value is converted without a cast. Floats do not go to integers, which would mostly bail.
  Text convertible_to(const Text& type, int depth) {
    const Text other = number_type();
    const bool differs = type != "bool" && (is_float(type) || !is_float(other)) && chance(30);
    return expression(differs ? other : type, depth);
  }

  /// A choice between two places, which the compiler makes by address.
  Text chosen_place(const Text& type, int depth) {
    const Place first = places_[below(places_.size())];
    const Place second = *std::ranges::find(places_.rbegin(), places_.rend(), first.type, &Place::type);
    return converted(join({"(", condition(depth), " ? ", element(first, depth), " : ", element(second, depth), ")"}),
                     first.type, type);
  }

  Text leaf(const Text& type, int depth) {
    if (places_.empty() || chance(20)) return constant(type);
    Place place = places_[below(places_.size())];
    for (int tries = 0; tries < 3 && is_float(place.type) != is_float(type); ++tries)
      place = places_[below(places_.size())];
    return converted(element(place, depth), place.type, type);
  }

  Text condition(int depth) {
    const Text type = number_type();
    switch (below(7)) {
      case 0: return join({"!(", expression("bool", depth), ")"});
      case 1:
      case 2:
        return join({"(", expression("bool", depth), pick({" && ", " || ", " ^^ ", " == ", " != "}),
                     expression("bool", depth), ")"});
      default:
        return join({"(", expression(type, depth), pick({" < ", " <= ", " > ", " >= ", " == ", " != "}),
                     expression(chance(80) ? type : number_type(), depth), ")"});
    }
  }

  /// Zero now and then, but never a constant zero, which does not compile.
  Text divisor(const Text& type, int depth) {
    if (chance(50)) return join({type, "(", pick({"3", "7", "10", "64"}), ")"});
    if (is_float(type)) return join({type, "(abs(", expression(type, depth), chance(85) ? ") + 0.5)" : "))"});
    return join({"(", unfolded(type, depth), chance(85) ? " | 1)" : ")"});
  }

  /// Keeps the compiler from folding a constant, and so from refusing one that overflows.
  Text unfolded(const Text& type, int depth) {
    return join({type, "(", expression(type, depth), " + ", type, "(zero))"});
  }

  Text float_operation(const Text& type, int depth) {
    switch (below(6)) {
      case 0:
        return join({pick({"sin", "cos", "tan", "atan", "exp", "log", "sqrt", "tanh", "cbrt", "abs", "floor", "ceil",
                           "round", "trunc", "fraction"}),
                     "(", expression(type, depth), ")"});
      case 1:
        return join({pick({"min", "max", "atan2", "pow", "hypot", "fmod"}), "(", expression(type, depth), ", ",
                     expression(type, depth), ")"});
      case 2:
        return join({pick({"fx::mix", "fx::clamp", "fx::smoothstep", "fx::noise"}), "(", expression(type, depth),
                     ", 0.25, ", leaf(type, 0), ")"});
      case 3: return chance(50) ? "fx::rand()" : join({"fx::rand(", leaf(type, 0), ", 2)"});
      case 4:
        return join({type, "(abs(sin(", expression(type, depth), ")) + 0.5) ** ", pick({"3", "-1", "1.5f", "7.25f"})});
      default: return join({"-(", expression(type, depth), ")"});
    }
  }

  Text integer_operation(const Text& type, int depth) {
    switch (below(8)) {
      case 0: return join({"~", unfolded(type, depth)});
      case 1: return join({"-", unfolded(type.starts_with("u") ? type.substr(1) : type, depth)});
      case 2: return join({"(", unfolded(type, depth), " % 9) ** ", type, "(", leaf("uint", 0), " % 4 + 1)"});
      case 3:
      case 4:
        return join({unfolded(type, depth), pick({" << ", " >> ", " >>> "}),
                     chance(60) ? std::to_string(below(32)) : leaf("uint", 0)});
      default: return join({expression(type, depth), pick({" & ", " | ", " ^ "}), expression(type, depth)});
    }
  }

  Text call(const Text& type, int depth) {
    if (helpers_.empty()) return leaf(type, depth);
    const Helper helper = helpers_[below(helpers_.size())];
    Text text = join({helper.name, "(", convertible_to(helper.first, depth)});
    if (!helper.output.empty()) {
      const auto target = std::ranges::find_if(places_, [&](const Place& place) {
        return place.writable && place.length == 0 && place.type == helper.output;
      });
      text += ", " + (target == places_.end() ? "void" : target->name);
    }
    if (chance(60)) text += ", " + expression(helper.second, depth);
    return converted(text + ")", helper.result, type);
  }

  Text expression(const Text& type, int depth) {
    if (depth <= 0 || chance(15)) return leaf(type, depth);
    --depth;
    if (chance(12)) return call(type, depth);
    if (chance(5)) return chosen_place(type, depth);
    if (chance(10))
      return join({"(", condition(depth), " ? ", type, "(", expression(type, depth), ") : ", type, "(",
                   expression(type, depth), "))"});
    if (type == "bool") return condition(depth);

    // An operand of another type brings in the implicit conversions.
    const Text drawn = chance(30) ? number_type() : type;
    const Text other = is_float(drawn) && !is_float(type) ? type : drawn;
    const size_t kind = below(10);
    const Text value = kind < 4 ? join({expression(type, depth), pick({" + ", " - ", " * "}), expression(other, depth)})
                       : kind < 6       ? join({expression(type, depth), pick({" / ", " % "}), divisor(type, depth)})
                       : is_float(type) ? float_operation(type, depth)
                                        : integer_operation(type, depth);
    return join({type, "(", value, ")"});
  }

  // ---- Statements --------------------------------------------------------------------------------------------------

  Text list(const Text& type, size_t length, int depth) {
    Text text;
    for (size_t i = 0; i < length; ++i)
      text += (i == 0 ? "{" : ", ") + (depth < 0 ? constant(type) : convertible_to(type, depth));
    return text + "}";
  }

  Text declaration() {
    Place place{fresh("v"), any_type()};
    Text text;
    if (has_class_ && chance(30)) {
      text = join({"Pair ", place.name, " = Pair(", expression(pair_types_[0], 1), ", ", expression(pair_types_[1], 1),
                   ")", chance(50) ? " + Pair();\n" : ";\n"});
      places_.push_back({place.name + ".first", pair_types_[0]});
      place = {place.name + ".second", pair_types_[1]};
    } else if (chance(20)) {
      place.length = 1 + below(3);
      text = join({"array<", place.type, "> ", place.name,
                   chance(60) ? " = " + list(place.type, place.length, 1)
                              : join({"(", std::to_string(place.length), ", ", expression(place.type, 1), ")"}),
                   ";\n"});
      if (chance(25)) text += join({place.name, ".insertLast(", expression(place.type, 1), ");\n"});
    } else {
      text = join({place.type, " ", place.name, " = ", convertible_to(place.type, 2), ";\n"});
    }
    places_.push_back(place);
    return text;
  }

  Text assignment() {
    std::vector<Place> targets;
    std::ranges::copy_if(places_, std::back_inserter(targets), &Place::writable);
    const Place target = targets[below(targets.size())];
    const Text name = element(target, 1);
    if (target.type != "bool" && chance(12)) return name + pick({"++;\n", "--;\n"});
    const Text op = target.type == "bool"                             ? " = "
                    : is_float(target.type) || is_narrow(target.type) ? pick({" = ", " += ", " -= ", " *= "})
                                                                      : pick({" = ", " += ", " *= ", " ^= ", " |= "});
    return join({name, op, convertible_to(target.type, 3), ";\n"});
  }

  Text message() {
    return chance(50) ? join({"fx::emit('a', ", convertible_to("double", 1), ");\n"})
                      : join({"fx::event(", condition(0), " ? 'b' : 'c');\n"});
  }

  Text block(int depth) {
    const size_t outer = places_.size();
    const Text body = statements(1 + below(2), depth);
    places_.resize(outer);
    return "{\n" + body + "}\n";
  }

  Text loop(int depth) {
    const Text counter = fresh("i");
    const Text type = pick({"int", "uint", "int64", "uint8"});
    const Text bound = chance(50) ? std::to_string(below(4)) : join({type, "(", leaf("uint", 0), " % 5)"});
    places_.push_back({counter, type, false});
    ++loops_;
    const Text body = block(depth);
    --loops_;
    places_.pop_back();
    const Text start = join({type, " ", counter, " = 0; "});
    switch (below(4)) {
      case 0: return join({"{ ", start, "while (", counter, "++ < ", bound, " && ", condition(1), ") ", body, "}\n"});
      case 1: return join({"{ ", start, "do ", body, "while (++", counter, " < ", bound, "); }\n"});
      default: return join({"for (", start, counter, " < ", bound, "; ", counter, "++) ", body});
    }
  }

  Text switch_statement(int depth) {
    Text text = join({"switch (", pick({"int", "int8", "int16"}), "(", expression("int", 1), " % 6)) {\n"});
    for (int label = -2; label < 6; ++label) {
      if (label == 1 || chance(30))
        text += join({"case ", std::to_string(label), ": ", block(depth), chance(70) ? "break;\n" : ""});
    }
    return join({text, chance(50) ? "default: " + block(depth) : "", "}\n"});
  }

  Text statement(int depth) {
    const size_t kind = below(depth > 0 ? 20 : 12);
    if (kind < 3) return declaration();
    if (kind < 10) return assignment();
    if (kind < 11) return chance(50) ? assignment() : message();
    if (kind < 12)
      return join(
          {"if (", condition(1), ") ", loops_ > 0 && chance(80) ? pick({"break;", "continue;"}) : return_, "\n"});
    if (kind < 16)
      return join({"if (", condition(1), ") ", block(depth - 1), chance(50) ? "else " + block(depth - 1) : ""});
    return kind < 19 ? loop(depth - 1) : switch_statement(0);
  }

  Text statements(size_t count, int depth) {
    Text text;
    while (count-- > 0) text += statement(depth);
    return text;
  }

  // ---- Declarations ------------------------------------------------------------------------------------------------

  Text global() {
    const Place place{fresh("G"), any_type(), false, chance(50) ? 1 + below(4) : 0};
    places_.push_back(place);
    return place.length == 0
               ? join({chance(50) ? "const " : "", place.type, " ", place.name, " = ", constant(place.type), ";\n"})
               : join({"const array<", place.type, "> ", place.name, " = ", list(place.type, place.length, -1), ";\n"});
  }

  Text pair_class() {
    pair_types_ = {number_type(), number_type()};
    const auto& [first, second] = pair_types_;
    return join({"class Pair {\n", first, " first; ", second, " second = ", constant(second), ";\nPair() {}\nPair(",
                 first, " a, ", second, " b) { first = a; second = b; }\n",
                 "Pair opAdd(const Pair &in o) const { return Pair(first + o.first, second * o.second); }\n}\n"});
  }

  Text helper() {
    const Helper helper{fresh("f"), any_type(), any_type(), any_type(), chance(40) ? any_type() : ""};
    const size_t outer = places_.size();
    const bool by_reference = chance(30);
    Text text = join({helper.result, " ", helper.name, by_reference ? "(const " : "(", helper.first,
                      by_reference ? " &in a, " : " a, ", helper.output.empty() ? "" : helper.output + " &out o, ",
                      helper.second, " b = ", constant(helper.second), ") {\n"});
    places_.push_back({"a", helper.first, !by_reference});
    places_.push_back({"b", helper.second});
    if (!helper.output.empty()) {
      text += join({"o = ", expression(helper.output, 1), ";\n"});
      places_.push_back({"o", helper.output});
    }
    return_ = join({"return ", expression(helper.result, 1), ";"});
    text += join({statements(below(3), 1), "return ", convertible_to(helper.result, 2), ";\n}\n"});
    places_.resize(outer);
    helpers_.push_back(helper);
    return text;
  }

  std::mt19937_64 random_;
  std::vector<Place> places_;
  std::vector<Helper> helpers_;
  std::array<Text, 2> pair_types_;
  Text return_;  // an early one, for the function in hand
  bool has_class_ = false;
  int names_ = 0;
  int loops_ = 0;
};

}  // namespace

std::string random_angelscript(uint64_t seed) { return "int zero = 0;\n" + ProgramWriter(seed).program(); }

}  // namespace polymote::test
