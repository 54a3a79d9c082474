// Words for people, kept as data so that each language can render them.
#pragma once

#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <fmt/format.h>

namespace aicore {

/// A message id and its arguments. The id is the English wording with `{}` for each argument. A name or a number has
/// none, and reads the same in every language.
class Text {
public:
  Text();
  /// A literal is an id. So is any other string with a space in it, which no name has.
  Text(const char *phrase);
  Text(std::string_view words);
  Text(const std::string &words);
  Text(std::string id, std::span<const Text> arguments);
  static Text verbatim(std::string_view words);
  /// For `say`. `texts` has an entry for each argument, null unless that is a Text.
  static Text format(fmt::string_view pattern, fmt::format_args values, std::initializer_list<const Text *> texts);

  // Out of line, since every message of the model would carry a copy.
  Text(const Text &other);
  Text(Text &&other) noexcept;
  Text &operator=(const Text &other);
  Text &operator=(Text &&other) noexcept;
  ~Text();

  /// Empty for verbatim words.
  const std::string &id() const;
  std::span<const Text> arguments() const;
  const std::string &english() const;
  bool empty() const { return english().empty(); }

  Text &operator+=(const Text &rest);
  friend Text operator+(Text first, const Text &rest) { return first += rest; }
  friend bool operator==(const Text &a, const Text &b) { return a.english() == b.english(); }

private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;

  const Parts &parts() const;
};

/// A name of the user's, in quotes.
Text quotedName(std::string_view name);

namespace text {

template <typename T> const T &valueOf(const T &argument) { return argument; }
inline const std::string &valueOf(const Text &argument) { return argument.english(); }
template <typename T> using ValueOf = decltype(valueOf(std::declval<const T &>()));

template <typename T> const Text *textOf(const T & /*argument*/) { return nullptr; }
inline const Text *textOf(const Text &argument) { return &argument; }

} // namespace text

/// As fmt::format, with the fields in order. Messages are rare, so those with arguments of the same types share code.
template <typename... Arguments>
[[gnu::cold, gnu::noinline]] Text say(fmt::format_string<text::ValueOf<Arguments>...> id,
                                      const Arguments &...arguments) {
  return Text::format(id.get(), fmt::make_format_args(text::valueOf(arguments)...), {text::textOf(arguments)...});
}

} // namespace aicore
