// The library as a guest in someone's process: several hosts, other threads, signals and the standard streams.
#include <dlfcn.h>
#include <gmock/gmock.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "api/excused_leaks.hpp"
#include "api/game.hpp"

namespace polymote::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Game::Files counters{
    {"fx/a.toml", "[[emitter]]\nname = 'e'\nscript = 'a.lua'\n" + three_for_ever},
    {"fx/a.lua", "n = 0\nfunction tick() n = n + 1 end\nfunction update(p) p.x = n end"},
    {"fx/a.as",
     "int n = 0;\nvoid tick(Emitter& e, double dt) { n++; }\nvoid update(Particle& p, double dt) { p.x = n; }"},
    {"fx/a.py", "n = 0\ndef tick(e, dt):\n global n\n n += 1\ndef update(p, dt): p.x = n"}};

void count_in_every_language(Game& game, int frames) {
  for (const char* language : {"lua", "angelscript", "python"}) {
    const InstanceId instance = game.host.play(game.host.load("fx/a.toml", {.language = language}));
    ASSERT_TRUE(game.run(frames) && instance) << game.log;
    EXPECT_THAT(game.values(instance, "x"), ElementsAre(frames, frames, frames)) << language;
  }
}

TEST(Guest, TwoHostsRunAtOnceOnThreadsThatThenEnd) {
  for (int round = 0; round < 2; ++round) {
    const auto play = [](int frames) {
      Game game(counters);
      count_in_every_language(game, frames);
    };
    const std::jthread one(play, 200);
    const std::jthread other(play, 300);
  }
  Game last(counters);
  count_in_every_language(last, 5);
}

TEST(Guest, AHostCanPassFromThreadToThread) {
  std::optional<Game> game;
  std::jthread([&] { count_in_every_language(game.emplace(counters), 2); }).join();
  count_in_every_language(*game, 3);
  std::jthread([&] {
    EXPECT_TRUE(game->run(2));
    game.reset();
  }).join();
}

TEST(Guest, NumPyOutlivesItsFirstHostAndThread) {
  const auto play = [] {
    Game game(one_emitter(
        three_for_ever, "import gc\ngc.collect()\nimport numpy\ndef update(p, dt): p.x = numpy.arange(4).sum()", "py"));
    const InstanceId instance = game.start();
    ASSERT_TRUE(game.run(1) && instance) << game.log;
    EXPECT_THAT(game.values(instance, "x"), ElementsAre(6, 6, 6));
  };
  std::jthread([&] {
    // NumPy's first import leaks.
    const ExcusedLeaks excused;
    play();
  }).join();
  play();
  std::jthread(play).join();
}

TEST(Guest, AnEndlessLoopOnAWorkerIsStopped) {
  for (const auto& [extension, script] : {std::pair{"lua", "function update(p)\n while true do end end"},
                                          {"as", "void update(Particle& p, double dt) {\n while (true) {} }"},
                                          {"py", "def update(p, dt):\n while True: p.x += 1"}}) {
    Game game(one_emitter(three_for_ever, script, extension), {.time_limit = 0.2});
    std::jthread([&] { EXPECT_TRUE(game.start() && !game.run(1)); }).join();
    EXPECT_THAT(game.host.last_error().text, HasSubstr("time limit"));
    EXPECT_EQ(game.host.last_error().line, 2U);
  }
}

TEST(Guest, AScriptThatCannotBeStoppedIsReportedAndTheProcessLives) {
  std::atomic<bool> told = false;
  const auto wait = [&](auto, auto) {
    while (!told) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  };
  Game game(one_emitter(three_for_ever, "function update(p) game.wait() end"),
            {.functions = {{"wait", 0, 0, wait}}, .time_limit = 0.2, .on_stuck = [&](const Message& message) {
               told = message.file == "fx/a.lua";
             }});
  game.start();
  EXPECT_FALSE(game.run(1));
  EXPECT_TRUE(told);
}

TEST(Guest, AScriptIsNotBlamedForWaitingForAnotherHostsPython) {
  // A game's function keeps the interpreter's lock, as a long call into C does.
  std::atomic<bool> playing = false;
  std::atomic<bool> held = false;
  const auto hold = [&](auto, auto) {
    if (!playing) return;
    held = true;
    std::this_thread::sleep_for(std::chrono::milliseconds(900));
  };
  Game slow(one_emitter(three_for_ever, "def tick(e, dt): game.hold()", "py"),
            {.functions = {{"hold", 0, 0, hold}}, .time_limit = 100});
  ASSERT_TRUE(slow.start()) << slow.log;

  // The quick script waits at the start of its call, or loses the lock in the middle of it.
  for (const bool in_the_middle : {false, true}) {
    std::jthread other;
    const auto start_other = [&] { other = std::jthread([&] { EXPECT_TRUE(slow.run(1)) << slow.log; }); };
    const auto is_held = [&](auto, std::span<double> results) {
      if (playing && !other.joinable()) start_other();
      results[0] = !playing || held ? 1 : 0;
    };
    playing = held = false;
    Game quick(one_emitter(three_for_ever, "def tick(e, dt):\n while not game.is_held(): pass", "py"),
               {.functions = {{"is_held", 0, 1, is_held}}, .time_limit = 0.4});
    ASSERT_TRUE(quick.start()) << quick.log;
    playing = true;
    if (!in_the_middle) start_other();
    while (!in_the_middle && !held) std::this_thread::yield();
    EXPECT_TRUE(quick.run(1)) << quick.log;
    other.join();
  }
}

TEST(Guest, ItTakesNoSignalPrintsNothingAndSurvivesAnExit) {
  const auto handlers = [] {
    std::vector<void (*)(int)> all;
    for (int signal = 1; signal < 32; ++signal) {
      struct sigaction action {};
      sigaction(signal, nullptr, &action);
      all.push_back(action.sa_handler);
    }
    return all;
  };
  const auto before = handlers();
  const Game::Files noisy{{"a.lua", "print('lua')\nfunction update(p) n = (n or 0) + 1 error('x') end"},
                          {"a.as", "void setup(Emitter& e) { print('as'); int unused; float f = 1.5; int i = f; }"},
                          {"a.py",
                           "import signal, sys, warnings\nprint('py')\nodd = 1 is 1\n"
                           "def update(p, dt):\n warnings.warn('mind')\n sys.exit(3)"}};
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  Game game(noisy);
  Host deaf({.read_file = [&](const std::string& path) {
    return noisy.contains(path) ? std::optional(noisy.at(path)) : std::nullopt;
  }});
  for (Host* host : {&game.host, &deaf}) {
    for (const auto& [path, text] : noisy) host->play(host->load(path));
    host->advance(0.1);
    host->load("missing.toml");
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr() + testing::internal::GetCapturedStdout(), "");
  EXPECT_EQ(handlers(), before);
  EXPECT_THAT(game.printed, HasSubstr("a.py:5: warning: mind"));
  EXPECT_EQ(game.errors.size(), 3U) << game.log;
}

}  // namespace
}  // namespace polymote::test
