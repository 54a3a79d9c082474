// What the templates of the high-level functions call, with their types erased. It is all in the SDK's archive.
// A null `buffer` stands for the part of UB that the TPipe has not given out.
#pragma once

#include <initializer_list>
#include <span>

#include "aicore/library/abi.h"
#include "aicore/sizes.h"
#include "aicore/support.h"
#include "aicore/vector_abi.h"

namespace aicore::sdk::library {

using abi::Site;
using abi::Tensor;
using abi::Type;

struct Extent {
  int64_t rows, columns;
};

/// A tensor, or a number of its element type.
struct Argument {
  const Tensor *tensor = nullptr;
  Type type = Type::Other;
  double real = 0;
  int64_t integer = 0;
  bool isFirstElement = false;
  /// A number that was given in another type.
  bool isConverted = false;
};

/// A number of elements, which by default is all of the source.
struct Count {
  static constexpr int64_t kAll = INT64_MIN;
  int64_t value = kAll;

  Count() = default;
  template <typename T>
    requires std::is_arithmetic_v<T> || std::is_enum_v<T>
  Count(T value) : value(static_cast<int64_t>(value)) {}
  int64_t of(const Tensor &source) const { return value == kAll ? source.bytes / source.elementBytes : value; }
};

/// Where an option of a function can be had.
enum class Offered : uint8_t { Generally, WithRegisters };
/// Ends the run if the chip lacks an option. `name` is a literal, and a chip's lists of functions may hold it.
void requireOption(const Site *site, const char *name, Offered offered);
/// Warns of an option that its page reserves, and that the call has set.
void reportReserved(const Site *site, const char *name);
/// Does nothing for a value that keeps the rule. Host code may call it.
void reportRange(const Site *site, const char *name, int64_t value, int64_t lowest, int64_t highest,
                 abi::Outcome outcome);
/// Reports a shape that breaks what `isBasicBlock` promises.
void requireBasicBlock(const Site *site, int64_t rows, int64_t columns, int64_t leastColumns = 64);
constexpr bool isBasicBlock(int64_t rows, int64_t columns, int64_t leastColumns = 64) {
  return rows % 8 == 0 && columns % 64 == 0 && columns >= leastColumns && columns < 2048;
}

/// Enough temporary bytes for any function that works element by element.
inline constexpr int64_t kLeastBufferBytes = 1024;
/// What a helper asks for a buffer that the call will not use, since programs allocate whatever it says.
inline constexpr int64_t kIdleBufferBytes = kBlockBytes;
/// For a function that keeps `count` floats, and then sums them.
constexpr int64_t leastTermBytes(int64_t count) { return alignUp(4 * count, kBlockBytes) + kLeastBufferBytes; }

struct Formula;
/// For a call that sets `isReuseSource`.
void checkReuse(const Site *site, const Formula &formula);
void compute(const Site *site, const Formula &formula, const Tensor &dst, std::initializer_list<Argument> arguments,
             const Tensor *buffer, Count count);

/// After an exact Fmod, warns of operands that are too far apart for the chip to finish in so many rounds.
void checkRounds(const Site *site, const Tensor &src0, const Tensor &src1, Count count, int64_t rounds);

void sineAndCosine(const Site *site, const Tensor &sines, const Tensor &cosines, const Tensor &src,
                   const Tensor *buffer, Count count);

/// Those of an AscendQuantConfig.
struct ConstantCounts {
  int64_t all = 0, scales = 0, offsets = 0, bufferBytes = 0;
};
struct QuantisedCounts {
  Count all{}, scales{}, offsets{};
  ConstantCounts config{};
  bool takesAnyType = false;
  /// Template arguments chose the form to int8_t, which takes fewer types than the other.
  bool namesSource = false;
};
/// `arguments` are the source, the scale and the offset. Those that are tensors repeat along the source.
void quantise(const Site *site, const Tensor &dst, std::initializer_list<Argument> arguments, const Tensor *buffer,
              const QuantisedCounts &given);
void dequantise(const Site *site, const Tensor &dst, const Tensor &src, const Argument &scale, const Tensor *buffer,
                Extent extent, int64_t used, bool foldsOneRow);
struct AntiQuantisation {
  const Tensor &dst, &src;
  Argument offset, scale;
  const Tensor *buffer;
  int64_t k;
  Extent offsets, scales;
  bool isTransposed;
};
void antiQuantise(const Site *site, const AntiQuantisation &call);

enum class Scaling : uint8_t { Quantise, Dequantise, AntiQuantise };
/// The last two are reserved.
enum class ScalingPolicy : int32_t {
  PER_TENSOR,
  PER_CHANNEL,
  PER_TOKEN,
  PER_GROUP,
  PER_CHANNEL_PER_GROUP,
  PER_TOKEN_PER_GROUP
};
/// The 950's quantisation, in which the elements of a tensor, a column, a row or a group share a scale.
struct SharedScales {
  Scaling direction;
  ScalingPolicy policy;
  const Tensor &dst, &src;
  Argument scale, offset;
  const Tensor *buffer;
  Extent extent;
  int64_t groupSize, groupAxis;
  bool hasOffset;
  abi::RoundMode mode = abi::RoundMode::CAST_RINT;
  /// Set by the older forms, which take only the policies by token and by group.
  Count count{};
};
void applyScales(const Site *site, SharedScales call);

void fillWithPhilox(const Site *site, const Tensor &dst, const uint32_t *key, const uint32_t *counter, int64_t rounds,
                    Extent extent, int64_t stride);

/// In the order of DataFormat, from NCDHW.
enum class ImageFormat : uint8_t { Planar, Blocked, Fractal };
struct ImageShape {
  ImageFormat format;
  std::span<const int64_t> extents;
};
/// Whether both have the ranks of their formats. It warns if their extents disagree. Host code may call it.
bool checkImages(const Site *site, const ImageShape &from, const ImageShape &to);
void changeFormat(const Site *site, const Tensor &dst, const ImageShape &to, const Tensor &src, const ImageShape &from,
                  const Tensor *buffer);

/// Batches of heads, each with rows and columns.
struct Heads {
  int64_t batches, heads, rows, columns;
};
/// `number` is that of a TransposeType.
void permute(const Site *site, const Tensor &dst, const Tensor &src, const Tensor *buffer, int64_t number, int64_t rank,
             Heads shape);

/// Rows that are padded from `used` elements to whole blocks.
struct Rows {
  int64_t count = 0, columns = 0, used = 0;
};

enum class RowFunction : uint8_t {
  Softmax,
  SimpleSoftmax,
  LogSoftmax,
  Flash,
  FlashV2,
  FlashV3,
  Gradient,
  Norm,
  NormGradient
};
/// The temporary bytes for one row at a time.
int64_t leastRowBytes(RowFunction function, int64_t columns, int64_t elementBytes, int64_t parts = 1);

struct Softmax {
  RowFunction function;
  const Tensor *dst, *src, *buffer;
  Rows rows;
  const Tensor *sum = nullptr, *max = nullptr, *expMax = nullptr, *inSum = nullptr, *inMax = nullptr;
  bool updates = false, isNz = false, isBasicBlock = false;
  /// One element for each row in the tensors above, rather than a block.
  bool isCompact = false;
  const Tensor *ownMax = nullptr, *mean = nullptr, *inMean = nullptr;
  int64_t loopCount = 1, parts = 8;
  float alpha = 0;
  /// The rows after these are padding.
  int64_t originalRows = 0;
};
/// All that a softmax call is told of its shape.
struct SoftmaxShapes {
  Rows stated, tiled;
  int64_t originalRows;
  /// From the config.
  Extent fixed;
  bool checksTiling, isTiledCompact;
};
/// Sets `rows` and `originalRows`, and clears `isBasicBlock` where it has no effect.
void chooseShape(const Site *site, Softmax &call, const SoftmaxShapes &shapes);
void softmax(const Site *site, const Softmax &call);
void softmaxGradient(const Site *site, const Softmax &call, const Tensor &gradient, bool isFront);
bool replaceRows(const Site *site, const Tensor &results, const Tensor &max, uint32_t from, double to, Rows rows,
                 int64_t originalRows, bool isCompact, bool isNz);

struct Norm {
  const Tensor *dst, *src, *gamma, *beta, *buffer;
  float epsilon;
  Rows rows;
  /// With neither `mean` nor `inMean`, the rows are not centred.
  const Tensor *mean = nullptr, *variance = nullptr, *inverseDeviation = nullptr;
  const Tensor *inMean = nullptr, *inVariance = nullptr;
  /// Added to `alpha` times the source first.
  const Tensor *residual = nullptr;
  float alpha = 1;
  bool takesBFloat16 = false, worksInPlace = true;
  /// If there are channels, each row is `parts` of them, and the weights are for channels and not for columns.
  int64_t channels = 0, parts = 1;
  bool isBasicBlock = false;
  /// Normalize's, from its config.
  int64_t fixedRows = -1;
  /// LayerNorm's, from a tiling that has been filled.
  Extent tiled{};
};
/// Only float may be reused.
void requireReusable(const Site *site, bool reusesSource, Type type);
/// For GroupNorm of channels that are not whole blocks.
int64_t leastTightGroupBytes(int64_t groups, int64_t length);
void normalise(const Site *site, const Norm &call);
/// `call.dst` gets the gradient by the source, and `normalised` the source without its weights.
void normGradient(const Site *site, const Norm &call, const Tensor &gradient, const Tensor &normalised);
inline constexpr int64_t kLeastBatchBytes = 1280;
void normaliseBatch(const Site *site, const Norm &call);
/// For three rows of 16 floats.
inline constexpr int64_t kLeastStripBytes = 192;
void sumWeightGradients(const Site *site, const Tensor &ofGamma, const Tensor &ofBeta, const Tensor &normalised,
                        const Tensor &gradient, const Tensor *buffer, Rows rows);

/// Welford's running means, and sums of squared distances from them.
struct Moments {
  const Tensor &mean, &variance, &inMean, &inVariance;
  const Tensor *buffer;
  int64_t columns;
};
/// How many samples each column has seen: `counts`, or else `head` for the first columns and `tail` for the rest.
struct Weights {
  const Tensor *counts = nullptr;
  double head = 0, tail = 0;
  int64_t headLength = 0;
};
void updateMoments(const Site *site, const Moments &call, const Tensor &src, int64_t used, float share, bool keepsRest,
                   bool reusesSource);
void joinMoments(const Site *site, const Moments &call, const Weights &weights, float ofMean, float ofVariance);

enum class Reduction : uint8_t { Sum, Mean, Max, Min, Product, Any, All };
struct ReducedShape {
  Extent extent;
  int64_t elementBytes;
  /// It is computed in a type of twice the size.
  bool widens = false;
  bool multiplies = false, alongRows = true, isPadded = true, reusesSource = false;
};
/// The least and the most are the same.
int64_t reductionBytes(const ReducedShape &shape);
void sumRows(const Site *site, Reduction reduction, const Tensor &dst, const Tensor &src, const Tensor *buffer,
             Rows rows, Type accumulator);
struct PatternReduction {
  Reduction reduction;
  const Tensor &dst, &src;
  const Tensor *buffer;
  Extent extent;
  bool alongRows, isPadded, reusesSource;
};
void reduce(const Site *site, const PatternReduction &call);
void sumOfXor(const Site *site, const Tensor &dst, const Tensor &src0, const Tensor &src1, const Tensor *buffer,
              int64_t count);
int64_t leastCumulativeBytes(int64_t elementBytes, bool alongRows);
void cumulativeSum(const Site *site, const Tensor &dst, const Tensor *totals, const Tensor &src, const Tensor *buffer,
                   Extent extent, bool alongRows);

/// What `count` sorted scores take with their indices, in whole groups.
int64_t sortedBytes(int64_t count, int64_t elementBytes);
/// What one takes, in elements of `type`.
uint32_t recordElements(const Site *site, Type type);
/// Ends the run if the chip's library cannot merge records of `type`.
void requireMergeable(const Site *site, Type type, int64_t repeats);
/// Returns where the scores are now.
Tensor concat(const Site *site, const Tensor &dst, const Tensor &src, const Tensor &buffer, int64_t repeats);
void sort(const Site *site, const Tensor &dst, const Tensor &scores, const Tensor &indices, const Tensor &buffer,
          int64_t repeats, bool isFull);
void extract(const Site *site, const Tensor &scores, const Tensor &indices, const Tensor &records, int64_t repeats);
struct Selection {
  const Tensor &values, &indices, &src;
  const Tensor *srcIndices, *finished, *buffer;
  int64_t k;
  Rows rows;
  bool isLargest, isSmall, hasConfig, isRadix, reusesSource;
};
int64_t leastSelectionBytes(int64_t rows, int64_t columns, bool isSmall);
/// The same, for the types that the sorting instructions lack.
int64_t leastRankingBytes(int64_t rows, int64_t columns, bool isSmall);
void selectTop(const Site *site, const Selection &call);
struct CountedSort {
  const Tensor &dst, &src;
  const Tensor *indices, *srcIndices, *buffer;
  int64_t count;
  bool descends, isMerge;
};
void sortByCount(const Site *site, const CountedSort &call);

void requireFillable(const Site *site, Type type);
void arange(const Site *site, const Tensor &dst, int64_t firstBits, int64_t stepBits, int64_t count);
struct BroadcastShapes {
  int64_t rank;
  const uint32_t *dst, *src;
};
/// The options of the 950's form that takes a tiling.
struct BroadcastOptions {
  int64_t constRank;
  bool fixesDstShape, fixesSrcShape, fixesInnerPad = false;
};
/// Holds that form, and the function that makes its tiling, to their page.
void checkTiledBroadcast(const Site *site, Type type, const BroadcastShapes &shapes, const BroadcastOptions &options);
int64_t leastBroadcastBytes(const BroadcastShapes &shapes, int64_t elementBytes);
/// `axis` is the one of two that is repeated, or -1 if the shapes alone say which are.
void broadcast(const Site *site, const Tensor &dst, const Tensor &src, const Tensor *buffer,
               const BroadcastShapes &shapes, int64_t axis);
void pad(const Site *site, const Tensor &dst, const Tensor &src, const Tensor *buffer, Rows rows, int64_t left,
         int64_t right, int32_t value);
void unpad(const Site *site, const Tensor &dst, const Tensor &src, const Tensor *buffer, Extent extent, int64_t left,
           int64_t right);

/// For one repeat of a mask, and a block of its bits.
inline constexpr int64_t kLeastChoiceBytes = kRepeatBytes + kBlockBytes;
struct Choice {
  const Tensor &dst, &mask;
  const Tensor *buffer;
  Extent extent;
  int64_t maskColumns;
};
void choose(const Site *site, const Choice &call, const Argument &whereSet, const Argument &whereZero, bool isWhere);
void dropOut(const Site *site, const Choice &call, const Tensor &src, float keptShare, int64_t mode);

} // namespace aicore::sdk::library
