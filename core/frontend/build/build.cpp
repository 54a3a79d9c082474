#include "frontend/build/build.h"

#include <fmt/format.h>

#include "base/report/digest.h"
#include "frontend/binary/instrument.h"
#include "frontend/build/compiler_output.h"
#include "frontend/build/documented_names.h"
#include "frontend/build/pass.h"
#include "frontend/build/preprocessing.h"
#include "frontend/build/syntax_tree.h"
#include "frontend/dialect/kernels.h"
#include "frontend/ir/definitions.h"
#include "frontend/ir/device_rules.h"
#include "frontend/ir/joining.h"
#include "frontend/ir/operation_counts.h"
#include "frontend/ir/steering.h"

namespace aicore {
namespace {

using Job = Toolchain::Job;

std::vector<const Outline *> allOutlines(const PreprocessedProgram &program) {
  std::vector<const Outline *> outlines;
  for (const PreprocessedUnit &unit : program.units) {
    for (const auto &[variant, outline] : unit.variants) outlines.push_back(outline.get());
  }
  return outlines;
}

const Outline *deviceOutline(const PreprocessedUnit &unit, Variant variant) {
  return unit.find(variant) != nullptr ? unit.find(variant) : unit.find(Variant::Vector);
}

/// The kinds of core whose code must be compiled. The first has the harness, and hands the second its cores.
std::vector<Variant> deviceVariants(const Plan &plan, const PreprocessedProgram &program) {
  const bool hasTwoKinds = plan.offers.at("g_coreType").value.find("MIX") == std::string::npos;
  bool differs = false, isWanted[2]{};
  for (const PreprocessedUnit &unit : program.units) {
    const Outline *outlines[]{unit.find(Variant::Vector), deviceOutline(unit, Variant::Cube)};
    if (outlines[0] == nullptr) continue;
    differs |=
        !outlines[0]->unit.hasSameCode(outlines[1]->unit) || (hasTwoKinds && outlines[0]->mentions("g_coreType"));
    for (size_t kind = 0; kind < 2; ++kind) {
      for (const Declaration &each : outlines[kind]->declarations) {
        if (!each.isDefinition() || !outlines[kind]->isKernel(each)) continue;
        const std::optional<StatedType> stated = statedTypeOf(*outlines[kind], each);
        isWanted[kind] |= !stated || (plan.instance && plan.instance->type) ||
                          stated->type != (kind == 0 ? abi::KernelType::Cube : abi::KernelType::Vector);
      }
    }
  }
  if (!differs || !isWanted[1]) return {Variant::Vector};
  if (!isWanted[0]) return {Variant::Cube};
  if (!plan.hasHarness) return {Variant::Vector, Variant::Cube};
  // The harness may name a struct that only the cube cores' code declares.
  const Outline &vector = *program.units[0].find(Variant::Vector),
                &cube = *deviceOutline(program.units[0], Variant::Cube);
  const auto isOnlyOnCube = [&](const Declaration &each) {
    return each.kind == Declaration::Kind::Type && !each.parent && vector.mentions(cube.nameOf(each)) &&
           !vector.declares(cube.nameOf(each));
  };
  return std::ranges::any_of(cube.declarations, isOnlyOnCube) ? std::vector{Variant::Cube, Variant::Vector}
                                                              : std::vector{Variant::Vector, Variant::Cube};
}

class Builder {
public:
  Builder(const Plan &plan, Files &files, Toolchain &toolchain, CompilerCache &cache, const LibraryNames &library)
      : plan_(plan), toolchain_(toolchain), cache_(cache),
        program_(preprocess(plan, files, toolchain, {Variant::Host, Variant::Vector, Variant::Cube})),
        rewriter_(allOutlines(program_), library, toolchain.roots()), passes_(files, toolchain, cache, rewriter_),
        modules_(program_.units.size()) {}

  BuiltProgram run() {
    requireMain();
    for (const Diagnostic &warning : program_.warnings) findings_.push_back({warning});
    try {
      compileBothSides();
      return {link(), program_.namesUsed};
    } catch (BuildFailure &failure) {
      explain(failure.diagnostics);
      throw;
    }
  }

private:
  const Plan &plan_;
  Toolchain &toolchain_;
  CompilerCache &cache_;
  const PreprocessedProgram program_;
  const Rewriter rewriter_;
  PassCompiler passes_;
  std::vector<ir::UnitModules> modules_;
  ir::Findings findings_;
  std::optional<Diagnostic> avoidedError_;
  std::map<SourceLine, bool> readSteers_;
  bool readsClock_ = false;

