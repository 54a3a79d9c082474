// A Matmul object without its types. The bodies are precompiled, in core/sdk/lib/matmul.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>

#include "aicore/matmul/config.h"

namespace aicore::sdk::matmul {

/// A MatmulType as a value.
struct Kind {
  abi::Position position;
  CubeFormat format;
  abi::Type type;
  uint16_t elementBytes;
  bool mayTranspose, isShared;
  LayoutMode layout;
  /// Where a matrix in TSCM has come from.
  abi::Position source;
  bool hasScales = false, mayTransposeScales = false;
  CubeFormat scaleFormat = CubeFormat::ND;
  abi::Position scalePosition = abi::Position::GM;
  bool isSparse = false;
  abi::Position indexPosition = abi::Position::GM;
};

template <typename Type> consteval Kind kindOf() {
  using T = Type::T;
  Kind kind{Type::pos, Type::format, typeOf<T>(), sizeof(T), Type::isTrans, Type::ibShare, Type::layout, Type::srcPos};
  if constexpr (requires { Type::scaleFormat; }) {
    kind.hasScales = true, kind.mayTransposeScales = Type::isScaleTrans;
    kind.scaleFormat = Type::scaleFormat, kind.scalePosition = Type::scalePosition;
  }
  if constexpr (requires { Type::indexPosition; }) kind.isSparse = true, kind.indexPosition = Type::indexPosition;
  return kind;
}

enum class Policy : uint8_t { Default, Scaled, Upper, Lower, NBuffer33, SplitM, SplitN, UsersOwn };

template <template <auto, typename...> class> inline constexpr Policy kPolicyOf = Policy::UsersOwn;
template <> inline constexpr Policy kPolicyOf<AscendC::Impl::Detail::MatmulPolicy> = Policy::Default;
template <> inline constexpr Policy kPolicyOf<AscendC::Impl::Detail::MatmulWithScalePolicy> = Policy::Scaled;
template <> inline constexpr Policy kPolicyOf<AscendC::Impl::Detail::TrianUpperMatmulPolicy> = Policy::Upper;
template <> inline constexpr Policy kPolicyOf<AscendC::Impl::Detail::TrianLowerMatmulPolicy> = Policy::Lower;
template <> inline constexpr Policy kPolicyOf<AscendC::Impl::Detail::NBuffer33MatmulPolicy> = Policy::NBuffer33;
template <> inline constexpr Policy kPolicyOf<AscendC::Impl::Detail::SplitMMatmulPolicy> = Policy::SplitM;
template <> inline constexpr Policy kPolicyOf<AscendC::Impl::Detail::SplitNMatmulPolicy> = Policy::SplitN;

struct Definition {
  Kind a, b, c, bias;
  MatmulApiStaticTiling fixed;
  AscendC::MatmulCopyOut copyOut;
  AscendC::MatmulCopyIn copyA, copyB;
  Policy policy;
  bool hasConstantTiling;

  /// The two vector cores of a block then ask for one product together.
  bool sharesBoth() const { return a.isShared && b.isShared; }
  bool hasCallback() const { return copyOut != nullptr || copyA != nullptr || copyB != nullptr; }
};

/// The buffers that the program has left as GetMatmulApiTiling chose them give way to those of a given tiling.
constexpr MatmulApiStaticTiling fixedTiling(MatmulApiStaticTiling tiling) {
  const auto [depth, inL0A, inL0B] = tiling.aicoreChosen;
  const auto openPacks = [&](int32_t &blocks, int32_t &across, int32_t &along) {
    if (blocks == depth && across == 1 && along == 1) blocks = across = along = -1;
  };
  openPacks(tiling.depthA1, tiling.stepM, tiling.stepKa), openPacks(tiling.depthB1, tiling.stepN, tiling.stepKb);
  if (tiling.dbL0A == inL0A && tiling.dbL0B == inL0B && tiling.dbL0C == 1)
    tiling.dbL0A = tiling.dbL0B = tiling.dbL0C = -1;
  return tiling;
}
constexpr MatmulApiStaticTiling fixedTiling(const MatmulConfig &config) { return {.cfg = config}; }

struct TilingPointer : AnyPointer<const TCubeTiling> {
  bool isInGm = false;

  TilingPointer(decltype(nullptr) none) : AnyPointer(none) {}
  template <typename T>
    requires std::is_convertible_v<T *, AnyPointer<const TCubeTiling>>
  AICORE_TRANSPARENT TilingPointer(T *tiling) : AnyPointer(tiling), isInGm(!std::is_same_v<T, Unplaced<T>>) {}
};

/// What SetSelfDefineData gives the callbacks: a number, or a struct, which travels with each request.
struct UserData {
  std::array<uint64_t, 16> words{};
  bool isStruct = false;

