// A worker that does what each message says. It answers any other message with a count and that message.
#include <unistd.h>

#include <cstdio>

#include "tools/platform/child_process.hpp"

int main() {
  using namespace polymote;
  attach_to_parent();
  for (int count = 1;; ++count) {
    std::string message = receive_from_parent();
    if (message == "exit") {
      std::fputs("farewell", stderr);
      _exit(7);
    }
    if (message == "hang") {
      send_to_parent(std::to_string(getpid()));
      pause();
    }
    if (message == "flood") std::fputs(std::string(1'000'000, 'x').c_str(), stdout);
    if (message == "read") message = std::to_string(std::getchar());
    if (message == "nest") {
      ChildProcess inner({"/proc/self/exe"});
      inner.send("hang", 60);
      send_to_parent(inner.receive());
      pause();
    }
    send_to_parent(std::to_string(count) + message);
  }
}