  void requireMain() const {
    const auto hasMain = [](const Outline *outline) { return outline->mentions("main"); };
    if (!plan_.hasHarness && std::ranges::none_of(allOutlines(program_), hasMain))
      rejectInput("the program has no main",
                  "Add one, or describe the kernel's arguments in a kernel.json and run its folder.",
                  {{plan_.units.front().source, 1}});
  }

  void compileBothSides() {
    const std::vector<Variant> variants = deviceVariants(plan_, program_);
    std::optional<BuildFailure> hostFailure;
    try {
      compileHost();
    } catch (const BuildFailure &failure) {
      hostFailure = failure;
    }
    // One mistake in a shared declaration often shows in both passes, and the kernel's own errors matter most.
    try {
      for (size_t kind = 0; kind < variants.size(); ++kind)
        compileDevice(kind, variants[kind], variants.size() > kind + 1);
    } catch (BuildFailure &failure) {
      for (const Diagnostic &error : hostFailure ? hostFailure->diagnostics : std::vector<Diagnostic>())
        addOnce(failure.diagnostics, error);
      throw;
    }
    if (hostFailure) throw BuildFailure(*hostFailure);
    noteWhatIsLeftOut();
  }

  static bool isSame(const Diagnostic &a, const Diagnostic &b) {
    return a.code == b.code && !a.locations.empty() && !b.locations.empty() &&
           a.locations[0].file == b.locations[0].file && a.locations[0].line == b.locations[0].line &&
           (a.message == b.message || a.locations[0].column == b.locations[0].column);
  }

  static void addOnce(std::vector<Diagnostic> &all, const Diagnostic &added) {
    if (std::ranges::none_of(all, [&](const Diagnostic &each) { return isSame(each, added); })) all.push_back(added);
  }

  /// Takes what the last pass found, and `rules`.
  void keep(ir::Findings rules) {
    constexpr size_t kMostFindings = 100;
    for (ProgramInfo::Finding &finding : rules) {
      passes_.relocate(finding.diagnostic);
      finding.diagnostic.message = withUsersWords(finding.diagnostic.message);
    }
    for (Diagnostic &warning : passes_.warnings) rules.push_back({std::move(warning)});
    for (ProgramInfo::Finding &finding : rules) {
      const auto repeats = [&](const ProgramInfo::Finding &each) {
        return each.needs == finding.needs && isSame(each.diagnostic, finding.diagnostic);
      };
      if (findings_.size() < kMostFindings && std::ranges::none_of(findings_, repeats))
        findings_.push_back(std::move(finding));
    }
  }

  Demand demandOf(Side side) const {
    const bool lacksHeaders = !program_.missingHeaders.empty();
    return {.side = side, .isOnlyUsed = lacksHeaders, .lacksHeaders = lacksHeaders};
  }

  void compileHost() {
    std::vector<PassCompiler::Input> inputs;
    std::vector<size_t> units;
    for (size_t i = 0; i < program_.units.size(); ++i) {
      const Outline *outline = program_.units[i].find(Variant::Host);
      if (outline == nullptr) continue;
      inputs.push_back({outline, {.pass = Pass::Host, .prelude = offeredDeclarations(plan_, *outline, Variant::Host)}});
      units.push_back(i);
    }
    std::vector<ir::Module> modules = passes_.compile(std::move(inputs), demandOf(Side::Host));
    avoidedError_ = passes_.avoidedError;
    ir::Findings rules;
    for (size_t i = 0; i < units.size(); ++i) {
      const ir::Module &module = modules_[units[i]].host.emplace(std::move(modules[i]));
      // A reference is no part of the vendor's build, so it may share the kernel's helpers.
      if (!plan_.hasHarness) ir::checkHostCode(module, rules);
    }
    keep(std::move(rules));
  }

