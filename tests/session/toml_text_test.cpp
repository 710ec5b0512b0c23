// Changing a TOML file's values, and nothing else of its text.
#include "tools/session/toml_text.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "tools/session/document.hpp"

namespace polymote::test {
namespace {

/// Each value is in TOML. An empty one removes the key, and one that starts with '+' is inserted into a list.
std::string changed(const std::string& bytes, const std::vector<std::pair<KeyPath, std::string>>& changes) {
  Setting values = parse_bytes("e.toml", bytes);
  for (const auto& [path, text] : changes) {
    Setting& parent = *value_at(values, parent_of(path));
    const KeyStep& last = path.back();
    const auto place = [&] { return parent.items.begin() + static_cast<std::ptrdiff_t>(last.index); };
    if (text.empty()) {
      last.is_index() ? void(parent.items.erase(place())) : remove_member(parent, last.key);
    } else if (text.starts_with('+')) {
      parent.items.insert(place(), parse_value(text.substr(1)))->where = {};
    } else {
      last.is_index() ? *place() = parse_value(text) : set_member(parent, last.key, parse_value(text));
    }
  }
  return rewritten("e.toml", bytes, values);
}

TEST(TomlText, KeepsCommentsSpellingsAndColumns) {
  EXPECT_EQ(changed(R"(# Sparks. rate = 1
[params]
heat = { min = 0, default = 9.8, max = 30 }   # warmth
push = 1                                      # wind
[params.fade]
default = 1 # alone

[[emitter]]
name = 'a'
rate = 1_000  # a second
drag=0.5      # air
gravity = [
  0.0,  # east
  -9.80,
  +1e0,
]
size = [0.1,0.2]

[[emitter]]
rate = 1_000)",
                    {{{"params", "heat", "default"}, "12.25"},
                     {{"params", "push"}, "-0.5"},
                     {{"params", "fade", "default"}, "1e-5"},
                     {{"emitter", 0, "name"}, R"("b")"},
                     {{"emitter", 0, "rate"}, "25"},
                     {{"emitter", 0, "drag"}, "0.123456789"},
                     {{"emitter", 0, "gravity"}, "[0, -1.62, 1]"},
                     {{"emitter", 0, "size"}, "[0.2, 0.2]"},
                     {{"emitter", 1, "rate"}, "7"}}),
            R"(# Sparks. rate = 1
[params]
heat = { min = 0, default = 12.25, max = 30 } # warmth
push = -0.5                                   # wind
[params.fade]
default = 1e-05 # alone

[[emitter]]
name = 'b'
rate = 25     # a second
drag=0.123456789 # air
gravity = [
  0.0,  # east
  -1.62,
  +1e0,
]
size = [0.2,0.2]

[[emitter]]
rate = 7)");
}

TEST(TomlText, AddsAKeyInItsTablesOwnSpelling) {
  EXPECT_EQ(changed(R"([[emitter]]
  shape.type = "sphere"
  position = [1,
              2, 3]  # high
  [[emitter.bursts]]
  count = 5

# The second.
[[emitter]] # bare
[emitter.attributes]
heat = 1
)",
                    {{{"emitter", 0, "lifetime"}, "inf"},
                     {{"emitter", 0, "shape", "radius"}, "2"},
                     {{"emitter", 0, "bursts", 1}, "+{ at = 1, count = 2 }"},
                     {{"emitter", 1, "drag"}, "1"},
                     {{"params"}, "{ k = 1 }"},
                     {{"prewarm"}, "2"}}),
            R"(prewarm = 2

[[emitter]]
  shape.type = "sphere"
  shape.radius = 2
  position = [1,
              2, 3]  # high
  lifetime = inf
  [[emitter.bursts]]
  count = 5

[[emitter.bursts]]
at = 1
count = 2

# The second.
[[emitter]] # bare
drag = 1
[emitter.attributes]
heat = 1

[params]
k = 1
)");
  EXPECT_EQ(changed("[[emitter]]", {{{"emitter", 0, "drag"}, "1"}}), "[[emitter]]\ndrag = 1");
  EXPECT_EQ(changed("e = [{ a.k = 1 }]", {{{"e", 0, "a", "j"}, "2"}}), "e = [{ a.k = 1, a.j = 2 }]");
  EXPECT_EQ(changed("# Title\n\n# E\n[[e]]\n", {{{"k"}, "1"}}), "# Title\n\nk = 1\n\n# E\n[[e]]\n");
  EXPECT_EQ(changed("e = [{}]", {{{"e", 0, "a b"}, "2"}}), R"(e = [{ "a b" = 2 }])");
  EXPECT_EQ(changed("[p.a]\nk = 1\n", {{{"p", "b"}, "2"}}), "[p]\nb = 2\n\n[p.a]\nk = 1\n");
  EXPECT_EQ(changed("c = [\n  1, # a\n  2  # b\n]", {{{"c", 2}, "+3"}}), "c = [\n  1, # a\n  2, # b\n  3\n]");
}

