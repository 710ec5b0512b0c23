// Stands in for libFuzzer in ordinary builds: runs a target on each seed of a folder, whole and cut short.
#include <fmt/core.h>

#include <fstream>
#include <iterator>
#include <string>

#include "target.hpp"

int main(int count, char** arguments) {
  using polymote::test::fuzz;
  using polymote::test::insist;
  insist(count == 2, "the one argument is a folder of seeds");
  size_t seeds = 0;
  for (const auto& entry : std::filesystem::directory_iterator(arguments[1])) {
    std::ifstream file(entry.path(), std::ios::binary);
    const std::string seed(std::istreambuf_iterator<char>(file), {});
    const std::string name = entry.path().filename();
    fmt::print(stderr, "{}\n", name);
    // A good seed that came to be refused would leave the fuzzer nothing deep to start from.
    insist(fuzz(seed) != name.starts_with("bad"), "a seed is refused just where its name starts with 'bad'");
    for (size_t length = 0; length < seed.size(); length += seed.size() / 32 + 1) fuzz(seed.substr(0, length));
    ++seeds;
  }
  insist(seeds > 0, "the folder has seeds");
}
