// Turns the glue's graphs and constants, which name their operations and kinds, into those of the compile extension.
#pragma once

#include <polymote/ext/draft/compile.hpp>

#include <list>

#include "interpreter/interpreter.hpp"

namespace polymote::python {

/// A `Constant` of glue/terms.py. The term points into its string.
pm_term read_constant(py::handle constant);

/// Adds a `Graph` of glue/terms.py to the list.
const pm_graph& read_graph(py::handle description, std::list<GraphWriter>& graphs);

}  // namespace polymote::python