  uint64_t argument() const { return isStruct ? reinterpret_cast<uintptr_t>(words.data()) : words[0]; }
};

/// Where the matrices of a batch start. They come in groups, whose members lie between one another's rows.
struct Spacing {
  int64_t groupStride = 0, members = 1, memberStride = 0;

  int64_t offsetOf(int64_t matrix) const { return matrix / members * groupStride + matrix % members * memberStride; }
};

struct Job;
struct Output;
struct Request;

/// What REGIST_MATMUL_OBJ leaves in its scope: a vector core's line to its cube core.
class Link {
public:
  enum class Role : uint8_t { Direct, Idle, Client, Server };
  enum Staging : uint8_t {
    kForA,
    kForB,
    kForWideB,
    kForScalesOfA,
    kForScalesOfB,
    kForBias,
    kForQuant,
    kForC,
    kStagings
  };
  /// What is kept for one object.
  struct Slot {
    std::span<uint8_t> staging[kStagings];
    /// The last asynchronous Iterate, with its operands as they were then.
    std::unique_ptr<Job> ahead;
  };
  static constexpr int32_t kMostObjects = 4;

  Link(bool isCubeOnly, AnyPointer<const void> workspace, Caller at = {});
  Link(const Link &) = delete;
  Link &operator=(const Link &) = delete;
  ~Link();

  /// Takes each object, and then its tiling if one follows. Returns whether this core has served and must leave.
  template <typename... Arguments> bool open(Arguments &&...arguments) {
    takeObjects(arguments...);
    return begin();
  }

  /// Returns the ticket of the last of the `replies` that the request gets.
  uint64_t send(Request &request, int64_t replies);
  /// Returns what `announce` has told of that product, if it is the one that ends the wait.
  uint8_t *waitFor(const abi::Site &site, uint64_t ticket);
  /// GM that no request is using any more. It keeps its data until that object asks again.
  abi::Tensor stage(const abi::Site &site, Slot &slot, Staging purpose, const abi::Tensor &typed, int64_t elements);

  /// With two masters no request is sent, but the cube core still reports each product, with where it has staged it.
  void announce(const abi::Site &site, uint8_t *staged) const;
  /// The ticket of the next such report.
  uint64_t expect() { return ++promised_; }

  Role role;
  bool hasTwoMasters = false;
  int32_t objects = 0;
  const Definition *firstObject = nullptr;
  /// The calls of IterateAll in the IBShare template, of which both vector cores must make as many.
  int64_t sharedProducts = 0;
  /// The asynchronous calls that have promised a wait and not had it, and the last that promised one.
  int32_t owedWaits = 0;
  abi::Site lastAwaited{};
  Slot slots[kMostObjects];

private:
  abi::Site site_;
  std::optional<const uint8_t *> clientWorkspace_;
  int32_t tilings_ = 0;
  uint64_t promised_ = 0, received_ = 0;

  bool begin();
  void serve();
  void takeObjects() {}
  template <typename Object, typename... Rest> void takeObjects(Object &object, Rest &...rest) {
    object.aicoreClient.attach(site_, *this);
    takeTiling(object, rest...);
  }
  template <typename Object> void takeTiling(Object & /*object*/) {}
  template <typename Object, typename Next, typename... Rest>
    requires requires(Next &next) { next.aicoreClient; }
  void takeTiling(Object & /*object*/, Next &next, Rest &...rest) {
    takeObjects(next, rest...);
  }
  template <typename Object, typename... Rest> void takeTiling(Object &object, TilingPointer tiling, Rest &...rest) {
    ++tilings_;
    object.aicoreClient.init(site_, tiling, tiling.isInGm);
    takeObjects(rest...);
  }
  // The page's example of several objects passes the structs themselves.
  template <typename Object, typename... Rest>
  void takeTiling(Object &object, const TCubeTiling &tiling, Rest &...rest) {
    takeTiling(object, TilingPointer(&tiling), rest...);
  }
};

class Client {
public:
  struct Factor {
    abi::Tensor data{}, scales{}, indices{};
    bool isTransposed = false, areScalesTransposed = false;
    /// The bits of every element, for a matrix that is given as a scalar.
    std::optional<uint64_t> constant{};
  };
  struct Destination {
    abi::Tensor data;
    uint8_t atomic;
    bool isSequential;
  };
  struct Batch {
    int64_t loops, ofA, ofB, strideA, strideB;
    bool accumulates = false;
    /// It is reserved.
    int64_t strideC = 0;
  };
  enum class Awaited : uint8_t { Nothing, Product, Batch };
  /// What turns a B of int8_t into half: the bits of two scalars, or two rows in UB.
  struct AntiQuant {
    int64_t offset = 0, scale = 0;
    abi::Tensor offsets{}, scales{};
  };

