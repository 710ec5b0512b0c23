#include "tools/bench/languages.hpp"

#include "runtime/script/plugins.hpp"
#include "tools/bench/remote.hpp"

namespace polymote::bench {
namespace {

namespace fs = std::filesystem;

constexpr double time_to_open = 10;

struct Card {
  SharedText name;
  SharedText extension;
  SharedText runtime;
  bool trusted = false;
  bool native = false;
};

Card card_of(Plugins& plugins) {
  if (plugins.loaded().empty()) throw Error({}, plugins.rejected().front().reason);
  const Plugin& plugin = plugins.loaded().front();
  Card card{.trusted = plugin.trusted(), .native = plugin.native()};
  card.name = lower_case(plugin.language());
  card.extension = lower_case(plugin.file_extension());
  card.runtime = plugin.runtime();
  return card;
}

Language open(const fs::path& file) {
  Remote<Plugins> remote(time_to_open, std::span(&file, 1));
  const Card card = remote.call(card_of);
  return {card.name.text(), card.extension.text(), card.runtime.text(), file, card.trusted, card.native};
}

}  // namespace

std::vector<Language> find_languages(std::span<const fs::path> folders, const DiagnosticSink& report) {
  const auto attempt = [&](const fs::path& path, const auto& work) {
    try {
      work();
    } catch (const Error& error) {
      report({Severity::warning, {path.string()}, std::string("this is left out: ") + error.what()});
    }
  };
  std::vector<Language> languages;
  const auto admit = [&](const Language& next) {
    const auto clashes = [&](const Language& one) { return one.name == next.name || one.extension == next.extension; };
    if (std::ranges::none_of(languages, clashes)) languages.push_back(next);
  };
  for (const fs::path& folder : folders) {
    attempt(folder, [&] {
      for (const fs::path& file : libraries_in(folder)) attempt(file, [&] { admit(open(file)); });
    });
  }
  return languages;
}

const Language* language_of(const fs::path& script, std::span<const Language> languages) {
  const auto found = std::ranges::find(languages, lower_case(script.extension().string()), &Language::extension);
  return found != languages.end() ? &*found : nullptr;
}

}  // namespace polymote::bench
