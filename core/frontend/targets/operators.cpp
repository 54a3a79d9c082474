#include "frontend/targets/operators.h"

#include <fmt/format.h>

#include "base/text/path.h"
#include "base/text/words.h"
#include "frontend/operator/prototype_files.h"

namespace aicore::targets {
namespace {

Paths filesIn(Repository &repository, const std::string &folder, std::string_view part) {
  const std::string path = childOf(folder, part);
  return repository.isFolder(path) ? repository.filesUnder(path) : Paths();
}

std::string_view stemOf(std::string_view path) { return lastPartOf(path.substr(0, path.rfind('.'))); }

/// Each operator's type, with the name of its script if an .ini gives one.
std::map<std::string, std::string> typesIn(Repository &repository, const Paths &files) {
  std::map<std::string, std::string> types;
  for (const std::string &file : files) {
    if (isSourceFile(file) || file.ends_with(".h")) {
      for (const std::string &type : repository.source(file).operators) types.try_emplace(type);
    }
    if (!file.ends_with(".ini")) continue;
    try {
      for (const op::Prototype &each : op::readOperatorIni(file, repository.files.readText(file).value_or("")))
        types[each.type] = each.file;
    } catch (const Fatal &) { // NOLINT(bugprone-empty-catch): building its operator says what is wrong.
    }
  }
  return types;
}

} // namespace

std::optional<std::string> operatorFolderOf(Repository &repository, const std::string &file) {
  for (const std::string &folder : upFrom(parentOf(file))) {
    const std::string_view name = lastPartOf(folder);
    std::string parent = parentOf(folder);
    if (isListed(" op_host op_proto tbe ", name) ||
        (name == "op_kernel" && repository.isFolder(childOf(parent, "op_host"))))
      return parent;
  }
  return std::nullopt;
}

std::vector<Target> operatorsIn(Repository &repository, const std::string &folder) {
  Paths host = filesIn(repository, folder, "op_host"), kernels = filesIn(repository, folder, "op_kernel");
  const bool isOlder = std::ranges::none_of(host, isSourceFile);
  if (isOlder) host = filesIn(repository, folder, "op_proto"), kernels = filesIn(repository, folder, "tbe");
  Paths described = host;
  std::ranges::copy_if(kernels, std::back_inserter(described),
                       [](const std::string &each) { return each.ends_with(".ini"); });
  std::map<std::string, std::string> types = typesIn(repository, described);
  // A macro may hide the registration, and then only running the host's code tells.
  if (types.empty() && !isOlder && std::ranges::any_of(kernels, isSourceFile)) types[""];

  std::vector<Target> targets;
  for (const auto &[type, script] : types) {
    Target target{Target::Kind::Operator, type.empty() ? folder : type, folder, {}, type};
    const std::string name =
        !script.empty() ? script : op::snakeName(type, isOlder ? op::Language::Tik : op::Language::AscendC);
    std::ranges::copy_if(kernels, std::back_inserter(target.sources), [&](const std::string &each) {
      return isOlder ? each.ends_with(".py") && stemOf(each) == name
                     : isSourceFile(each) &&
                           (stemOf(each) == name || std::ranges::count(repository.source(each).kernels, name) > 0);
    });
    // One host file may register the operators of several folders.
    if (target.sources.empty() && !isOlder && !type.empty())
      std::ranges::copy_if(filesIn(repository, childOf(parentOf(folder), name), "op_kernel"),
                           std::back_inserter(target.sources),
                           [&](const std::string &each) { return isSourceFile(each) && stemOf(each) == name; });
    // Without a script, it is an operator for the AI CPU.
    if (target.sources.empty() && isOlder && types.size() > 1) continue;
    if (target.sources.empty()) std::ranges::copy_if(kernels, std::back_inserter(target.sources), isSourceFile);
    std::ranges::copy_if(host, std::back_inserter(target.sources), [&](const std::string &each) {
      return isSourceFile(each) &&
             (repository.source(each).mentions(type) || (!isOlder && repository.source(each).operators.empty()));
    });
    targets.push_back(std::move(target));
  }
  return targets;
}

void findCalledOperator(Repository &repository, Target &program) {
  const auto anySource = [&](auto test) {
    return std::ranges::any_of(program.sources, [&](const std::string &each) { return test(repository.source(each)); });
  };
  if (!anySource([](const Source &each) { return each.text.find("GetWorkspaceSize") != std::string::npos; })) return;
  Paths tried;
  for (const std::string &above : upFrom(program.folder)) {
    for (const std::string &file : repository.filesUnder(above)) {
      const std::optional<std::string> folder =
          file.find("op_host/") != std::string::npos ? operatorFolderOf(repository, file) : std::nullopt;
      if (!folder || std::ranges::count(tried, *folder) > 0) continue;
      tried.push_back(*folder);
      for (const Target &found : operatorsIn(repository, *folder)) {
        const std::string call = fmt::format("aclnn{}GetWorkspaceSize", found.symbol);
        if (!anySource([&](const Source &each) { return each.mentions(call); })) continue;
        program.symbol = found.symbol;
        program.operatorFolder = found.folder;
        return;
      }
    }
  }
}

} // namespace aicore::targets
