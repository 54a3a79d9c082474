// Issues the basic operations that the high-level functions are made of, under the name and line of the user's call.
#pragma once

#include <algorithm>

#include "aicore/library/abi.h"
#include "aicore/library/calls.h"
#include "aicore/resource_abi.h"
#include "aicore/sizes.h"
#include "aicore/vector_abi.h"

namespace aicore::sdk::library {

using abi::ReduceType;
using abi::RoundMode;

inline constexpr int64_t kMostRepeats = 255;
/// More than UB holds, and few enough that products cannot overflow.
inline constexpr int64_t kMostElements = 1 << 20;

template <typename... Types> constexpr uint32_t setOf(Types... types) {
  return ((1U << static_cast<int>(types)) | ...);
}
inline constexpr uint32_t kFloat = setOf(Type::Float), kReals = setOf(Type::Half, Type::Float),
                          kAllReals = kReals | setOf(Type::BFloat16), kBytes = setOf(Type::Int8, Type::UInt8),
                          kShorts = setOf(Type::Int16, Type::UInt16), kWords = setOf(Type::Int32, Type::UInt32),
                          kLongs = setOf(Type::Int64, Type::UInt64), kIntegers = kBytes | kShorts | kWords | kLongs;
constexpr bool isIn(Type type, uint32_t set) { return (setOf(type) & set) != 0; }
/// The manual gives the 310 none of these functions.
constexpr abi::TypesByChip onChips(uint32_t on910b, uint32_t on950) { return {{0, on910b, on950}}; }
constexpr abi::TypesByChip onBoth(uint32_t types) { return onChips(types, types); }

/// The same place in the program, under the name of an option or an instruction.
inline Site renamed(const Site *site, const char *name) { return {name, site->file, site->line, site->pinned}; }
void requireOption(const Site *site, const char *name, Type type, const abi::TypesByChip &types);
/// Warns of a type that the function does not take. Host code may call it.
void reportForeignType(const Site *site);
/// As reportRange.
void reportMultiple(const Site *site, const char *name, int64_t value, int64_t unit, abi::Outcome outcome);

/// The first of `stated`, the tensor's ShapeInfo and `tiled` that is set.
Rows rowsOf(const Site *site, const Tensor &src, Rows stated, Rows tiled);

int64_t bitsOf(Type type);
inline int64_t bytesIn(Type type, int64_t count) { return ceilDiv(count * bitsOf(type), 8); }
inline int64_t perBlock(Type type) { return 8 * kBlockBytes / bitsOf(type); }
Type unsignedLike(Type type);
Tensor as(Tensor tensor, Type type);
Tensor after(Tensor tensor, int64_t elements);
/// The half or float that starts there.
double realAt(const void *bytes, Type type);
inline bool isAligned(const Tensor &tensor) { return tensor.offset % kBlockBytes == 0; }

/// An operand of a step, in rows.
struct View {
  enum class Kind : uint8_t { None, Matrix, BlockPerRow, Scalar, FirstElement };

  Kind kind = Kind::None;
  Tensor tensor;
  /// Elements from one row to the next. With 0, all rows are the same.
  int64_t stride = 0;
  int64_t bits = 0;

  View() = default;
  View(const Tensor &tensor, int64_t stride = 0, Kind kind = Kind::Matrix)
      : kind(kind), tensor(tensor), stride(stride) {}
  static View blocks(const Tensor &tensor) { return {tensor, perBlock(tensor.type), Kind::BlockPerRow}; }
  static View ofBits(int64_t bits);
  static View scalar(Type type, double real, int64_t integer = 0);

  bool hasRows() const { return kind == Kind::Matrix || kind == Kind::BlockPerRow; }
  View from(int64_t row, int64_t column = 0) const;
  /// From its first byte to its last.
  int64_t bytes(Extent extent) const;
};

inline View constant(double value) { return View::scalar(Type::Float, value); }

bool overlaps(const Tensor &a, int64_t aBytes, const Tensor &b, int64_t bBytes);

struct Operation {
  enum class Kind : uint8_t { Named, Bitwise, Cast, ShiftLeft, ShiftRight };

  Kind kind = Kind::Named;
  const char *name = nullptr;
  RoundMode mode = RoundMode::CAST_NONE;

  Operation(const char *name, Kind kind = Kind::Named) : kind(kind), name(name) {}
  Operation(RoundMode mode) : kind(Kind::Cast), mode(mode) {}
};
/// Rounds to nearest, in the mode that the chips take for these types.
Operation conversion(Type from, Type to);

/// A tensor that the user gave. It may be null, or have no memory, if the call can do without it.
struct NamedOperand {
  const char *name;
  const Tensor *tensor;
};
inline NamedOperand temporary(const Tensor *buffer) { return {"the temporary buffer", buffer}; }

/// The start of a tensor, which is null if the call does without it.
struct Elements {
  const Tensor *tensor;
  int64_t count;
};

/// Every step ends with a barrier, so the next may use its result.
class Steps {
public:
  /// All `operands` must be in UB and start on a block, whether or not the steps use them.
  Steps(const Site *site, Type type, const abi::TypesByChip &types, std::initializer_list<NamedOperand> operands);
  Steps(const Steps &) = delete;
  Steps &operator=(const Steps &) = delete;
  /// Warns of a misaligned operand only now, since a step that needed it aligned has ended the run.
  ~Steps();

  const Site *const site;

