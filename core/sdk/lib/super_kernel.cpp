#include "aicore/super_kernel.h"

#include "aicore/library/abi.h"
#include "aicore/operator/abi.h"

void aicore::sdk::checkBinding(uint64_t capabilities, Caller at) {
  constexpr uint64_t kKnownBits = 0b1111;
  abi::Platform chip{};
  abi::aicore_platform(&chip);
  if (!chip.hasSeparateCores || chip.hasVectorRegisters)
    abi::failWith(at("SK_BIND"), abi::Fault::WrongChip, "the {} has no SuperKernel for SK_BIND to bind to",
                  {abi::aicore_chip_name()}, "", abi::Outcome::Error);
  if ((capabilities & ~kKnownBits) != 0)
    abi::failWith(at("SK_BIND"), abi::Fault::ParameterRange, "the cap of SK_BIND has bits other than 1, 2, 4 and 8", {},
                  "", abi::Outcome::Warning);
}
