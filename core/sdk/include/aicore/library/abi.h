// The C ABI for functions that are composed of basic operations, and that speak under their own name.
#pragma once

#include <initializer_list>

#include "aicore/abi.h"

namespace aicore::abi {

/// One bit for each Type, in the columns of the 310, the 910b and the 950.
struct TypesByChip {
  uint32_t on[3];
  /// Those that released kernels use, although the manual omits them.
  uint32_t seenInUse = 0;
};

enum class Fault : uint8_t {
  ParameterRange,
  BufferCapacity,
  OperandOverlap,
  Misaligned,
  WrongType,
  WrongChip,
  WrongPosition
};

/// After an error that does not stop it, or a warning, the run goes on.
enum class Outcome : uint8_t { Stop, Error, Warning, Note };

/// The values for which a function's page promises a result. `leastMagnitude` spares zero, unless `excludesBounds`.
struct Domain {
  double lowest, highest, leastMagnitude = 0;
  /// The elements after the first `used` of each `columns` are padding.
  int64_t columns = 1, used = 1;
  const char *operand = "the source";
  bool excludesBounds = false;
};

struct MessageArgument {
  MessageArgument(const char *text) : text(text) {}
  MessageArgument(int64_t number) : number(number) {}

  const char *text = nullptr;
  int64_t number = 0;
};

extern "C" {

/// As aicore_elementwise, for a site that is not named after the operation.
void AICORE_ABI(aicore_elementwise_as)(const Site *site, const char *operation, const Elementwise *request);
/// Whether the chip's lists of functions allow the site's name.
bool AICORE_ABI(aicore_library_offers)(const Site *site);
void AICORE_ABI(aicore_require_type)(const Site *site, Type type, const TypesByChip *types);
void AICORE_ABI(aicore_require_range)(const Site *site, const char *name, int64_t value, int64_t lowest,
                                      int64_t highest, const char *help);
void AICORE_ABI(aicore_require_in_ub)(const Site *site, const char *name, const Tensor *tensor);
/// The instructions that follow from this site are the steps of one call.
void AICORE_ABI(aicore_begin_steps)(const Site *site);
/// Returns whether they are all in the domain. With no `operand` there, it only answers.
bool AICORE_ABI(aicore_require_values)(const Site *site, const Tensor *tensor, int64_t count, const Domain *domain);
/// The bytes of UB that the TPipe has given out.
int64_t AICORE_ABI(aicore_buffered_bytes)(const Site *site);
/// The rest of UB. Unlike aicore_spare_memory, it takes none and needs no TPipe.
int64_t AICORE_ABI(aicore_unbuffered_bytes)(const Site *site);
/// `message` has `{}` for each of the `count` arguments. Host code may call it too, for outcomes that do not stop.
void AICORE_ABI(aicore_fail)(const Site *site, Fault fault, const char *message, const MessageArgument *arguments,
                             uint32_t count, const char *help, Outcome outcome = Outcome::Stop);
}

inline void failWith(const Site *site, Fault fault, const char *message,
                     std::initializer_list<MessageArgument> arguments, const char *help = "",
                     Outcome outcome = Outcome::Stop) {
  aicore_fail(site, fault, message, arguments.begin(), static_cast<uint32_t>(arguments.size()), help, outcome);
}

/// It is only a warning if released kernels do it.
inline void reportInPlace(const Site *site, bool isSeenInUse = false) {
  failWith(site, Fault::OperandOverlap, "the destination of {} is one of its sources, which the manual forbids",
           {site->api}, "Use another destination.", isSeenInUse ? Outcome::Warning : Outcome::Error);
}

} // namespace aicore::abi
