#include "frontend/targets/draft.h"

#include "base/json/document.h"
#include "base/text/path.h"
#include "frontend/operator/variants.h"
#include "frontend/project/manifest.h"
#include "frontend/targets/cmake_settings.h"
#include "frontend/targets/operators.h"
#include "model/chip/chip.h"

namespace aicore::targets {
namespace {

using Json = nlohmann::ordered_json;
using enum Target::Kind;

Draft ownManifest(Repository &repository, const Target &target) {
  Draft draft{target.folder, repository.files.readText(childOf(target.folder, kManifestFile)).value_or("")};
  try {
    const std::string root = normalPath(childOf(target.folder, parseManifest(draft.manifest).root));
    if (root.empty() || staysInside(root)) draft.root = root;
  } catch (const Fatal &) { // NOLINT(bugprone-empty-catch): building it says what is wrong.
  }
  return draft;
}

class Drafter {
public:
  Drafter(Repository &repository, const Target &target, const std::string &chip)
      : repository_(repository), target_(target), cmake_(readCmake(repository, target.folder, target.sources)),
        chip_(chip) {}

  Draft run(const std::string &base, const HeaderTest &isBuiltIn) {
    Paths sources = target_.kind == Operator ? Paths() : target_.sources, known;
    if (isOperator()) addOperatorFiles(sources, known);
    if (target_.kind == Operator && !sources.empty() && !liesIn(sources.front(), target_.folder))
      listed_ = oneVariantOf(sources);
    needs_ = followIncludes(repository_, sources, known, cmake_.includeFolders, isBuiltIn);
    root_ = base;
    for (const Paths &paths : {needs_.files, needs_.includeFolders, Paths{target_.folder}}) {
      for (const std::string &path : paths) {
        while (!liesIn(path, root_)) root_ = parentOf(root_);
      }
    }
    return {root_, manifest().dump(2, ' ', false, Json::error_handler_t::replace), needs_.files};
  }

private:
  Repository &repository_;
  const Target &target_;
  const CmakeSettings cmake_;
  const std::string &chip_;
  Needs needs_;
  std::string root_;
  /// An operator's sources, where its own folder does not have them all.
  Paths listed_;

  static Paths oneVariantOf(Paths sources) {
    const bool hasVariant =
        std::ranges::any_of(sources, [](const std::string &each) { return !op::variantOf(each).empty(); });
    std::erase_if(sources, [&](const std::string &each) { return op::variantOf(each).empty() == hasVariant; });
    return sources;
  }

  bool isOperator() const { return target_.kind == Operator || (target_.kind == Program && !target_.symbol.empty()); }
  const std::string &operatorFolder() const {
    return target_.kind == Operator ? target_.folder : target_.operatorFolder;
  }

  void addOperatorFiles(Paths &sources, Paths &known) const {
    const std::vector<Target> all =
        target_.kind == Operator ? std::vector{target_} : operatorsIn(repository_, operatorFolder());
    const Paths &own = std::ranges::find(all, target_.symbol, &Target::symbol)->sources;
    const bool hasGeneric = std::ranges::any_of(own, [&](const std::string &each) {
      return op::variantOf(each).empty() && !repository_.source(each).operators.empty();
    });
    for (const std::string &source : own) {
      const std::string_view variant = op::variantOf(source);
      if (!variant.empty() && hasGeneric && !op::suitsChip(variant, chip_)) continue;
      sources.push_back(source);
      if (!variant.empty()) addOnce(known, parentOf(source));
    }
    for (const char *part : {"op_host", "op_kernel"}) known.push_back(childOf(operatorFolder(), part));
  }

  bool isMentioned(std::string_view word) const {
    return std::ranges::any_of(needs_.files,
                               [&](const std::string &each) { return repository_.source(each).mentions(word); });
  }

  std::string chip() const {
    if (isOperator() || target_.kind == Script) return "";
    const auto withThreads =
        std::ranges::find_if(chips(), [](const Chip &each) { return each.has(Feature::VectorFunctions); });
    const bool needsThem =
        target_.kind == Kernel && !isMentioned("__NPU_ARCH__") &&
        std::ranges::any_of(std::array{"__simt_vf__", "__simd_vf__", "threadIdx", "Simt", "MicroAPI"},
                            [&](const char *word) { return isMentioned(word); });
    return needsThem ? std::string(withThreads->name) : cmake_.chip;
  }

  Json relative(const Paths &paths) const {
    Json list = Json::array();
    for (const std::string &path : paths) {
      if (path != root_) list.push_back(relativeTo(root_, path));
    }
    return list;
  }

  Json manifest() const {
    Json json{{"version", 1}};
    if (!chip().empty()) json["chip"] = chip();
    if (isOperator()) json["operator"] = target_.symbol;
    if (isOperator() && operatorFolder() != root_) json["folder"] = relativeTo(root_, operatorFolder());
    if (target_.kind != Operator) json[isOperator() ? "program" : "sources"] = relative(target_.sources);
    if (!listed_.empty()) json["sources"] = relative(listed_);
    if (const Json folders = relative(needs_.includeFolders); !folders.empty()) json["includes"] = folders;
    for (const auto &[name, value] : cmake_.defines) {
      if (isMentioned(name))
        json["parameters"][name] = {{"default", name == kSocMacro ? "auto" : value}, {"define", name}};
    }
    return json;
  }
};

} // namespace

Draft draftOf(Repository &repository, const Target &target, const std::string &base, const std::string &chip,
              const HeaderTest &isBuiltIn) {
  return target.kind == Project ? ownManifest(repository, target)
                                : Drafter(repository, target, chip).run(base, isBuiltIn);
}

} // namespace aicore::targets
