#include "tools/platform/watcher.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>

#include "tools/platform/system.hpp"

namespace polymote {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::IsEmpty;

class Watching : public testing::Test {
 protected:
  Watching() {
    create_directory(file.parent_path());
    std::ofstream(file) << "first";
    watcher.watch({file});
  }
  ~Watching() override { remove_all(folder); }

  const fs::path folder = canonical(make_temporary_folder());
  const fs::path file = folder / "effect/a.lua";
  Watcher watcher;
};

TEST_F(Watching, ASaveCountsOnceWhenTheFileIsClosed) {
  EXPECT_THAT(watcher.take_saved(), IsEmpty());
  std::ofstream stream(file);
  stream << "half" << std::flush;
  EXPECT_THAT(watcher.take_saved(), IsEmpty());
  stream.close();
  EXPECT_THAT(watcher.take_saved(), ElementsAre(file));
  EXPECT_THAT(watcher.take_saved(), IsEmpty());
}

TEST_F(Watching, RemovingAFileIsNoSaveButItsFoldersReturnIs) {
  remove_all(file.parent_path());
  EXPECT_THAT(watcher.take_saved(), IsEmpty());
  create_directory(file.parent_path());
  for (int round = 0; round < 2; ++round) {
    std::ofstream(file) << "again";
    EXPECT_THAT(watcher.take_saved(), ElementsAre(file));
  }
  EXPECT_EQ(watcher.fault(), "");
}

TEST_F(Watching, AFolderThatIsNoLongerNeededIsNotReported) {
  watcher.watch({});
  std::ofstream(file) << "second";
  EXPECT_THAT(watcher.take_saved(), IsEmpty());
}

}  // namespace
}  // namespace polymote
