#include "example_plugins/example.hpp"

namespace polymote {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Formula : public test::Example {
 protected:
  Formula() : Example(FORMULA_DIR, "s.formula") {}

  const std::string best_tier{name_of(test::compiled_tiers().back())};
};

std::string repeated(const std::string& text, size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST_F(Formula, Conforms) {
  EXPECT_GE(conform("formula")["passed"], 55);
  EXPECT_GE(conform("formula --check tiers")["passed"], 5);
}

TEST_F(Formula, TheSampleCompilesWithoutReplays) {
  copy("examples/plugin_minimal_c");
  const auto report = nlohmann::json::parse(output_of("simulate whirl.toml --steps 30 --json --tier " + best_tier));
  EXPECT_EQ(report["emitters"][0]["alive"], 750);
  for (const char* callback : {"init", "update"}) {
    EXPECT_EQ(report["emitters"][0]["callbacks"][callback]["tier"], best_tier);
    EXPECT_EQ(report["emitters"][0]["callbacks"][callback]["replayed"], 0);
  }
}

TEST_F(Formula, EveryTierHasLuasBits) {
  folder.write("e.toml",
               "params.k = 0.3\n[[emitter]]\nname = 'a'\nscript = 'e.formula'\nrate = 200\n[[emitter]]\nname = 'b'");
  folder.write("e.formula", R"(tick(e, dt):
      e.rate = e.rate + e.alive / 8
    init(p, t):
      p.vx = fx.rand(-1, 1) - fx.rand() - t / 3 / 7  # draws and operators go from left to right
      p.vy = p.id * 0.1
      p.vz = (p.vy - p.id * 0.1) * 1e9               # 0 only if p.vy reads back unrounded
    update(p, dt):
      low = p.y < params.k
      p.size = select(low, math.sin(p.x * fx.PI), -p.age) + 2 * dt
      p.alive = 0.2 + fx.rand() > p.age
    on_death(p):
      fx.emit("b", 2)
      fx.event("gone"))");
  folder.write("e.lua", R"(function tick(e) e.rate = e.rate + e.alive / 8 end
    function init(p, t) p.vx, p.vy, p.vz = fx.rand(-1, 1) - fx.rand() - t / 3 / 7, p.id * 0.1, 0 end
    function update(p, dt)
      p.size = (p.y < params.k and math.sin(p.x * fx.PI) or -p.age) + 2 * dt
      p.alive = 0.2 + fx.rand() > p.age
    end
    function on_death(p) fx.emit("b", 2) fx.event("gone") end)");
  EXPECT_THAT(output_of("compare e.toml --steps 40"),
              AllOf(HasSubstr(" events each"), HasSubstr("formula, interpreted"), HasSubstr("formula, " + best_tier),
                    HasSubstr("lua, interpreted")));
}

TEST_F(Formula, DrivesAnObject) {
  folder.write("scene.toml", "[[object]]\nname = 'cart'\nbehaviour = 'cart.formula'");
  folder.write("cart.formula", "update(dt):\n  body.translate(0, 0, select(keys.held(\"w\"), 1, 0))");
  folder.write("w.keys", "0.05 w down");
  EXPECT_THAT(output_of("simulate scene.toml --steps 10 --keys w.keys"), HasSubstr("cart (formula): at 0, 0, 7\n"));
}

TEST_F(Formula, ErrorsHaveTheirLines) {
  const std::string update = "update(p, dt):\n";
  expect_faults({
      {update + "p.vyy = 1\n", 2, "Particle has no field 'vyy'"},
      {update + "p.x = speed\n", 2, "'speed' is not defined"},
      {update + "p.x = dt.x", 2, "'dt.x' is not defined"},
      {update + "p.age = 1", 2, "'p.age' is read-only"},
      {update + "p.alive = 0", 2, "'p.alive' takes a comparison"},
      {update + "p.x = 1 + (2 < 3)", 2, "'+' takes a number"},
      {update + "p.x = fx.event(\"a\")", 2, "'p.x' takes a number"},
      {update + "q = p", 2, "'q' takes a number, a comparison or a string"},
      {update + "p.x = select(1, 2, 3)", 2, "'select' takes a comparison"},
      {update + "p.x = fx.rand(1)", 2, "there is no function fx.rand with 1 argument\n"},
      {update + "p.r = fx.hsv(1, 1, 1)", 2, "fx.hsv has several results"},
      {update + "\n# a comment\np.x = (1\np.y = 2", 4, "')' is expected"},
      {update + "p.x = 1 2", 2, "the end of the line is expected"},
      {update + "p.x = ", 2, "a value is expected"},
      {update + "fx.event(\"open", 2, "the string has no closing quote"},
      {update + update, 2, "'update' is defined twice"},
      {"\nudpate(p, dt):", 2, "'udpate' is not a callback"},
      {"update(p):", 1, "'update' lacks its parameter 'dt'"},
      {"x = 1", 1, "a formula belongs under a callback"},
      {update + "fx.emit(\"none\", 1)", 2, "this effect has no emitter 'none'"},
      {"setup(e):\ne.capacity = 1.5", 2, "'capacity' takes an integer, not 1.5"},
  });
}

TEST_F(Formula, EachLimitIsAnError) {
  const std::string update = "update(p, dt):\n";
  std::string variables;
  for (int i = 0; i < 126; ++i) variables += "v" + std::to_string(i) + " = dt\n";
  expect_faults({
      {update + "p.x = " + repeated("(", 100000), 2, "the expression is nested too deeply"},
      {update + "p.x = dt" + repeated(" + dt", 600), 2, "the callback is too long"},
      {update + repeated("x = 1\n", 1100), 1025, "the callback is too long"},
      {update + repeated("x = \"" + repeated("s", 99) + "\"\n", 50), 42, "the callback is too long"},
      {update + variables, 127, "the callback is too long"},
      {update + repeated("n", 160) + " = 1", 2, "a name or a string may have 159 bytes at most"},
      {update + "fx.rand(" + repeated("1, ", 20) + "1)", 2, "')' is expected"},
  });
}

}  // namespace
}  // namespace polymote
