#include "frontend/targets/targets.h"

#include <fmt/format.h>

#include "base/json/document.h"
#include "base/text/path.h"
#include "base/text/words.h"
#include "frontend/project/manifest.h"
#include "frontend/targets/operators.h"

namespace aicore::targets {
namespace {

using enum Target::Kind;

class Finder {
public:
  Finder(Repository &repository, const std::string &path)
      : repository_(repository), path_(path), isFile_(repository.isFile(path)), base_(isFile_ ? parentOf(path) : path) {
  }

  std::vector<Target> run() {
    const Paths files = isFile_ ? Paths{path_} : repository_.filesUnder(path_);
    Paths operatorFolders, loose;
    for (const std::string &file : files) {
      if (const std::optional<std::string> folder = operatorFolderOf(repository_, file))
        addOnce(operatorFolders, *folder);
      else if (lastPartOf(file) == kManifestFile) found_.push_back({Project, parentOf(file), parentOf(file)});
      else if ((isSourceFile(file) || file.ends_with(".py") || isFile_) && repository_.mayDefineTarget(file))
        loose.push_back(file);
    }
    for (const std::string &folder : operatorFolders) addOperators(folder);
    for (const std::string &file : loose) addKernelsOrScript(file);
    for (const std::string &file : loose) {
      if (repository_.source(file).hasMain) addProgram(file);
    }
    for (const Target &target : std::vector(found_)) {
      if (target.kind == Project) claimPartsOf(target.folder);
    }
    nameApart();
    return std::move(found_);
  }

private:
  Repository &repository_;
  const std::string &path_;
  bool isFile_;
  std::string base_;
  std::vector<Target> found_;

  void addOperators(const std::string &folder) {
    for (Target &target : operatorsIn(repository_, folder)) {
      if (liesIn(folder, path_) ||
          std::ranges::any_of(target.sources, [&](const std::string &source) { return liesIn(source, path_); }))
        found_.push_back(std::move(target));
    }
  }

  void addKernelsOrScript(const std::string &file) {
    if (std::ranges::any_of(found_, [&](const Target &each) {
          return each.kind == Operator && std::ranges::count(each.sources, file) > 0;
        }))
      return;
    const Source &source = repository_.source(file);
    if (file.ends_with(".py") && source.mentions("BuildCCE")) found_.push_back({Script, file, parentOf(file), {file}});
    for (const std::string &kernel : source.kernels)
      found_.push_back({Kernel, kernel.empty() ? file : kernel, parentOf(file), {file}, kernel});
  }

  /// With the other sources of its folder, unless it is run alone or they have a main of their own.
  void addProgram(const std::string &file) {
    Target program{Program, file, parentOf(file), {file}};
    Paths siblings;
    for (const std::string &name : isFile_ ? Paths() : repository_.namesIn(program.folder)) {
      const std::string path = childOf(program.folder, name);
      if (path != file && isSourceFile(name) && !name.starts_with('.')) siblings.push_back(path);
    }
    if (std::ranges::none_of(siblings, [&](const std::string &each) { return repository_.source(each).hasMain; }))
      program.sources.insert(program.sources.end(), siblings.begin(), siblings.end());
    std::ranges::sort(program.sources);
    findCalledOperator(repository_, program);
    const auto namesIt = [&](const std::string &kernel) {
      return std::ranges::any_of(program.sources, [&](const std::string &each) {
        const Source &source = repository_.source(each);
        return source.mentions(kernel) || source.mentions(kernel + "_do");
      });
    };
    bool usesChip = !program.symbol.empty();
    for (Target &kernel : found_) {
      if (kernel.kind != Kernel) continue;
      const bool isOwn = std::ranges::count(program.sources, kernel.sources[0]) > 0;
      if (!isOwn && (repository_.source(kernel.sources[0]).hasMain || !liesIn(kernel.folder, program.folder) ||
                     !namesIt(kernel.symbol)))
        continue;
      addOnce(program.sources, kernel.sources[0]);
      usesChip = kernel.isPart = true;
    }
    const auto launches = [&](const std::string &each) {
      return repository_.source(each).text.find("<<<") != std::string::npos;
    };
    // Most of a repository's programs have nothing to do with the chip.
    if (usesChip || program.folder == base_ || std::ranges::any_of(program.sources, launches))
      found_.push_back(std::move(program));
  }

