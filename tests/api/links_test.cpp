// With `allow_trusted = false`, no link leads out of an effect's folder.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <polymote/polymote.hpp>

#include "support/playground.hpp"

namespace polymote {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

TEST(UntrustedLinks, AreRefusedOnLoadAndOnReload) {
  for (const char* name : {"e.toml", "s.lua", "h.lua"}) {
    const test::Folder outer;
    const std::string effect = outer.write("fx/e.toml", "[[emitter]]\nscript = 's.lua'");
    outer.write("fx/s.lua", "require 'h'");
    outer.write("fx/h.lua", "return 1");
    HostOptions options;
    options.allow_trusted = false;
    Host host(options);
    const EffectId loaded = host.load(effect);
    ASSERT_TRUE(loaded) << host.last_error().text;

    fs::rename(outer.path() / "fx" / name, outer.path() / name);
    outer.write(name, "a private line");
    fs::create_symlink(outer.path() / name, outer.path() / "fx" / name);
    EXPECT_FALSE(host.reload(loaded)) << name;
    EXPECT_THAT(host.last_error().text, HasSubstr("the link '")) << name;
    EXPECT_FALSE(host.load(effect)) << name;
    EXPECT_THAT(host.last_error().text, HasSubstr("the link '")) << name;
  }
}

}  // namespace
}  // namespace polymote
