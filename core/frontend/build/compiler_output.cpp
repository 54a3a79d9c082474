#include "frontend/build/compiler_output.h"

#include <algorithm>
#include <charconv>
#include <functional>
#include <optional>

#include <fmt/format.h>

#include "base/text/path.h"
#include "base/text/words.h"
#include "frontend/build/documented_names.h"
#include "frontend/dialect/names.h"
#include "frontend/ir/ir_module.h"
#include "frontend/project/manifest.h"

namespace aicore {
namespace {

using ir::contains;

constexpr size_t kLongestMessage = 600;

struct Line {
  Severity severity;
  std::string_view message;
  /// Absent for a place in the SDK, a library or generated code.
  std::optional<Location> location{};
  /// For a place in a header of the SDK's or of a library's.
  std::optional<Location> inHeader{};
};

/// Removes ":number" from the end of `place`.
uint32_t takeTrailingNumber(std::string_view &place) {
  const size_t colon = place.rfind(':');
  uint32_t number = 0;
  if (colon == std::string_view::npos) return number;
  std::from_chars(place.data() + colon + 1, place.data() + place.size(), number);
  place = place.substr(0, colon);
  return number;
}

std::optional<Line> parseLine(std::string_view text, const Roots &roots) {
  size_t at = std::string_view::npos, length = 0;
  for (const std::string_view marker : {": error: ", ": fatal error: ", ": warning: ", ": note: "}) {
    if (const size_t found = text.find(marker); found < at) at = found, length = marker.size();
  }
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view rest = text.substr(at);
  Line line{rest.starts_with(": note")      ? Severity::Note
            : rest.starts_with(": warning") ? Severity::Warning
                                            : Severity::Error,
            text.substr(at + length)};
  std::string_view place = text.substr(0, at);
  const uint32_t column = takeTrailingNumber(place), row = takeTrailingNumber(place);
  const std::string path = normalPath(place);
  if (path == kManifestFile) line.location = {path, row};
  else if (path.starts_with(roots.project)) line.location = {path.substr(roots.project.size()), row, column};
  else if (row != 0 && !path.empty() && path[0] != '/' && path[0] != '<') line.location = {path, row, column};
  for (const std::string_view root : {"/usr/include/", "/usr/include/c++/v1/", "/sdk/include/"}) {
    if (path.starts_with(root)) line.inHeader = {fmt::format("<{}>", path.substr(root.size())), row};
  }
  return line;
}

/// Calls `visit` with each error or warning, and the notes that follow it.
template <typename Visit> void forEachMessage(std::string_view output, const Roots &roots, Visit visit) {
  std::vector<Line> lines;
  const auto finish = [&] {
    if (!lines.empty()) visit(lines[0], std::span(lines).subspan(1));
    lines.clear();
  };
  for (size_t start = 0, end = 0; start < output.size(); start = end + 1) {
    end = std::min(output.find('\n', start), output.size());
    const std::optional<Line> line = parseLine(output.substr(start, end - start), roots);
    if (line && line->severity != Severity::Note) finish();
    if (line && (line->severity != Severity::Note || !lines.empty())) lines.push_back(*line);
  }
  finish();
}

std::string_view quotedAfter(std::string_view message, std::string_view lead) {
  if (!message.starts_with(lead)) return {};
  message.remove_prefix(lead.size());
  return message.substr(0, message.find('\''));
}

/// The documented feature whose absence an error comes from, or empty.
Text missingFeature(std::string_view message) {
  if (message.ends_with("' file not found")) {
    const std::string_view header = quotedAfter(message, "'");
    return isDocumentedHeader(header) ? say("the header {}", header) : "";
  }
  constexpr std::array kOwners{"AscendC", "aicore::", "global namespace", "'gert::", "'ge::", "matmul"};
  const bool isUserMember = message.starts_with("no member") &&
                            std::ranges::none_of(kOwners, [&](const char *owner) { return contains(message, owner); });
  const std::string_view suggestion =
      quotedAfter(message.substr(std::min(message.find("; did you"), message.size())), "; did you mean '");
  for (const std::string_view lead : {"use of undeclared identifier '", "unknown type name '", "no template named '",
                                      "no type named '", "no member named '"}) {
    const std::string_view name = quotedAfter(message, lead);
    // The compiler names the user's class, which gets these from OpDef.
    if (isListed(" AICPU HostCPU MC2 ", name) && message.starts_with("no member")) return std::string(name);
    if (!isUserMember && isUnmodelledName(name, suggestion)) return std::string(name);
  }
  return "";
}

constexpr const char *kLimitHelp =
    "Look for templates, macros or expressions that nest without end, or for a huge static array.";

bool passesCompilerLimit(std::string_view text) {
  constexpr std::array kWords{"exceeded maximum depth", "nested too deeply", "nesting level exceeded",
                              "No space left on device"};
  return std::ranges::any_of(kWords, [&](const char *words) { return contains(text, words); });
}

Diagnostic describeError(const Line &line) {
  Diagnostic diagnostic{.code = Code::Compile, .message = std::string(line.message.substr(0, kLongestMessage))};
  if (line.location) diagnostic.locations.push_back(*line.location);
  if (const Text feature = missingFeature(line.message); !feature.empty())
    return unsupported(feature, diagnostic.locations);
  if (passesCompilerLimit(line.message)) {
    diagnostic.code = Code::Limit;
    diagnostic.help = kLimitHelp;
  }
  constexpr std::string_view kUndefined = "undefined symbol: ", kAssertion = "static assertion failed";
  if (const size_t at = line.message.find(kUndefined); at != std::string_view::npos) {
    diagnostic.message = say("{} is declared but never defined", line.message.substr(at + kUndefined.size()));
    diagnostic.help = "If another source file defines it, run the whole folder, or list both files in kernel.json.";
  } else if (const size_t reason = line.message.find(": kernel.json");
             line.message.starts_with(kAssertion) && reason != std::string_view::npos) {
    diagnostic.message = line.message.substr(reason + 2);
  } else if (contains(line.message, "'DTYPE_")) {
    diagnostic.help = "DTYPE_X is the type of the argument or port that is called x. Check its name.";
  } else if (contains(line.message, "'GET_TILING_DATA'")) {
    diagnostic.help =
        "It needs a struct: add REGISTER_TILING_DEFAULT(Struct) to the kernel, or a struct argument to kernel.json.";
  } else if (line.message.starts_with("'../") && line.message.ends_with("file not found")) {
    diagnostic.help =
        "Only files inside the project's folder are read. Put a kernel.json in a folder that holds them all.";
  }
  return diagnostic;
}

void addNotes(Diagnostic &diagnostic, std::span<const Line> notes) {
  constexpr size_t kMostPlaces = 3;
  constexpr std::array kClashes{"redefinition of",           "conflicting types for", "static declaration of",
                                "declaration conflicts",     "typedef redefinition",  "type alias redefinition",
                                "functions that differ only"};
  const std::string message = diagnostic.message.english();
  const bool isClash =
      hasPrefix(message, kClashes) || (message.starts_with("reference to") && message.ends_with("is ambiguous")) ||
      (message.starts_with("call to") && message.ends_with("is ambiguous") &&
       std::ranges::any_of(notes,
                           [](const Line &note) { return note.location && note.message.starts_with("candidate"); }));
  std::optional<Location> other;
  bool isOfSpaces = contains(message, "__gm__") || contains(message, "__ubuf__") || contains(message, "address space");
  for (const Line &note : notes) {
    isOfSpaces |= contains(note.message, "address space");
    if (note.location && (diagnostic.locations.empty() ||
                          (diagnostic.code == Code::Compile && diagnostic.locations.size() < kMostPlaces))) {
      Location &location = diagnostic.locations.emplace_back(*note.location);
      if (diagnostic.locations.size() > 1) location.label = note.message.substr(0, kLongestMessage);
    } else if (isClash && note.inHeader && !other) {
      other = note.inHeader;
      other->label = note.message.substr(0, kLongestMessage);
    } else if (diagnostic.help.empty() && note.message.starts_with("candidate") &&
               !contains(note.message, "requires ")) {
      diagnostic.help = note.message.substr(0, kLongestMessage);
    }
  }
  if (other) {
    diagnostic.locations.push_back(*other);
    diagnostic.help =
        "The toolkit's headers declare this name too. Rename yours, or put it in a namespace and qualify each use.";
  } else if (isOfSpaces && diagnostic.code == Code::Compile) {
    diagnostic.help = "A pointer's address space is part of its type, so keep the qualifier, as in (__gm__ half *)x. "
                      "Copy a struct in GM or UB field by field.";
  }
}

struct UsefulWarning {
  std::string_view option, help;
};

constexpr UsefulWarning kUsefulWarnings[]{
    {"return-type", "Return a value on every path. The run stops if it reaches the end."},
    {"uninitialized", "Give it a value first."},
    {"sometimes-uninitialized", "Give it a value on every path."},
    {"c++11-narrowing", "Cast the value, as in static_cast<uint16_t>(count), once you know that it fits."},
    {"c++11-narrowing-const-reference",
     "Cast the value, as in static_cast<uint16_t>(count), once you know that it fits."},
    {"constant-conversion", ""},
    {"integer-overflow", ""},
    {"shift-count-overflow", ""},
    {"shift-count-negative", ""},
    {"division-by-zero", ""},
    {"array-bounds", ""},
    {"return-stack-address", ""},
};

/// Drops the parameter that carries the caller's line, and the compiler's marks for an editor.
std::string plainForm(std::string form) {
  for (const std::string_view mark : {"[#", "#]", "<#", "#>", "{#", "#}"}) {
    for (size_t at = 0; (at = form.find(mark, at)) != std::string::npos;)
      form.replace(at, mark.size(), mark == "#]" ? 1 : 0, ' ');
  }
  if (const size_t caller = form.rfind("Caller at"); caller != std::string::npos)
    form.erase(form.find_last_of(",(", caller) + 1, form.rfind(')') - form.find_last_of(",(", caller) - 1);
  if (const size_t comma = form.rfind(",)"); comma != std::string::npos) form.erase(comma, 1);
  return form;
}

} // namespace

std::string inUsersWords(std::string_view original) {
  std::vector<std::pair<std::string, std::string>> names{
      {std::string(kOwnSuffix), ""},     {"aicore::Float16<", "Float16<"},
      {"Float16<8>", "bfloat16_t"},      {"__fp16", "half"},
      {"aicore::DeviceHalf", "half"},    {"DeviceHalf", "half"},
      {"aicore::sdk::Wide", "int64_t"},  {"sdk::Wide", "int64_t"},
      {"'half' (aka 'half')", "'half'"}, {"'bfloat16_t' (aka 'bfloat16_t')", "'bfloat16_t'"}};
  int number = 101;
  for (const char *qualifier :
       {"__gm__", "__ubuf__", "__cbuf__", "__ca__", "__cb__", "__cc__", "__biasbuf__", "__fbuf__"}) {
    names.emplace_back(fmt::format("__attribute__((address_space({})))", number), qualifier);
    names.emplace_back(fmt::format("address space '{}'", number++), fmt::format("address space {}", qualifier));
  }
  std::string text(original);
  for (const auto &[spelled, name] : names) {
    std::string shorter;
    size_t from = 0;
    for (size_t at = 0; (at = text.find(spelled, from)) != std::string::npos; from = at + spelled.size())
      shorter.append(text, from, at - from).append(name);
    text = shorter.append(text, from);
  }
  return text;
}

std::vector<Diagnostic> errorsIn(std::string_view messages, const Roots &roots) {
  const std::string output = inUsersWords(messages);
  std::vector<Diagnostic> errors;
  forEachMessage(output, roots, [&](const Line &line, std::span<const Line> notes) {
    if (line.severity == Severity::Error) addNotes(errors.emplace_back(describeError(line)), notes);
  });
  if (!errors.empty()) return errors;
  const bool isLimit = passesCompilerLimit(output);
  return {{.code = isLimit ? Code::Limit : Code::Compile,
           .message = say("the compiler failed: {}", output.substr(0, kLongestMessage)),
           .help = isLimit ? kLimitHelp : ""}};
}

std::vector<Diagnostic> warningsIn(std::string_view messages, const Roots &roots) {
  const std::string output = inUsersWords(messages);
  std::vector<Diagnostic> warnings;
  forEachMessage(output, roots, [&](const Line &line, std::span<const Line> notes) {
    if (line.severity != Severity::Warning || !line.location || line.location->file == kManifestFile) return;
    for (const auto &[option, help] : kUsefulWarnings) {
      const std::string tag = fmt::format(" [-W{}]", option);
      if (!line.message.ends_with(tag)) continue;
      const std::string_view message =
          line.message.substr(0, std::min(line.message.size() - tag.size(), kLongestMessage));
      Diagnostic &warning = warnings.emplace_back(Diagnostic{
          Code::CompilerWarning, Severity::Warning, std::string(message), std::string(help), {*line.location}});
      // The first note says where a variable is used, or which instance of a template it is.
      if (notes.empty() || !notes[0].location || notes[0].location->line == line.location->line ||
          notes[0].location->file == kManifestFile)
        continue;
      warning.locations.emplace_back(*notes[0].location).label = notes[0].message.substr(0, kLongestMessage);
    }
  });
  return warnings;
}

std::vector<Diagnostic> foremost(std::vector<Diagnostic> errors) {
  const auto isGap = [](const Diagnostic &each) { return each.code == Code::Unsupported; };
  if (std::ranges::any_of(errors, isGap)) std::erase_if(errors, std::not_fn(isGap));
  Diagnostics folded;
  for (Diagnostic &error : errors) folded.add(std::move(error));
  return folded.all();
}

Text withUsersWords(const Text &text) {
  if (text.id().empty()) return Text::verbatim(inUsersWords(text.english()));
  std::vector<Text> arguments;
  for (const Text &argument : text.arguments()) arguments.push_back(withUsersWords(argument));
  return {inUsersWords(text.id()), arguments};
}

std::string missingHeaderOf(const Diagnostic &error) {
  const std::string message = error.message.english();
  return std::string(contains(message, "' file not found") ? quotedAfter(message, "'") : "");
}

bool isFailedOverload(const Diagnostic &error) {
  return hasPrefix(error.message.english(),
                   std::array{"no matching function for call to '", "no matching member function for call",
                              "too few arguments to function", "too many arguments to function"});
}

bool isMissingMember(const Diagnostic &error) {
  return error.message.english().starts_with("no member named") && !contains(error.message.english(), "did you mean");
}

std::string nearestCompletion(std::string_view name, std::string_view completions) {
  constexpr std::string_view kLead = "COMPLETION: ";
  std::string_view nearest;
  size_t fewest = name.size() / 3 + 1;
  for (size_t at = 0; (at = completions.find(kLead, at)) != std::string_view::npos;) {
    at += kLead.size();
    const std::string_view each = completions.substr(at, completions.find_first_of(" \n", at) - at);
    if (const size_t slips = editDistance(name, each); slips < fewest) nearest = each, fewest = slips;
  }
  return inUsersWords(nearest);
}

Text describeForms(std::string_view overloads) {
  constexpr std::string_view kLead = "OVERLOAD: ";
  constexpr size_t kMostForms = 16;
  std::vector<std::string> forms;
  for (size_t at = 0; (at = overloads.find(kLead, at)) != std::string_view::npos;) {
    at += kLead.size();
    std::string form = plainForm(inUsersWords(overloads.substr(at, overloads.find('\n', at) - at)));
    if (std::ranges::find(forms, form) == forms.end()) forms.push_back(std::move(form));
  }
  if (forms.empty()) return "";
  std::ranges::stable_sort(forms, {}, &std::string::size);
  if (forms.size() > kMostForms) forms.resize(kMostForms), forms.emplace_back("...");
  return say("These forms exist:\n{}",
             Text::verbatim(joined(forms, "\n", [](const std::string &form) { return form; })));
}

} // namespace aicore
