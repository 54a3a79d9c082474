// A chip is data: everything that differs between chips is a field here.
#pragma once

#include <array>
#include <bitset>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "aicore/abi.h"
#include "aicore/sizes.h"
#include "base/numeric/types.h"
#include "model/chip/timing_parameters.h"

namespace aicore {

using abi::Feature;
using abi::Pipe;
using abi::Position;

inline constexpr size_t kPipeCount = static_cast<size_t>(Pipe::All);

enum class Space : uint8_t { GM, UB, L1, L0A, L0B, L0C, Bias, Fixpipe, BesideL0A, BesideL0B };
inline constexpr size_t kSpaceCount = 10;

/// The tables of types have a column for each of three chips. Any other starts from one of them.
enum class TypeColumn : uint8_t { Of310, Of910B, Of950 };

/// A pair of types for Cast, with one bit for each RoundMode that it takes.
struct OwnCast {
  Type from, to;
  uint32_t modes;
};

struct MemorySpec {
  int64_t bytes = 0;
  int64_t alignment = kBlockBytes;
  /// At the top, kept back for the framework under the default compiler options.
  int64_t reserved = 0;
  /// What the compiler's constant for its size, such as ASC_UB_SIZE, leaves out.
  int64_t unlisted = 0;
};

struct DataPath {
  Space from, to;
  Pipe pipe;
};

struct Macro {
  std::string_view name, value;
  /// For a macro that tells cube code from vector code.
  std::optional<abi::KernelType> onlyOn{};
};

using Features = std::bitset<std::numeric_limits<std::underlying_type_t<Feature>>::max() + 1>;

struct Chip {
  static constexpr int64_t kSmallestDataCache = int64_t{32} * 1024;

  std::string_view name;
  /// Its other names, in lower case and without "ascend". A list of names has a space on each side of each, and a
  /// name that ends in `*` stands for all that start so.
  std::string_view spellings = " ";
  const char *socName;
  /// The chip whose kernels it runs, as an operator's AddConfig names it.
  std::string_view family;
  /// It differs from an earlier chip only in its cores and its times.
  bool isVariant = false;
  /// As in __NPU_ARCH__.
  uint32_t architecture;
  abi::SocVersion socVersion;
  std::vector<Macro> macros;
  /// The folders of an operator that hold code for this chip alone.
  std::string_view variantFolders;

  int vectorCores;
  /// 0 where each core has both a cube and a vector unit.
  int cubeCores;
  /// Vector cores beside those that have both units. They are only reported, and no block runs on them.
  int spareVectorCores = 0;
  std::array<MemorySpec, kSpaceCount> memories;
  std::vector<DataPath> paths;
  /// Where the positions that differ between chips lie.
  Space c1, c2, co2;
  int eventIds;
  /// Of a float that Mmad rounds to HF32, or 0 if it cannot.
  int hf32MantissaBits = 0;

  Features features;
  /// One bit for each ReduceOrder.
  uint8_t reduceOrders = 0b1111;

  TypeColumn column;
  /// Where it differs from its column: types by operation, and all its casts.
  std::map<std::string_view, TypeSet> ownTypes{};
  std::vector<OwnCast> ownCasts{};
  /// Calls that the manual says it lacks. Vector functions have their own.
  std::string_view lacks = " ";
  /// Calls whose pages leave it out, although working kernels or other pages use them there.
  std::string_view omits = " ";
  /// The same as `lacks` for the library's functions, whose names may be those of other calls.
  std::string_view libraryHas = " * ", libraryLacks = " ";
  /// If the library's functions are composed as on another chip.
  std::shared_ptr<const Chip> composesAs{};
  /// Those that the library makes of two moves, which the model takes as one.
  std::vector<DataPath> composedPaths{};

  timing::Parameters times;

  bool has(Feature feature) const { return features[static_cast<size_t>(feature)]; }
  bool hasFixpipe() const { return memory(Space::Fixpipe).bytes != 0; }
  const MemorySpec &memory(Space space) const { return memories[static_cast<size_t>(space)]; }
  /// SIMT threads use part of UB as their data cache, which leaves the kernel less.
  int64_t ubBudget(bool forThreads) const {
    return memory(Space::UB).bytes - memory(Space::UB).reserved - (forThreads ? kSmallestDataCache : 0);
  }
  std::optional<Pipe> pipeOf(Space from, Space to, bool mayCompose = false) const;
  std::optional<Space> spaceOf(Position position) const;
};

inline constexpr std::string_view kDefaultChip = "910b", kDefaultChipOfTik = "310";

std::span<const Chip> chips();
/// Also by the vendor's spellings, such as Ascend910B3. Null if there is none.
const Chip *chipNamed(std::string_view name);
/// Whether both name chips, and of one family.
bool areOfOneFamily(std::string_view name, std::string_view other);
/// In a list of names such as `Chip::lacks`.
bool isAmong(std::string_view names, std::string_view name);

std::string_view nameOf(Space space);
std::string_view nameOf(Pipe pipe);
std::string_view nameOf(Position position);

} // namespace aicore