  explicit constexpr Client(const Definition &definition) : definition_(&definition) {}

  void attach(const abi::Site &site, Link &link);
  void init(const abi::Site &site, const TCubeTiling *given, bool isInGm);
  void setFactor(const abi::Site &site, bool isB, const abi::Tensor &data, bool isTransposed);
  void setScales(const abi::Site &site, bool isB, const abi::Tensor &data, bool isTransposed);
  void setConstant(const abi::Site &site, bool isB, uint64_t bits);
  void setIndices(const abi::Site &site, const abi::Tensor &indices);
  void setBatches(const abi::Site &site, int64_t ofA, int64_t ofB);
  void setHf32(const abi::Site &site, bool isOn, int64_t transMode);
  void setBias(const abi::Site &site, const abi::Tensor &data);
  void disableBias(const abi::Site &site);
  void setSingleShape(const abi::Site &site, int64_t m, int64_t n, int64_t k);
  void setTail(const abi::Site &site, int64_t m, int64_t n, int64_t k);
  void setOrgShape(const abi::Site &site, int32_t m, int32_t n, int32_t ka, int32_t kb, int32_t kc);
  void setScale(const abi::Site &site, uint64_t scale);
  void setColumnScales(const abi::Site &site, const abi::Tensor &scales);
  void setAntiQuant(const abi::Site &site, const AntiQuant &antiQuant);
  void setWorkspace(const abi::Site &site, const abi::Tensor &memory);
  void setLocalWorkspace(const abi::Site &site, const abi::Tensor &buffer);
  void setUserInfo(const abi::Site &site, uint64_t info);
  void setUserData(const abi::Site &site, uint64_t data);
  void setUserStruct(const abi::Site &site, const void *data, size_t bytes);
  void setSubBlock(const abi::Site &site, uint8_t index);
  uint8_t subBlock(const abi::Site &site) const;

  /// `into` is the user's own L0C, or null.
  bool iterate(const abi::Site &site, bool isSync, bool accumulates, const abi::Tensor *into);
  void getTile(const abi::Site &site, bool isSync, const Destination *first, const Destination *second);
  /// For the parameters of GetTensorC that are on their way out.
  static void checkPadding(const abi::Site &site, bool doPad, bool hasSizes);
  abi::Tensor getCachedTile(const abi::Site &site, bool isSync, uint8_t atomic);
  void waitForTile(const abi::Site &site);
  MatrixOffset placeOfTile(const abi::Site &site);
  void iterateAll(const abi::Site &site, const Destination &c, bool isSync, bool isAwaited, bool isFake);
  void iterateBatch(const abi::Site &site, const Destination &c, const Batch &batch, bool isSync, bool isAwaited);
  /// With the counts of SetBatchNum.
  void iterateSetBatch(const abi::Site &site, const Destination &c, Batch batch);
  void iterateBatchesAhead(const abi::Site &site, const Batch &batch, bool isSequential, bool isSync, bool isAwaited);
  /// Unless a count is given, it takes as many matrices as one batch has.
  abi::Tensor getBatch(const abi::Site &site, std::optional<int64_t> given, const abi::Tensor *local,
                       bool isWronglySync = false, bool isWronglySequential = false);
  void waitForOldest(const abi::Site &site, Awaited kind);
  void end(const abi::Site &site);

  TCubeTiling tiling{};

private:
  static constexpr uint32_t kMostAwaited = 16;

