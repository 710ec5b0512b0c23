// Turns the glue's graphs and constants, which name their operations and kinds, into those of the compile extension.
#pragma once

#include <polymote/ext/draft/compile.h>

#include <vector>

#include "interpreter.hpp"

namespace polymote::python {

/// A `Constant` of glue/terms.py. The term points into its string.
pm_term read_constant(py::handle constant);

/// A `Graph` of glue/terms.py. Make and destroy it with the interpreter's lock held.
class Graph {
 public:
  explicit Graph(py::object description);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() = default;

  const pm_graph& table() const { return table_; }

 private:
  py::object description_;  // owns the strings
  std::vector<pm_instruction> instructions_;
  std::vector<int32_t> operands_;
  std::vector<pm_term> constants_;
  pm_graph table_{};
};

}  // namespace polymote::python