TEST(TomlText, BreaksUpAListOfTablesThatGrowsTooLong) {
  const std::string entry = "{ name = \"" + std::string(60, 'n') + "\" }";
  EXPECT_EQ(changed("c = [" + entry + "] # kept", {{{"c", 1}, '+' + entry}}),
            "c = [\n  " + entry + ",\n  " + entry + ",\n] # kept");
}

TEST(TomlText, RemovesATableWithItsOwnComments) {
  const std::string first = "# Title\n[[e]]\nk = 1\n";
  const std::string second = "\n# Second\n[[e]]\nk = 2 # two\n[e.shape]\nr = 1\n";
  const std::string third = "\n# Third\n[[e]]\nk = 3\n";
  EXPECT_EQ(changed(first + second + third, {{{"e", 2, "k"}, "4"}, {{"e", 1}, ""}}),
            first + "\n# Third\n[[e]]\nk = 4\n");
  EXPECT_EQ(changed(first + second + third, {{{"e", 2}, ""}}), first + second);
  EXPECT_EQ(changed("t = { a = 1, b = 2, c = 3 }", {{{"t", "a"}, ""}, {{"t", "c"}, ""}}), "t = { b = 2 }");
  EXPECT_EQ(changed("[e]\ntrail.length = 1\n", {{{"e", "trail", "length"}, ""}}), "[e]\ntrail = {}\n");
}

TEST(TomlText, KeepsEncodingsAndLineEnds) {
  const std::vector<std::pair<KeyPath, std::string>> changes{{{"e", 0, "rate"}, "20"}, {{"e", 0, "drag"}, "1"}};
  EXPECT_EQ(changed("\xEF\xBB\xBF[[e]]\r\nname = 'é火'\r\nrate = 1\r\n", changes),
            "\xEF\xBB\xBF[[e]]\r\nname = 'é火'\r\nrate = 20\r\ndrag = 1\r\n");
  EXPECT_EQ(changed("# \xCE\xE3\xEE\xED\xFC\re = [{ name = 'é火', rate = 1 }]\r", changes),
            "# \xCE\xE3\xEE\xED\xFC\re = [{ name = 'é火', rate = 20, drag = 1 }]\r");
  EXPECT_EQ(changed("[[e]] # \x95\x5C\nname = 'é火' # \x9C\x5D\nrate = 1", changes),
            "[[e]] # \x95\x5C\nname = 'é火' # \x9C\x5D\nrate = 20\ndrag = 1");
}

/// Random documents in every spelling, and random changes to them.
class RandomToml {
 public:
  explicit RandomToml(unsigned seed) : random_(seed), eol_(std::array{"\n", "\r\n", "\r"}.at(below(3))) {}

  size_t below(size_t count) { return random_() % count; }

  Setting value(int depth) {
    const size_t kind = below(depth > 0 ? 7 : 3);
    if (kind == 0) return number_value(std::ldexp(static_cast<double>(random_()), static_cast<int>(below(90)) - 60));
    if (kind == 1) return string_value(std::array{"", "a # b", "]}, = '", "\"\\", "é"}.at(below(5)));
    if (kind == 2) return boolean_value(below(2) == 0);
    if (kind < 5) return table(depth - 1);
    Setting list = list_value({});
    for (size_t count = below(4); count > 0; --count)
      list.items.push_back(kind == 5 ? table(depth - 1) : value(depth - 1));
    return list;
  }

