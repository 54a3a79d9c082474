// The model's side of an operator's run: it holds the manifest to the prototype, and records each stage.
#pragma once

#include "frontend/project/operator_folder.h"
#include "runtime/operator_reads.h"
#include "runtime/session.h"

namespace aicore {

class OperatorRun {
public:
  /// What the tiling data starts as in the trial that finds the fields which the host leaves alone.
  static constexpr uint8_t kTrialFiller = 1;

  explicit OperatorRun(Session &session);
  static OperatorRun &current();

  void listField(const char *name);
  /// Rejects a setting for a field that there is not.
  void fieldsListed(bool testsKey);
  abi::OpSignature validate();

  const char *describe(bool isOutput, uint32_t index, abi::OpTensor &tensor) const;
  const void *inputData(uint32_t index);
  abi::OpAttribute attribute(uint32_t index) const;
  void inferred(SiteId shapeSite, SiteId typeSite, const abi::OpTensor *outputs);

  void tiled(SiteId site, abi::OpTiling &tiling);
  void exposeField(const char *name, Type type, void *elements, uint32_t count);
  void bind(SiteId site, std::span<void *> addresses);
  /// Takes the shapes that the kernel has computed.
  void launched(SiteId site);
  void checkCall(SiteId site, std::span<const abi::OpArgument> arguments);
  void beginCall(std::span<const abi::OpArgument> arguments, const abi::OpTiling &tiling, void *workspace);
  void checkTiling(SiteId site, uint64_t bytes) const;
  uint8_t *workspace(bool isSystem) const { return isSystem ? systemWorkspace_ : userWorkspace_; }

  OperatorReads reads;
  /// What the program must be built with for the run to go on, if this one was stopped for that.
  struct {
    std::optional<uint64_t> instance;
    std::map<std::string, std::string> settings;
  } wanted;

  /// Tells the optional tensors that are left out, for a fault that a null address may have caused.
  void blameAbsentTensors(Diagnostic &fault) const;

  /// A tensor of an input or an output, and what is known of it.
  struct Slot {
    const op::Port *port;
    /// Null for an optional one that is left out.
    HarnessTensor *tensor;
    op::Signature signature;
    std::optional<op::GraphType> inferredType{};
    std::optional<std::vector<int64_t>> inferredShape{};
    /// Whether inference has had its turn.
    bool wasInferred = false;
    Location inferredAt{};
    Storage data{};
  };
  struct Setting {
    const op::Attribute *attribute;
    std::optional<std::string> text;
    op::Numbers numbers{};
  };

  /// The inputs, then the outputs.
  const std::vector<Slot> &slots() const { return slots_; }
  const std::vector<Setting> &settings() const { return settings_; }
  /// In the order that a TIK function takes them.
  const std::vector<op::Attribute> &listedAttributes() const { return leading().attributes; }
  bool isOutput(const Slot &slot) const { return &slot >= slots_.data() + inputCount_; }

private:
  Session &session_;
  const Project &project_;
  const op::Folder &folder_;
  const op::Prototype &declared_;
  std::vector<Parameter> listed_;
  std::vector<Slot> slots_;
  size_t inputCount_ = 0;
  /// What the next launch takes, and the workspace of a program's call.
  std::vector<abi::OpArgument> arguments_;
  std::optional<void *> givenWorkspace_;
  const Allocation *computedShapes_ = nullptr;
  std::vector<Setting> settings_;
  bool outputsAreKnown_ = false;
  abi::OpTiling tiling_{};
  SiteId tilingFunction_ = 0;
  std::set<std::string> exposed_;
  uint8_t *userWorkspace_ = nullptr, *systemWorkspace_ = nullptr;

  /// The prototype that the manifest's names belong to: the .ini, where there is one.
  const op::Prototype &leading() const { return folder_.prototype; }
  Location at(SiteId site) const;
  void addRow(std::string name, Text value);
  void fillSlots();
  void compareWithIni();
  void readSettings();
  void followShape(Slot &slot);
  void settleOutput(Slot &slot, SiteId shapeSite, SiteId typeSite);
  void checkCompiledType(const Slot &slot, op::GraphType type) const;
  std::optional<op::Numbers> overrideOf(const std::string &parameter, size_t count, bool isWhole);
  void noteIfUnset(const char *name, std::span<const uint8_t> bytes, int64_t elementBytes);
  Allocation &allocate(uint64_t bytes, const char *name) const;
  void *written(Allocation &allocation, const void *bytes, SiteId site) const;
  void *addressOf(const op::Port &port, bool isOutput, uint32_t index, SiteId site) const;
  void requireInstance(SiteId site);
  void placeWorkspace();
};

/// Such as "float16 [8, 2048]".
std::string describeTensor(Type type, std::span<const int64_t> shape);

} // namespace aicore
