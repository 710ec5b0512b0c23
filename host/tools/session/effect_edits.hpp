// The edits of a document that touch several keys at once.
#pragma once

#include "tools/session/document.hpp"

namespace polymote {

/// Writes an effect with one emitter, which shows particles at once. Throws Error unless the file is new or empty.
void create_effect_file(const std::filesystem::path& file);

/// Each is one step of undo, and returns false if the document refuses it. `index` is an emitter's place in the file.
bool add_emitter(Document& document, const Document::Path& file);
bool copy_emitter(Document& document, const Document::Path& file, size_t index);
/// These two also change or remove the keys of the file that name the emitter.
bool rename_emitter(Document& document, const Document::Path& file, size_t index, const std::string& name);
bool remove_emitter(Document& document, const Document::Path& file, size_t index);

/// A camera has other keys in pixels than in metres, so it goes. No number is converted.
bool set_units(Document& document, const Document::Path& file, const std::string& units);

/// Writes it to `[view]`.
bool set_camera(Document& document, const Document::Path& file, const Camera& camera);

/// To this many significant digits.
double rounded(double number, int digits);

}  // namespace polymote
