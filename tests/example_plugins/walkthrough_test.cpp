// The plugin of docs/guide/writing-a-plugin.md, with the scripts on that page.
#include <regex>

#include "common/files/files.hpp"
#include "example_plugins/example.hpp"

namespace polymote {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Walkthrough : public test::Example {
 protected:
  Walkthrough() : Example(RPN_DIR, "s.rpn") {}

  const std::string page = read_text(POLYMOTE_SOURCE_DIR "/docs/guide/writing-a-plugin.md");
};

TEST_F(Walkthrough, ItsSparksHaveLuasBits) {
  const size_t start = page.find("# sparks.rpn");
  folder.write("sparks.rpn", page.substr(start, page.find("```", start) - start));
  folder.write("sparks.lua", R"(function init(p) p.vx, p.vy = fx.rand(-1, 1), fx.rand(4, 6) end
                                function update(p, dt) p.vy, p.a = p.vy - 9.8 * dt, 1 - p.progress end)");
  EXPECT_THAT(output_of("compare sparks.rpn --steps 30"),
              AllOf(HasSubstr("identical"), HasSubstr("rpn, interpreted"), HasSubstr("lua, interpreted")));
}

TEST_F(Walkthrough, ErrorsHaveTheirLines) {
  expect_faults({{"update:\n1 >p.vyy", 2, "Particle has no field 'vyy'"},
                 {"update:\n1 >p.age", 2, "Particle's field 'age' is read-only"},
                 {"update:\n1 fx.rand/1", 2, "wrong number of arguments (1); call fx.rand() or fx.rand(lo, hi)"},
                 {"update:\n1 +", 2, "the stack is empty"},
                 {"update:\nspeed", 2, "'speed' is not defined"},
                 {"\n1", 2, "'1' is unexpected"}});
}

TEST_F(Walkthrough, Conforms) {
  const std::regex row(R"(\| `(\w+\.rpn)` \| `(.*)` \|)");
  for (std::sregex_iterator match(page.begin(), page.end(), row), end; match != end; ++match) {
    folder.write("conformance/" + match->str(1), match->str(2));
  }
  EXPECT_GE(conform("rpn --scripts conformance")["passed"], 45);
}

}  // namespace
}  // namespace polymote
