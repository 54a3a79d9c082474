// The model's side of a generated harness: it makes the manifest's tensors and judges the outputs.
#pragma once

#include "base/report/report.h"
#include "frontend/project/layout.h"
#include "model/machine/machine.h"
#include "observers/checks/unwritten_output.h"

namespace aicore {

struct HarnessTensor {
  const Argument *argument;
  const TensorSpec *spec;
  TensorInfo info;
  Layout layout;
  const Allocation *device = nullptr;
  /// The reference's copy: an input's first values, or what an output should hold.
  Storage reference{};
  /// Per element, once the output is judged. Empty where there is nothing to compare, or the checks are off.
  std::vector<uint8_t> wrong{}, unwritten{};

  /// What GM holds, in row-major order.
  std::vector<uint8_t> contents() const { return layout.fromDevice(device->data, info.type); }
  const std::vector<int64_t> &storedShape() const {
    return spec->format == Format::ND ? info.shape : layout.storedShape();
  }
  bool isOutput() const { return spec->role == Role::Output || spec->role == Role::InOut; }
};

class Harness {
public:
  /// Evaluates the manifest, so that a fault in it is found before anything is compiled.
  explicit Harness(const Project &project);

  const Project &project() const { return project_; }
  /// Null if there is none, or it is left out.
  HarnessTensor *tensorNamed(std::string_view name);
  /// The shape that inference works with.
  std::vector<int64_t> originShape(const HarnessTensor &tensor) const;
  /// Row-major, and poison where the manifest gives none.
  Storage firstValues(const HarnessTensor &tensor) const;
  /// Before `begin`, decides whichever of an output's type and shape the manifest left open.
  void settle(HarnessTensor &tensor, Type type, const std::vector<int64_t> &shape, std::optional<double> initialValue);
  /// After the launch, for an output whose shape the kernel has computed.
  void shrink(HarnessTensor &tensor, const std::vector<int64_t> &shape);

  void begin(Machine &machine);
  void *tensor(uint32_t argument, int64_t elementBytes, bool forReference);
  abi::Number number(uint32_t index, bool isInteger, int64_t lowest, uint64_t highest) const;
  const char *text(uint32_t index);
  /// A run that is only timed has no results.
  bool judgesOutputs() const { return !project_.options.timingOnly && !project_.options.buildsOnly; }
  void end(Machine &machine);

  /// Both are empty until the end.
  const std::vector<OutputSummary> &outputs() const { return outputs_; }
  std::span<const HarnessTensor> tensors() const { return ended_ ? tensors_ : std::span<const HarnessTensor>(); }

  /// For a run that is stopped early.
  std::span<const HarnessTensor> allTensors() const { return tensors_; }

private:
  const Project &project_;
  /// Copies of the manifest's, as they are filled in.
  std::deque<TensorSpec> specs_;
  std::vector<HarnessTensor> tensors_;
  std::vector<OutputSummary> outputs_;
  UnwrittenOutput unwritten_;
  std::deque<std::string> texts_;
  bool ended_ = false;

  HarnessTensor describe(const Argument &argument, TensorSpec spec);
  void allocatePointees(Machine &machine, HarnessTensor &tensor) const;
  bool watches(const HarnessTensor &tensor) const;
  void reportUnwritten(Machine &machine, HarnessTensor &tensor) const;
  void compare(Machine &machine, HarnessTensor &tensor, OutputSummary &summary) const;
};

} // namespace aicore