  void apply(const Operation &operation, Extent extent, View dst, View a, View b = {}) const;
  /// Copies, or converts if the types differ.
  void move(Extent extent, const View &dst, const View &src) const;
  /// As move, for a few half or float elements at any address.
  void moveElements(const Tensor &dst, const Tensor &src, int64_t count) const;
  /// Packs one of the first columns of half or float rows.
  void takeColumn(const Tensor &dst, const View &src, int64_t rows, int64_t column) const;
  /// Fills a block with each element, in groups of eight.
  View spread(const Tensor &blocks, const Tensor &src, int64_t count) const;
  /// A tree of neighbours, into one element for each row. `partials` may be `src`.
  void reduceRows(ReduceType type, const Tensor &dst, View src, Extent extent, const View &partials) const;
  static int64_t partialsPerRow(int64_t columns, Type type);
  /// Packs the elements of each row that one of GatherMask's patterns picks.
  void pack(const Tensor &dst, const View &src, Extent extent, int64_t pattern) const;
  /// Fills the first block of each row from `column` on.
  void fillEnd(const View &dst, int64_t rows, int64_t column, const View &scalar) const;
  void countFrom(const Tensor &dst, int64_t firstBits, int64_t count) const;

  void barrier() const;
  /// Around reads by the scalar unit, so that to the caller they are among the steps of the vector unit.
  void handOver(abi::Pipe from, abi::Pipe to) const;
  static bool hasVectorFunctions();
  static bool hasProposals();
  bool hasVectorUnit() const;
  /// False too if the run computes no values, or this core has no vector unit.
  bool holdsNumbers(const Tensor &tensor) const;

  void requireRange(const char *name, int64_t value, int64_t lowest, int64_t highest = kMostElements) const;
  void requireMultiple(const char *name, int64_t value, int64_t unit, abi::Outcome outcome = abi::Outcome::Stop) const;
  /// Only warns, for a rule that leaves the result clear.
  void adviseRange(const char *name, int64_t value, int64_t lowest, int64_t highest = kMostElements) const;
  /// Warns if a tensor of `count` elements is not padded to whole blocks.
  void adviseWholeBlocks(const char *name, const Tensor &tensor, int64_t count) const;
  /// Warns if a tensor's ShapeInfo has another format.
  void adviseNd(const Tensor *tensor) const;
  /// Warns if a tensor's ShapeInfo has more than two axes.
  void adviseMatrix(const Tensor &tensor) const;
  void adviseZeroPadding(const Tensor &matrix, Rows rows) const;
  void requireRows(Rows rows, Type type) const;
  void requireType(Type type, uint32_t types) const;
  void requireAligned(const char *name, const Tensor &tensor, abi::Outcome outcome = abi::Outcome::Stop) const;
  /// For a function whose page forbids it to work in place.
  void forbidInPlace(const Tensor &dst, const Tensor &src, int64_t dstCount = 1, int64_t srcCount = 1) const;
  /// The same, for each pair. One that is null, or has no elements, is left out.
  void forbidInPlace(std::initializer_list<Elements> results, std::initializer_list<Elements> sources) const;
  void requireApart(const Tensor &dst, int64_t dstBytes, const Tensor &src, int64_t srcBytes) const;

private:
  void issue(const Operation &operation, const abi::Elementwise &request) const;
  void reduceRepeats(ReduceType type, const View &dst, const View &src, Extent extent, const uint64_t *bits) const;
  void resetMask() const;

  NamedOperand misaligned_{};
};

/// The temporary space of one call.
class Scratch {
public:
  /// How far into its buffer a call may work on the chip: its helper's least, or the size of its largest operand too.
  enum class Reach : uint8_t { Least, Operand };

  /// `leastBytes` and `mostBytes` are what the call's size helper gives. It takes more only if it needs more.
  Scratch(const Site *site, const Tensor *buffer, int64_t leastBytes = 0, int64_t mostBytes = INT64_MAX,
          Reach reach = Reach::Least)
      : site_(site), buffer_(buffer), leastBytes_(leastBytes), mostBytes_(mostBytes), reach_(reach) {}

  /// Names an operand that the space must not reach.
  void avoid(const Tensor &operand, int64_t bytes);
  void avoid(std::initializer_list<Elements> operands);
  /// For a call whose page asks for no space. If UB is full, or the program lays it out without a TPipe, the call works
  /// in the part that the framework reserves.
  void allowReserved() { mayUseReserved_ = true; }
  /// Returns how many bytes the call may take, which is `needed` or more. The first call also advises.
  int64_t open(int64_t needed);
  Tensor take(Type type, int64_t count);
  /// Reports, once, a space that is enough for these steps but that the chip's may overrun.
  void advise();

private:
  static constexpr size_t kMostOperands = 12;
  struct Range {
    int64_t begin, end;
  };

  int64_t claim(int64_t needed);
  Tensor spareMemory() const;
  void adviseOfSpareMemory() const;
  int64_t largestOperand() const;
  void reportOverlap(abi::Outcome outcome) const;
  std::span<const Range> operands() const { return {operands_, operandCount_}; }

  const Site *site_;
  const Tensor *buffer_;
  int64_t leastBytes_, mostBytes_;
  Reach reach_;
  Tensor rest_;
  Range operands_[kMostOperands]{};
  size_t operandCount_ = 0;
  bool isOpen_ = false, isAdvised_ = false, mayUseReserved_ = false;
  int64_t usable_ = 0, taken_ = 0;
};

/// For a call whose helper asks for the usual least, and at most the size of one operand.
inline Scratch laneScratch(const Site *site, const Tensor *buffer, int64_t operandBytes) {
  return {site, buffer, kLeastBufferBytes, std::max(operandBytes, kLeastBufferBytes)};
}

} // namespace aicore::sdk::library