  Setting table(int depth) {
    Setting made;
    for (size_t count = below(5); count > 0; --count) set_member(made, name(), value(depth));
    return made;
  }

  std::string document(const Setting& table, const std::string& header = "") {
    std::string lines;
    std::string blocks;
    const auto is_table = [](const Setting& one) { return one.kind == Setting::Kind::table; };
    for (const Setting& item : table.items) {
      const std::string path = header + spelt_key(item.key);
      if (is_table(item) && below(2) == 0) {
        const std::string inner = document(item, path + '.');
        blocks += inner.starts_with('[') && below(2) == 0 ? inner : "[ " + path + " ]" + line_end() + inner;
      } else if (!is_table(item) && !item.items.empty() && std::ranges::all_of(item.items, is_table) && below(2) == 0) {
        for (const Setting& entry : item.items) blocks += "[[" + path + "]]" + line_end() + document(entry, path + '.');
      } else {
        for (const std::string& pair : pairs(spelt_key(item.key), item)) lines += pair + line_end();
      }
    }
    return lines + blocks;
  }

  void change(Setting& within) {
    const auto place = within.items.begin() + static_cast<std::ptrdiff_t>(below(within.items.size() + 1));
    const bool holds_more = place != within.items.end() && place->kind >= Setting::Kind::list;
    if (holds_more && below(4) > 0) return change(*place);
    if (place != within.items.end() && below(2) == 0) return void(within.items.erase(place));
    if (within.kind == Setting::Kind::table) return void(set_member(within, name(), value(2)));
    within.items.insert(place, below(2) == 0 ? table(1) : value(1));
  }

 private:
  std::string name() { return std::array{"a", "b", "c", "d.e", "é"}.at(below(5)); }
  std::string line_end() { return std::array<std::string, 4>{"", "", " # [x] = '", eol_ + "# \""}.at(below(4)) + eol_; }

  std::vector<std::string> pairs(const std::string& key, const Setting& value) {
    if (value.kind != Setting::Kind::table || value.items.empty() || below(2) == 0) return {key + " = " + whole(value)};
    std::vector<std::string> all;
    for (const Setting& item : value.items)
      std::ranges::copy(pairs(key + " . " + spelt_key(item.key), item), std::back_inserter(all));
    return all;
  }

  std::string whole(const Setting& value) {
    if (value.kind < Setting::Kind::list) return spelt(value);
    const bool is_list = value.kind == Setting::Kind::list;
    const auto gap = [&, broken = is_list && below(2) == 0] { return broken && below(4) > 0 ? line_end() : " "; };
    std::string text;
    for (const Setting& item : value.items) {
      for (const std::string& one : is_list ? std::vector{whole(item)} : pairs(spelt_key(item.key), item))
        text += (text.empty() ? "" : below(8) == 0 ? gap() + ',' : ",") + gap() + one;
    }
    return is_list ? '[' + text + (!text.empty() && below(2) == 0 ? "," : "") + gap() + ']' : '{' + text + '}';
  }

  std::mt19937 random_;
  std::string eol_;
};

TEST(TomlText, AnyChangeOfAnySpellingReadsBackAndLeavesTheRest) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    RandomToml random(seed);
    const std::string first = "kept = 1_0 # stays";
    const std::string body = random.document(random.table(3));
    std::string bytes = first + '\n' + body;
    for (int round = 0; round < 4; ++round) {
      Setting wanted = parse_bytes("e.toml", bytes);
      ASSERT_EQ(rewritten("e.toml", bytes, wanted), bytes);
      remove_member(wanted, "kept");
      for (size_t count = 1 + random.below(2); count > 0; --count) random.change(wanted);
      set_member(wanted, "kept", number_value(10));
      SCOPED_TRACE(std::to_string(seed) + '\n' + bytes + '\n' + spelt(wanted));
      ASSERT_NO_THROW(bytes = rewritten("e.toml", bytes, wanted));
      ASSERT_TRUE(same_value(parse_bytes("e.toml", bytes), wanted));
      ASSERT_THAT(bytes, testing::StartsWith(first));
    }
  }
}

}  // namespace
}  // namespace polymote::test
