#include "source/sources.hpp"

#include <algorithm>
#include <filesystem>
#include <polymote/draft/plugin_support.hpp>
#include <polymote/script_engine.hpp>
#include <set>
#include <span>

#include "add_ons/add_ons.hpp"
#include "source/literals.hpp"

namespace polymote::angelscript {
namespace {

// AngelScript's compiler recurses with no limit of its own on brackets, and on chains such as "else if" and "a = b =
// c". The reader below recurses on includes.
constexpr int max_nesting = 200;
constexpr int max_chain = 2000;

std::vector<Token> tokenise(const asIScriptEngine& engine, std::string_view text) {
  std::vector<Token> tokens;
  uint32_t line = 1;
  while (!text.empty()) {
    asUINT length = 0;
    const asETokenClass kind = engine.ParseToken(text.data(), text.size(), &length);
    const std::string_view token = text.substr(0, std::max(length, 1U));
    tokens.push_back({token, kind, line});
    line += static_cast<uint32_t>(std::ranges::count(token, '\n'));
    text.remove_prefix(token.size());
  }
  return tokens;
}

bool is_blank(const Token& token) { return token.kind == asTC_WHITESPACE || token.kind == asTC_COMMENT; }

bool is_quoted(std::string_view text) {
  return text.size() > 2 && (text.front() == '"' || text.front() == '\'') && text.back() == text.front();
}

void refuse_non_utf8(const std::string& path, std::string_view text, std::span<const Token> tokens) {
  size_t next = text.find(PM_NOT_UTF8);
  size_t end = 0;
  for (const Token& token : tokens) {
    end += token.text.size();
    if (next >= end) continue;
    if (token.kind != asTC_COMMENT) {
      throw ScriptError(non_utf8_message, path,
                        1 + static_cast<uint32_t>(std::ranges::count(text.substr(0, next), '\n')));
    }
    next = text.find(PM_NOT_UTF8, end);
  }
}

void check_depth(const Source& source) {
  std::vector<int> starts{0};  // for each open bracket, the length of the chain where it opened
  int chain = 0;
  for (size_t i = 0; i < source.tokens.size(); ++i) {
    const Token& token = source.tokens[i];
    if (nesting_change(token) > 0) {
      starts.push_back(chain);
    } else if (nesting_change(token) < 0 && starts.size() > 1) {
      chain = starts.back();
      starts.pop_back();
    } else if (token.kind == asTC_KEYWORD && token.text != ".") {
      ++chain;
    }
    const bool goes_on = i + 1 < source.tokens.size() && source.tokens[i + 1].text == "else";
    if ((token.text == ";" || token.text == "," || token.text == "}") && !goes_on) chain = starts.back();

    if (std::ssize(starts) > max_nesting + 1) {
      throw ScriptError("brackets nest more than " + std::to_string(max_nesting) + " deep; use variables for parts",
                        source.path, token.line);
    }
    if (chain > max_chain) {
      throw ScriptError("a statement has more than " + std::to_string(max_chain) +
                            " operators and keywords; split it, or use a table",
                        source.path, token.line);
    }
  }
}

class Reader {
 public:
  Reader(const asIScriptEngine& engine, pm_context& context) : engine_(engine), context_(context) {}

  std::vector<Source> read(const std::string& path) && {
    seen_.insert(std::filesystem::path(path).lexically_normal());
    add(path, read_source(context_, path.c_str()), 0);
    return std::move(sources_);
  }

 private:
  void add(const std::string& path, std::string_view text, int depth) {
    Source source{path, {}, {}};
    const std::vector<Token> tokens = tokenise(engine_, text);
    refuse_non_utf8(path, text, tokens);
    for (size_t i = 0; i < tokens.size(); ++i) {
      const Token& token = tokens[i];
      if (token.text == "#") {
        i += follow_directive(std::span(tokens).subspan(i), path, depth);
        source.text.append(std::ranges::count(tokens[i].text, '\n'), '\n');  // a quoted name may span lines
        continue;
      }
      append(source, token);
    }
    check_depth(source);
    sources_.push_back(std::move(source));
  }

