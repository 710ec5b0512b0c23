// Stands in for the library of another version of Python.
extern "C" __attribute__((visibility("default"))) const char* Py_GetVersion() { return "3.7.16 (default)"; }
