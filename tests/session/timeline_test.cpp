#include "session/session_fixture.hpp"
#include "tools/scene/input/key_file.hpp"
#include "tools/scene/read_scene.hpp"
#include "tools/scene/snapshot.hpp"

namespace polymote::test {
namespace {

const HasTime always = [] { return true; };
const HasTime never = [] { return false; };

/// By this clock, a step takes a second.
SnapshotPolicy every(double steps) {
  return {.spacing = steps, .clock = [seconds = 0.0]() mutable { return ++seconds; }};
}

testing::AssertionResult same_bits(const Scene& scene, const Snapshot& wanted) {
  if (scene.steps() != wanted.step) return testing::AssertionFailure() << "it is at step " << scene.steps();
  const auto difference = compare(snapshot_of(scene), wanted).first;
  if (!difference) return testing::AssertionSuccess();
  return testing::AssertionFailure() << difference->place << ": " << difference->one << ", not " << difference->other;
}

Snapshot played_straight(const Playground::Files& files, size_t steps) {
  SessionFixture fixture(files);
  fixture.step(steps);
  return snapshot_of(fixture.session().scene());
}

Playground::Files prewarmed_firework() {
  Playground::Files files = firework();
  files["effect.toml"].insert(0, "prewarm = 0.2\n");
  return files;
}

/// A cart that is driven by a key, keeps a count of its own, and sweeps through its smoke as a solid.
const Playground::Files driven_cart{
    {"effect.toml",
     "[[object]]\nname = 'cart'\nbehaviour = 'cart.lua'\nsolid = true\n"
     "effects = [{ name = 'smoke', file = 'smoke.toml', offset = [1, 1.2, 0] }]"},
    {"smoke.toml", "params.lift = 0\n[[emitter]]\nrate = 90\ncone = 2\nspeed = 2\ngravity = [0, '$lift', 0]"},
    {"cart.lua", R"(local count = 0
function update()
  count = count + 1
  if keys.held('up') then body.translate(0.1 + fx.rand() / 10, 0, 0) end
  effects.set('smoke', 'lift', -count)
  if count % 16 == 0 then effects.play('smoke') end
end)"}};

TEST(Seeking, GivesTheBitsOfPlayingStraightWithAndWithoutSnapshots) {
  for (const auto& [tier, saves] : {std::pair(Tier::automatic, true), {Tier::interpreted, false}}) {
    SessionFixture fixture(prewarmed_firework());
    Session& session = fixture.session();
    session.timeline().policy = every(7);
    session.choose_tier(fixture.owner("shell"), tier);
    session.restart();
    ASSERT_TRUE(session.refresh());
    std::vector<Snapshot> straight;
    for (; straight.size() <= 90; fixture.step()) straight.push_back(snapshot_of(session.scene()));
    EXPECT_EQ(session.timeline().snapshot_steps().size() > 1, saves);
    for (const size_t step : {45, 0, 90, 89, 1, 30, 31, 77}) {
      ASSERT_TRUE(session.seek(step, always));
      EXPECT_TRUE(same_bits(session.scene(), straight[step]));
    }
    EXPECT_THAT(fixture.errors(), testing::IsEmpty());
  }
}

TEST(Seeking, AJumpForwardsUsesSnapshotsThatWereTakenUnseen) {
  const Playground::Files files{{"effect.toml", "[[emitter]]\nrate = 60\nscript = 's.lua'"},
                                {"s.lua", "function init(p) p.x = fx.rand(); fx.event('born', p.id) end"}};
  SessionFixture fixture(files);
  Session& session = fixture.session();
  session.timeline().policy = every(25);
  while (session.fill_snapshots(60, never)) EXPECT_EQ(session.scene().steps(), 0);
  EXPECT_THAT(session.timeline().snapshot_steps(), testing::ElementsAre(0, 25, 50));
  const double before = session.timeline().policy.clock();
  session.seek(53, always);
  EXPECT_EQ(session.timeline().policy.clock() - before, 2 * 3 + 1) << "it has timed three steps";
  EXPECT_TRUE(same_bits(session.scene(), played_straight(files, 53)));
}

TEST(Seeking, SnapshotsThinOutToFitTheirMemory) {
  SessionFixture fixture(firework());
  Timeline& timeline = fixture.session().timeline();
  timeline.policy = {.spacing = 0, .memory = 100'000};
  fixture.step(120);
  EXPECT_LE(timeline.snapshot_bytes(), 100'000);
  EXPECT_THAT(timeline.snapshot_steps().size(), testing::AllOf(testing::Gt(3), testing::Lt(30)));
  fixture.session().seek(70, always);
  EXPECT_TRUE(same_bits(fixture.session().scene(), played_straight(firework(), 70)));
}

TEST(Seeking, AfterAnEditItKeepsThePictureUntilItHasTheNewBits) {
  SessionFixture fixture(prewarmed_firework());
  Session& session = fixture.session();
  fixture.step(40);
  Playground::Files edited = prewarmed_firework();
  edited["shell.lua"] = firework(3).at("shell.lua");
  ASSERT_TRUE(fixture.save("shell.lua", edited["shell.lua"]));
  EXPECT_TRUE(session.take_outdated());
  const Snapshot wanted = played_straight(edited, 40);
  EXPECT_FALSE(same_bits(session.scene(), wanted));
  size_t calls = 1;
  for (; !session.seek(40, never); ++calls) ASSERT_EQ(session.scene().steps(), 40);
  EXPECT_EQ(calls, 12 + 40) << "the prewarm, too, goes a step at a time";
  EXPECT_TRUE(same_bits(session.scene(), wanted));
}

TEST(Seeking, ReplaysBehavioursAndKeysAndANewKeyChangesWhatFollows) {
  SessionFixture fixture(driven_cart);
  Session& session = fixture.session();
  session.timeline().policy = every(4);
  const auto press = [](Session& in, bool down) { in.scene().keyboard().change(key_named("up").value(), down); };
  fixture.step(10);
  press(session, true);
  std::vector<Snapshot> straight;
  for (; straight.size() <= 40; fixture.step()) straight.push_back(snapshot_of(session.scene()));
  for (const size_t step : {33, 12, 50, 20}) {
    ASSERT_TRUE(session.seek(step, always));
    EXPECT_TRUE(same_bits(session.scene(), straight[step - 10]));
  }

  press(session, false);
  session.seek(25, always);  // The key waits for the next step that is played.
  fixture.step();
  session.seek(45, always);
  SessionFixture other(driven_cart);
  other.step(10);
  press(other.session(), true);
  other.step(15);
  press(other.session(), false);
  other.step(20);
  EXPECT_TRUE(same_bits(session.scene(), snapshot_of(other.session().scene())));
}

TEST(Seeking, AnErrorShowsOnlyOnceItsTimeHasCome) {
  SessionFixture fixture(
      Playground::Files{{"effect.toml", "[[emitter]]\nscript = 's.lua'"},
                        {"s.lua", "function tick(e)\n  if e.time > 0.5 then print('late'); error('no') end\nend"}});
  Session& session = fixture.session();
  while (session.fill_snapshots(60, always)) {
  }
  EXPECT_THAT(fixture.errors(), testing::IsEmpty());
  EXPECT_EQ(fixture.printed, "");
  for (const size_t step : {50, 10, 40, 35}) {
    session.seek(step, always);
    EXPECT_THAT(fixture.errors(), testing::SizeIs(step > 30 ? 1 : 0)) << step;
  }
}

TEST(Seeking, TheTankAndTheOtherScenesOfTheGalleryKeepTheirBits) {
  Client client({.plugin_paths = {POLYMOTE_PLUGIN_DIR}, .threads = 1, .time_limit = 120, .interpolate = true});
  const std::filesystem::path gallery = GALLERY_FOLDER;
  for (const char* file : {"tank/tank.toml", "aura/aura.toml", "slash/slash.toml"}) {
    Session session(client, [&](Client&) { return read_scene(gallery / file); },
                    {.keys = read_key_file(gallery / "tank/drive.keys")});
    session.timeline().policy = every(12);
    std::map<uint64_t, Snapshot> straight;
    for (const uint64_t step : {20, 125, 140}) {
      while (session.scene().steps() < step) session.step();
      straight[step] = snapshot_of(session.scene());
    }
    EXPECT_GT(session.timeline().snapshot_steps().size(), 10) << file;
    for (const uint64_t step : {125, 20, 140}) {
      session.seek(step, always);
      EXPECT_TRUE(same_bits(session.scene(), straight[step])) << file;
    }
  }
}

}  // namespace
}  // namespace polymote::test