  static void append(Source& source, Token token) {
    token.begin = source.text.size();
    // Straight after a name a literal is a syntax error, which brackets would turn into a call.
    const bool follows_name = !source.tokens.empty() && source.tokens.back().kind == asTC_IDENTIFIER;
    if (token.kind == asTC_VALUE && !follows_name && is_decimal_literal(token.text)) {
      source.text += exact_spelling(token.text);
    } else {
      source.text += token.text == "formatFloat" ? format_float_name : token.text;
    }
    token.end = source.text.size();
    if (!is_blank(token)) source.tokens.push_back(token);
  }

  /// `tokens` start at a "#". Gives the index of the directive's last token.
  size_t follow_directive(std::span<const Token> tokens, const std::string& path, int depth) {
    const uint32_t line = tokens.front().line;
    size_t at = 0;
    const auto next_word = [&] {
      while (++at < tokens.size() && tokens[at].line == line) {
        if (!is_blank(tokens[at])) return tokens[at].text;
      }
      return std::string_view();
    };
    const std::string_view directive = next_word();
    const std::string_view argument = next_word();
    if (directive == "pragma" && argument == "once") return at;
    if (directive != "include" || !is_quoted(argument)) {
      throw ScriptError("the only directive is #include \"file.as\"", path, line);
    }
    if (depth == max_nesting) {
      throw ScriptError("includes nest more than " + std::to_string(max_nesting) + " deep", path, line);
    }

    std::string name(argument.substr(1, argument.size() - 2));
    std::ranges::replace(name, '\\', '/');
    const auto included = (std::filesystem::path(path).parent_path() / name).lexically_normal();
    if (seen_.insert(included).second) add(included, read_included(included, path, line), depth + 1);
    return at;
  }

  std::string_view read_included(const std::string& included, const std::string& path, uint32_t line) {
    try {
      return read_source(context_, included.c_str());
    } catch (const ScriptError& fault) {
      throw ScriptError(fault.what(), path, line);
    }
  }

  const asIScriptEngine& engine_;
  pm_context& context_;
  std::set<std::filesystem::path> seen_;
  std::vector<Source> sources_;
};

}  // namespace

std::vector<Source> read_sources(const asIScriptEngine& engine, pm_context& context, const std::string& path) {
  return Reader(engine, context).read(path);
}

std::vector<GlobalName> global_names(const std::vector<Source>& sources) {
  std::vector<GlobalName> names;
  for (const Source& source : sources) {
    const auto text = [&](size_t i) { return i < source.tokens.size() ? source.tokens[i].text : std::string_view(); };
    int nesting = 0;
    bool in_initialiser = false;
    for (size_t i = 0; i < source.tokens.size(); ++i) {
      const Token& token = source.tokens[i];
      nesting += nesting_change(token);
      if (nesting != 0) continue;
      if (token.text == "=") in_initialiser = true;
      if (token.text == "," || token.text == ";") in_initialiser = false;
      if (token.kind != asTC_IDENTIFIER || in_initialiser) continue;
      names.push_back({token.text, text(i + 1) == "(", text(i + 2) == "const" ? text(i + 3) : text(i + 2)});
    }
  }
  return names;
}

bool mentions(const std::vector<Source>& sources, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(sources, [&](const Source& source) {
    return std::ranges::find_first_of(source.tokens, words, {}, &Token::text) != source.tokens.end();
  });
}

int nesting_change(const Token& token) {
  if (token.kind != asTC_KEYWORD) return 0;
  switch (token.text.front()) {
    case '(':
    case '[':
    case '{': return 1;
    case ')':
    case ']':
    case '}': return -1;
    default: return 0;
  }
}

}  // namespace polymote::angelscript
