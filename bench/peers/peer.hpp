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

  static int print_version() {
#ifndef __clang__
    std::cout << "GCC ";
#endif
    std::cout << __VERSION__ << '\n';
    return 0;
  }

  size_t count() const { return values.size() / 6; }

  template <class Step>
  void time(Step step) const {
    const auto before = std::chrono::steady_clock::now();
    for (int i = 0; i < steps_; ++i) step();
    std::cout << std::chrono::nanoseconds(std::chrono::steady_clock::now() - before).count() << '\n';
  }

  /// Times a function of six float32 columns and their length, and writes the result.
  template <class Step>
  void time_columns(Step step) {
    std::vector<float> floats(values.begin(), values.end());
    const auto column = [&](size_t index) { return floats.data() + index * count(); };
    time([&] { step(column(0), column(1), column(2), column(3), column(4), column(5), count()); });
    values.assign(floats.begin(), floats.end());
    write();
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