  /// Names each instance of a template kernel that an earlier pass of the unit has, so that this one compiles it too.
  std::string instancesFor(size_t unit, const Outline &outline, Demand &demand) const {
    std::string text;
    for (const std::optional<ir::Module> *module : {&modules_[unit].host, &modules_[unit].device[0]}) {
      for (const auto &[instance, kernel] :
           *module ? ir::kernelsOf(**module) : std::map<ir::KernelInstance, const ir::Function *>()) {
        if (!instance.arguments) continue;
        const std::string name = rewriter_.templateNamed(outline, instance.identity);
        if (name.empty()) continue;
        const std::string arguments = ir::argumentsOnDevice(*instance.arguments, *kernel);
        const std::string path =
            kernel->place.file.substr(std::min(toolchain_.roots().project.size(), kernel->place.file.size()));
        text += lineDirective({Preprocessed::File::Kind::Project, path}, kernel->place.line, toolchain_.roots());
        text += fmt::format("AICORE_INSTANCE({}, {}<{}>)\n", text.size(), name, arguments);
        for (const Token &token : tokenize(arguments)) demand.names.emplace_back(token.text);
      }
    }
    return text;
  }

  void compileDevice(size_t kind, Variant variant, bool hasTwin) {
    using enum Rewriting::Twin;
    std::vector<PassCompiler::Input> inputs;
    std::vector<size_t> units;
    Demand demand = demandOf(Side::Device);
    demand.hasHarness = kind == 0;
    for (size_t i = 0; i < program_.units.size(); ++i) {
      const Outline *outline = deviceOutline(program_.units[i], variant);
      const auto isDeviceCode = [](const Declaration &each) { return each.isDefinition() && each.isDevice; };
      if (outline == nullptr ||
          (std::ranges::none_of(outline->declarations, isDeviceCode) && !(plan_.hasHarness && i == 0)))
        continue;
      inputs.push_back({outline,
                        {.pass = Pass::Device,
                         .twin = !hasTwin                     ? None
                                 : variant == Variant::Vector ? OnCube
                                                              : OnVector,
                         .inferredType =
                             [&](const Declaration & /*kernel*/) {
                               return plan_.instance && plan_.instance->type ? expressionOf(*plan_.instance->type)
                                                                             : "aicore_inferred_type()";
                             },
                         .ignoresStatedType = plan_.instance && plan_.instance->type,
                         .prelude = "AICORE_DEVICE_UNIT\n" + offeredDeclarations(plan_, *outline, variant),
                         .epilogue = instancesFor(i, *outline, demand)}});
      units.push_back(i);
    }
    std::vector<ir::Module> modules = passes_.compile(std::move(inputs), std::move(demand));
    if (!avoidedError_ && !modules_[0].host) avoidedError_ = passes_.avoidedError;
    std::vector<const ir::Module *> all;
    all.reserve(units.size());
    for (size_t i = 0; i < units.size(); ++i)
      all.push_back(&modules_[units[i]].device[kind].emplace(std::move(modules[i])));
    readsClock_ = readsClock_ || std::ranges::any_of(all, [](const ir::Module *each) { return ir::readsClock(*each); });
    const ir::DeviceCode code(std::move(all));
    ir::findSteeringReads(code, toolchain_.roots().project, readSteers_);
    ir::Findings rules;
    ir::checkDeviceCode(code, {toolchain_.roots().project, kSdkRoot, usersFunctions()}, rules);
    dropImplicitConversions(rules);
    keep(std::move(rules));
  }

  std::set<std::string_view> usersFunctions() const {
    std::set<std::string_view> names;
    for (const Outline *outline : allOutlines(program_)) {
      for (const Declaration &each : outline->declarations) {
        if (each.isDefinition() && !each.isDevice) names.insert(outline->nameOf(each));
      }
    }
    return names;
  }

  /// Only a cast is refused. In the IR it looks like any conversion, so the syntax tree has to say.
  void dropImplicitConversions(ir::Findings &rules) {
    const auto isConversion = [](const ProgramInfo::Finding &each) {
      return each.needs == ProgramInfo::Finding::Needs::RefusesUnsignedFloats;
    };
    if (std::ranges::none_of(rules, isConversion)) return;
    const std::set<TreePlace> casts = unsignedRealCastsIn(passes_.syntaxTrees());
    std::erase_if(rules, [&](const ProgramInfo::Finding &each) {
      const Location &place = each.diagnostic.locations[0];
      return isConversion(each) && !casts.contains({place.line, place.column});
    });
  }

