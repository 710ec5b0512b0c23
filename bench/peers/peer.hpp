// The arguments and files of a peer in C++, as run.py describes them.
#pragma once

#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

class Peer {
 public:
  explicit Peer(char** arguments)
      : is_bounce(arguments[1] == std::string("bounce")),
        values(std::filesystem::file_size(arguments[3]) / sizeof(double)),
        steps_(std::stoi(arguments[2])),
        end_(arguments[4]) {
    std::ifstream(arguments[3], std::ios::binary).read(bytes(), byte_count());
  }

  size_t count() const { return values.size() / 6; }

  template <class Step>
  void time(Step step) const {
    const auto before = std::chrono::steady_clock::now();
    for (int i = 0; i < steps_; ++i) step();
    std::cout << std::chrono::nanoseconds(std::chrono::steady_clock::now() - before).count() << '\n';
  }

  void write() { std::ofstream(end_, std::ios::binary).write(bytes(), byte_count()); }

  const bool is_bounce;
  std::vector<double> values;

 private:
  char* bytes() { return reinterpret_cast<char*>(values.data()); }
  std::streamsize byte_count() const { return static_cast<std::streamsize>(values.size() * sizeof(double)); }

  int steps_;
  std::string end_;
};
