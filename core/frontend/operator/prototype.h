// What an operator takes and gives, whichever kind of file said so.
#pragma once

#include <optional>
#include <span>

#include "base/report/diagnostic.h"
#include "frontend/operator/names.h"
#include "frontend/operator/numbers.h"

namespace aicore::op {

using abi::Presence;

struct Port {
  std::string name;
  Location location{};
  Presence presence = Presence::Required;
  /// Position i across all the ports is one combination, unless a list is a set. An empty list allows anything.
  std::vector<GraphType> types{};
  std::vector<GraphFormat> formats{};
  bool typesAreSet = false, formatsAreSet = false;
  /// The inputs that it follows.
  std::string typeFrom{}, formatFrom{}, shapeFrom{};
  bool shapeIsComputed = false;
  /// What an output starts as: nothing, one value, or one for each of its types.
  std::vector<double> initialValues{};
  abi::Passing passing = abi::Passing::Tensor;
  /// An aclnn call converts scalars to this type, or to that of the input with this name.
  GraphType convertedTo = GraphType::DT_UNDEFINED;
  std::string convertedAs{};
  /// The first version of that call to have it.
  uint32_t version = 0;
  /// Empty, or for each of its types and formats the one whose kernel serves it.
  std::vector<GraphType> builtTypes{};
  std::vector<GraphFormat> builtFormats{};
};

struct Attribute {
  std::string name;
  Location location{};
  AttributeKind kind = AttributeKind::Int;
  bool isRequired = true;
  std::optional<std::string> fallback{};
  uint32_t version = 0;
};

struct Prototype {
  std::string type;
  Location location{};
  std::vector<Port> inputs{}, outputs{};
  std::vector<Attribute> attributes{};
  /// Such as "ascend910b".
  std::vector<std::string> socs{};
  /// The names of the kernel's file and function, where they are not made from the type.
  std::string file{}, function{};
  Location configuredAt{};
};

/// What is known of a tensor. An optional input that is left out has neither.
struct Signature {
  std::optional<GraphType> type{};
  std::optional<GraphFormat> format{};
};

/// The argument that holds a port's tensor. Those of a dynamic port are x_0, x_1 and so on.
std::string argumentName(const Port &port, size_t index = 0);
/// The inputs, and then the outputs.
std::vector<const Port *> portsOf(const Prototype &prototype);
size_t combinationsOf(const Prototype &prototype);
/// Rejects lists of unequal lengths, and a port that follows no input.
void checkLists(const Prototype &prototype);
/// Finds the first combination that suits the tensors, inputs and then outputs, and fills in what it decides.
bool completeSignatures(const Prototype &prototype, std::span<Signature> tensors);
/// Turns complete signatures into those that their kernel is compiled with, which may be another combination's.
void takeBuiltSignatures(const Prototype &prototype, std::span<Signature> tensors);
/// Says what the prototype takes instead.
Diagnostic describeRefusal(const Prototype &prototype, std::span<const Signature> tensors);

} // namespace aicore::op