  static Diagnostic noteOn(const Preprocessed::Inclusion &header) {
    return {Code::CompilerWarning,
            Severity::Note,
            say("{} is not available here, so only the code that the run uses is built", header.file.path),
            "",
            {header.from}};
  }

  void noteWhatIsLeftOut() {
    if (!program_.missingHeaders.empty()) return findings_.push_back({noteOn(program_.missingHeaders[0])});
    // A device function that lacks its qualifier fails as host code too, and has its own finding.
    const auto breaksRule = [](const ProgramInfo::Finding &each) {
      return each.diagnostic.code == Code::DeviceLanguage && each.needs == ProgramInfo::Finding::Needs::Nothing;
    };
    if (!avoidedError_ || std::ranges::any_of(findings_, breaksRule)) return;
    findings_.push_back(
        {{Code::CompilerWarning, avoidedError_->code == Code::Unsupported ? Severity::Note : Severity::Warning,
          say("host code that the run does not use cannot be built, and is left out: {}", avoidedError_->message), "",
          avoidedError_->locations}});
  }

  /// Adds what may be the cause of a failure.
  void explain(std::vector<Diagnostic> &errors) const {
    for (const Preprocessed::Inclusion &header : program_.missingHeaders) {
      const bool isVendors = isDocumentedHeader(header.file.path);
      errors.push_back(isVendors ? unsupported(say("the header {}", header.file.path), {header.from}) : noteOn(header));
    }
    for (const ProgramInfo::Finding &finding : findings_) {
      if (finding.diagnostic.severity == Severity::Error && finding.needs == ProgramInfo::Finding::Needs::Nothing)
        errors.push_back(finding.diagnostic);
    }
    errors = foremost(std::move(errors));
  }

  void rejectTwoDefinitions(bool onlyOfMain) const {
    for (const auto &[first, second, isMain] : ir::definedTwice(modules_)) {
      if (onlyOfMain && !isMain) continue;
      Diagnostic error{Code::Compile,
                       Severity::Error,
                       say("{} is defined twice", inUsersWords(first->name)),
                       isMain ? Text("Run one of the files, or list the sources of one program in kernel.json.")
                              : Text("Keep one definition, or make the function inline or static."),
                       {first->place, second->place}};
      passes_.relocate(error);
      throw BuildFailure{{std::move(error)}};
    }
  }

  std::string digestOfHostCode() const {
    uint64_t digest = digestOf("");
    for (const ir::UnitModules &unit : modules_) {
      for (const std::string &line : unit.host ? std::span(unit.host->lines) : std::span<const std::string>())
        digest = digestOf("\n", digestOf(line, digest));
    }
    return fmt::format("{:016x}", digest);
  }

  std::string link() {
    rejectTwoDefinitions(true);
    std::string hostCode = digestOfHostCode();
    const std::vector<std::string> texts = ir::join(modules_, toolchain_.roots().project, kSdkRoot);
    const CompilerCache::Batch objects = cache_.compile(toolchain_, Job::EmitObjects, {texts.begin(), texts.end()});
    if (!objects.succeeded) throw BuildFailure{errorsIn(objects.messages, toolchain_.roots())};
    std::vector<std::string> files;
    for (const std::string &object : objects.outputs)
      toolchain_.write(files.emplace_back(fmt::format("linked-{}.o", files.size())), object);
    const Toolchain::Result result = toolchain_.run(Job::Link, files, {});
    if (!result.succeeded) {
      rejectTwoDefinitions(false);
      throw BuildFailure{errorsIn(result.messages, toolchain_.roots())};
    }
    std::set<SourceLine> idleReads;
    for (const auto &[line, steers] : readSteers_) {
      if (!steers) idleReads.insert(line);
    }
    return instrument(
        toolchain_.read(Toolchain::kLinked), toolchain_.roots().project, kSdkRoot,
        {std::move(findings_), program_.namesUsed, std::move(hostCode), std::move(idleReads), readsClock_});
  }
};

} // namespace

BuiltProgram buildProgram(const Plan &plan, Files &files, Toolchain &toolchain, CompilerCache &cache,
                          const LibraryNames &library) {
  return Builder(plan, files, toolchain, cache, library).run();
}

} // namespace aicore