  void claimPartsOf(const std::string &folder) {
    Manifest manifest;
    try {
      manifest = parseManifest(repository_.files.readText(childOf(folder, kManifestFile)).value_or(""));
    } catch (const Fatal &) { // NOLINT(bugprone-empty-catch): building it says what is wrong.
    }
    std::vector<Field> listed = manifest.sources;
    listed.insert(listed.end(), manifest.program.begin(), manifest.program.end());
    if (manifest.script) listed.push_back(*manifest.script);
    const std::string root = normalPath(childOf(folder, manifest.root));
    for (Target &target : found_) {
      if (target.kind == Project || !liesIn(target.folder, folder)) continue;
      const auto isIts = [&](const Field &each) {
        return std::ranges::count(target.sources, childOf(root, each.text)) > 0;
      };
      target.isPart |= std::ranges::any_of(listed, isIts) || (target.kind == Operator && manifest.operatorType &&
                                                              manifest.operatorType->text == target.symbol);
    }
  }

  void nameApart() {
    std::map<std::string, int> uses;
    for (Target &target : found_) {
      if (target.name != target.symbol) target.name = liesIn(target.name, base_) ? relativeTo(base_, target.name) : "";
      if (target.name.empty()) target.name.push_back('.');
      ++uses[target.name];
    }
    for (Target &target : found_) {
      const std::string &place = target.kind == Operator || target.sources.empty() ? target.folder : target.sources[0];
      if (uses[target.name] > 1 && !target.symbol.empty() && liesIn(place, base_) && place != base_)
        target.name = fmt::format("{}:{}", relativeTo(base_, place), target.name);
    }
    std::ranges::stable_sort(found_, {}, &Target::folder);
  }
};

[[noreturn]] void rejectChoice(const Text &problem, const std::vector<const Target *> &choices) {
  constexpr size_t kMostNamed = 12;
  const Text names = Text::verbatim(joined(std::span(choices).first(std::min(choices.size(), kMostNamed)), ", ",
                                           [](const Target *each) { return each->name; }));
  rejectInput(problem, choices.empty() ? Text()
                       : choices.size() > kMostNamed
                           ? say("Choose one with --target: {}, and {} more that aicore check lists.", names,
                                 choices.size() - kMostNamed)
                           : say("Choose one with --target: {}.", names));
}

} // namespace

std::string_view nameOf(Target::Kind kind) {
  return std::array{"project", "operator", "program", "kernel", "script"}.at(static_cast<size_t>(kind));
}

std::vector<Target> findTargets(Repository &repository, const std::string &path) {
  return Finder(repository, path).run();
}

const Target &chooseTarget(const std::vector<Target> &all, const std::string &path, const std::string &wanted) {
  const auto where = [&](auto test) {
    std::vector<const Target *> found;
    for (const Target &target : all) {
      if (test(target)) found.push_back(&target);
    }
    return found;
  };
  const std::vector<const Target *> listed = where([](const Target &each) { return !each.isPart; });
  std::vector<const Target *> found;
  if (!wanted.empty()) {
    const std::string place = normalPath(childOf(path, wanted));
    found = where([&](const Target &each) { return each.name == wanted; });
    if (found.empty()) found = where([&](const Target &each) { return each.kind != Program && each.symbol == wanted; });
    if (found.empty())
      found = where([&](const Target &each) {
        return !each.isPart && (each.folder == place || std::ranges::count(each.sources, place) > 0);
      });
    if (found.empty()) rejectChoice(say("there is no target named '{}'", Text::verbatim(wanted)), listed);
  }
  for (const Target::Kind kind : {Project, Operator, Program, Kernel, Script}) {
    if (found.empty())
      found = where([&](const Target &each) { return each.kind == kind && each.folder == path && !each.isPart; });
  }
  if (found.empty()) found = listed;
  if (found.size() != 1) rejectChoice(say("there are {} targets here", found.size()), found);
  return *found[0];
}

} // namespace aicore::targets
