// The platform of a chip that the program names.
#include "aicore/library/abi.h"
#include "tiling/platform/platform_ascendc.h"

namespace platform_ascendc {

PlatformAscendC::PlatformAscendC(const char *soc, aicore::sdk::Caller at) {
  using namespace aicore::abi;
  if (aicore_platform(&chip_, soc) || *soc == '\0') return;
  failWith(at("GetInstance"), Fault::WrongChip, "the model has no chip {}, so GetInstance describes that of the run",
           {soc}, "", Outcome::Warning);
}

} // namespace platform_ascendc
