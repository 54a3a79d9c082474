// What host code may ask about a chip, which is that of the run unless it names another.
#pragma once

#include <concepts>

#include "aicore/operator/abi.h"
#include "aicore/support.h"

enum class NpuArch : uint32_t { DAV_1001 = 1001, DAV_2002 = 2002, DAV_2201 = 2201, DAV_3002 = 3002, DAV_3510 = 3510 };

namespace fe {
class PlatFormInfos {
public:
  PlatFormInfos() = default;
  /// Warns of a name that the model lacks. The text must outlive this.
  PlatFormInfos(const char *name, const aicore::abi::Site *site);

  /// Empty for the chip of the run.
  const char *soc = "";
};
inline PlatFormInfos thePlatform;
} // namespace fe

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };
using aicore::abi::SocVersion;

class PlatformAscendC {
public:
  explicit PlatformAscendC(fe::PlatFormInfos *platformInfo) {
    aicore::abi::aicore_platform(&chip_, platformInfo != nullptr ? platformInfo->soc : "");
  }

  uint32_t GetCoreNum() const { return chip_.vectorCores; }
  uint32_t GetCoreNumAic() const { return chip_.cubeCores; }
  uint32_t GetCoreNumAiv() const { return chip_.vectorCores; }
  uint32_t GetCoreNumVector() const { return chip_.spareVectorCores; }
  NpuArch GetCurNpuArch() const { return static_cast<NpuArch>(chip_.architecture); }
  SocVersion GetSocVersion() const { return chip_.socVersion; }
  uint32_t GetVecRegLen() const { return chip_.hasVectorRegisters ? 256 : 0; }
  uint32_t GetLibApiWorkSpaceSize() const { return chip_.systemWorkspaceBytes; }

  void GetCoreMemSize(const CoreMemType &memType, uint64_t &size) const {
    size = memType < CoreMemType::RESERVED ? chip_.memoryBytes[static_cast<int>(memType)] : 0;
    if (memType == CoreMemType::UB) size -= reservedUb_;
  }
  /// For a size_t, which is a uint64_t on a real host.
  template <std::unsigned_integral Size> void GetCoreMemSize(const CoreMemType &memType, Size &size) const {
    uint64_t wide = 0;
    GetCoreMemSize(memType, wide);
    size = static_cast<Size>(wide);
  }
  void GetCoreMemBw(const CoreMemType &memType, uint64_t &bwSize, aicore::sdk::Caller at = {}) const;
  void ReserveLocalMemory(ReservedSize size) { reservedUb_ = uint64_t{8192} << static_cast<int>(size); }

  /// The number of groups of one cube core and its vector cores that `sliceNum` vector slices need.
  uint32_t CalcTschNumBlocks(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const {
    if (aicCoreNum == 0 || aivCoreNum < aicCoreNum) return sliceNum;
    const uint32_t ratio = aivCoreNum / aicCoreNum;
    return (sliceNum + ratio - 1) / ratio;
  }
  uint32_t CalcTschBlockDim(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const {
    return CalcTschNumBlocks(sliceNum, aicCoreNum, aivCoreNum);
  }

private:
  aicore::abi::Platform chip_{};
  uint64_t reservedUb_ = 0;
};

class PlatformAscendCManager {
public:
  /// The first call chooses the chip.
  static PlatformAscendC *GetInstance(const char *customSocVersion = nullptr, aicore::sdk::Caller at = {}) {
    static fe::PlatFormInfos chip(customSocVersion, at("GetInstance"));
    static PlatformAscendC instance(&chip);
    return &instance;
  }
};

} // namespace platform_ascendc