  const Definition *definition_;
  Link *link_ = nullptr;
  Link::Slot *slot_ = nullptr;
  bool hasTiling_ = false, isTilingGiven_ = false, hasChosenBias_ = false, hasResult_ = false, roundsToHf32_ = false,
       tiesGoAway_ = false, hasSyncBatch_ = false;
  /// Whether enPartialSum may yet add to the one tile of the last asynchronous Iterate.
  bool hasFirstTerm_ = false;
  /// What has been set since the last product.
  bool hasNewMatrix_ = false, hasNewShareOrBias_ = false;
  Factor a_, b_;
  int64_t orgKc_ = 0, batchA_ = 0, batchB_ = 0;
  std::optional<uint64_t> scale_{};
  std::optional<AntiQuant> antiQuant_{};
  abi::Tensor bias_{}, columnScales_{}, workspace_{}, localWorkspace_{};
  uint64_t userInfo_ = 0;
  std::optional<UserData> userData_{};
  std::optional<uint8_t> subBlock_{};
  /// Counts changes of operands or shape, after which nothing in L1 may be used again.
  uint32_t version_ = 0;
  /// Of C: the tile that Iterate comes to next, and the one that an asynchronous GetTensorC does.
  int64_t nextTile_ = 0, nextCached_ = 0, cachedMatrices_ = 0;
  uint64_t firstCachedTicket_ = 0, ticketsPerMatrix_ = 1;
  /// Of the last batch.
  Spacing cachedSpacing_{};
  int64_t cachedCount_ = 0;
  struct {
    uint64_t ticket;
    Awaited kind;
  } awaited_[kMostAwaited]{};
  uint32_t firstAwaited_ = 0, awaitedCount_ = 0;

  bool isClient() const { return link_ != nullptr && link_->role == Link::Role::Client; }
  bool hasTwoMasters() const { return link_ != nullptr && link_->hasTwoMasters; }
  /// Whether operands and results in UB can go through GM.
  bool canStage() const;
  /// Whether the cube core itself writes a result there.
  bool drainsTo(const abi::Tensor &c) const;
  /// A vector core that has no line to its cube core skips every call.
  bool works(const abi::Site &site);
  /// For the calls that start a product. A synchronous one keeps the cube core until End.
  bool starts(const abi::Site &site, IterateMode mode, bool isSync);
  bool startsBatch(const abi::Site &site, bool isSync);
  bool allowsBias() const { return !isTilingGiven_ || tiling.isBias != 0; }
  void fitConstantTiling(const abi::Site &site);
  void requireScale(const Job &job) const;
  void restart();
  Job describe(const abi::Site &site) const;
  /// As Iterate and GetTensorC see it.
  Job describeByTile(const abi::Site &site) const;
  void addScales(Job &job) const;
  Output outputTo(const Job &job, const abi::Tensor &data, int64_t rows, int64_t columns) const;
  Output wholeOutput(const Job &job, const Destination &c) const;
  uint64_t submit(Request request, int64_t replies);
  void waitFor(const abi::Site &site, uint64_t ticket);
  void finish(const abi::Site &site, uint64_t ticket, bool isSync, Awaited awaited);
  bool multiplyNext(const Job &job, bool isSync, bool accumulates, const abi::Tensor *into);
  void iterateAhead(Job job);
  /// Null if the operands or the shape have been set since the last asynchronous Iterate.
  const Job *jobAhead() const;
  /// Puts the product of an asynchronous Iterate in L0C, for enPartialSum to add to.
  void restoreFirstTerm(const abi::Site &site);
  /// The workspace, as it holds the tiles of an asynchronous Iterate.
  Output cacheFor(const Job &job) const;
  abi::Tensor takeCachedTile(const Job &job);
  void multiplyBatch(const abi::Site &site, const Destination &c, const Batch &batch, bool isSync, bool isAwaited);
  uint64_t multiplyAll(const Job &job, const Output &output);
  /// The two sides of an IterateAll with two masters.
  void leadProduct(const Job &job, const Output &output);
  void followProduct(const abi::Site &site, const Destination &c, bool isSync, bool isAwaited);
  uint64_t sumProducts(std::span<const Job> terms, const Output &output, bool accumulates);

  // The cube core reaches neither UB nor a vector core's TSCM, so what is there goes through GM.
  abi::Tensor stage(const abi::Site &site, Link::Staging purpose, const abi::Tensor &typed, int64_t elements) {
    return link_->stage(site, *slot_, purpose, typed, elements);
  }
  void stageOperands(Job &job);
  void stageAntiQuantised(Job &job);
  abi::Tensor stageColumnScales(const abi::Site &site, const abi::Tensor &scales);
  /// Returns the ticket to wait for, or 0.
  uint64_t drainTile(const Job &job, int64_t tile, Output output, bool keepsResult);
  /// Writes the two tiles of an outer product one after the other.
  void drainPair(const Job &job, int64_t pair, Output output, bool keepsResult);
  uint64_t multiplyThroughGm(const Job &job, const Output &output);
  void fetchTile(const Job &job, int64_t tile, const abi::Tensor &from, const Output &target, bool isSync) const;
};

} // namespace aicore::sdk::matmul
