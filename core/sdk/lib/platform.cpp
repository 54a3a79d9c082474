// The platform of a chip that the program names, and the questions that a platform refuses.
#include "aicore/library/abi.h"
#include "tiling/platform/platform_ascendc.h"

fe::PlatFormInfos::PlatFormInfos(const char *name, const aicore::abi::Site *site) : soc(name != nullptr ? name : "") {
  using namespace aicore::abi;
  if (Platform chip{}; *soc != '\0' && !aicore_platform(&chip, soc))
    failWith(site, Fault::WrongChip, "the model has no chip {}, so {} describes that of the run", {soc, site->api}, "",
             Outcome::Warning);
}

void platform_ascendc::PlatformAscendC::GetCoreMemBw(const CoreMemType &memType, uint64_t &bwSize,
                                                     aicore::sdk::Caller at) const {
  using namespace aicore::abi;
  const bool isKnown = memType == CoreMemType::L2 || memType == CoreMemType::HBM;
  bwSize = isKnown ? chip_.bytesPerCycle[static_cast<int>(memType)] : 0;
  if (!isKnown)
    failWith(at("GetCoreMemBw"), Fault::ParameterRange, "GetCoreMemBw knows only L2 and HBM", {}, "", Outcome::Error);
}
