// The Tensor API's functions on layouts, and the patterns of matrices.
#pragma once

#include <array>

#include "kernel_operator.h"

namespace AscendC {
using sdk::layouts::Coord, sdk::layouts::Layout, sdk::layouts::Shape, sdk::layouts::Stride;

namespace Std {
template <typename T, typename U> constexpr auto ceil_align(const T &value, const U &unit) {
  return (value + unit - 1) / unit * unit;
}
} // namespace Std
} // namespace AscendC

namespace aicore::sdk::layouts {

template <typename T> inline constexpr bool kIsPairOfPairs = false;
template <typename A, typename B, typename C, typename D>
inline constexpr bool kIsPairOfPairs<std::tuple<std::tuple<A, B>, std::tuple<C, D>>> =
    !is_tuple_v<A> && !is_tuple_v<B> && !is_tuple_v<C> && !is_tuple_v<D>;

/// Strides that pack a shape from `unit` on: as NZ for an inner and an outer extent on two axes, and else row-major.
template <typename T, typename Unit> constexpr auto packedStrides(const T &shape, Unit unit) {
  if constexpr (kIsPairOfPairs<T>) {
    const int64_t row = product(unit) * product(itemAt<1, 0>(shape));
    return std::make_tuple(std::make_tuple(row, row * product(itemAt<0, 0>(shape))),
                           std::make_tuple(unit, row * product(itemAt<0>(shape))));
  } else if constexpr (is_tuple_v<T>) {
    return withIndices<T>([&](auto... i) {
      const auto strideOf = [&](auto axis) {
        if constexpr (axis + 1 == std::tuple_size_v<T>) return unit;
        else return (product(unit) * ... * (i > axis ? product(std::get<i>(shape)) : 1));
      };
      return std::make_tuple(packedStrides(std::get<i>(shape), strideOf(i))...);
    });
  } else {
    return unit;
  }
}

/// A negative number is an error. An extent of 0 is a warning, since an empty tail need not be used.
void reportItem(const abi::Site *site, int64_t value, int64_t least);
void reportSqueezed(const abi::Site *site, int64_t extent);
void reportNesting(const abi::Site *site);

template <typename T> constexpr void checkItem(const char *api, Caller at, const T &item, int64_t least) {
  static_assert(is_tuple_v<T> || std::is_empty_v<T> ||
                    (std::is_convertible_v<T, int64_t> && !AscendC::Std::is_floating_point_v<T>),
                "a shape, a stride or a coordinate is made of integers");
  if constexpr (std::is_convertible_v<T, int64_t>) {
    if (product(item) < least && !std::is_constant_evaluated()) reportItem(at(api), product(item), least);
  }
}

template <typename... Ts> constexpr auto checkedTuple(const char *api, Caller at, int64_t least, const Ts &...items) {
  useName(api, at);
  (checkItem(api, at, items, least), ...);
  return std::tuple<Ts...>(items...);
}

template <typename Info = AscendC::Std::ignore_t, typename T, typename U>
constexpr Layout<T, U, Info> layoutOf(const T &shape, const U &stride) {
  return {shape, stride};
}

/// Several indices lead down into a nested axis. Where the first names a plain one, they choose axes.
template <size_t... I, typename T> constexpr int64_t sizeAt(const T &shape) {
  if constexpr (sizeof...(I) == 0) return product(shape);
  else if constexpr (is_tuple_v<std::tuple_element_t<std::array{I...}[0], T>>) return product(itemAt<I...>(shape));
  else return product(chosen<I...>(shape));
}

/// A single axis becomes a tuple of one.
template <typename T> constexpr auto asTuple(const T &item) {
  if constexpr (is_tuple_v<T>) return item;
  else return std::make_tuple(item);
}

} // namespace aicore::sdk::layouts

namespace AscendC::Te {

namespace Std = AscendC::Std;
using AscendC::Coord, AscendC::Crd2Idx, AscendC::Layout, AscendC::Shape, AscendC::Stride;

template <typename T> inline constexpr size_t NestingDepthV = sdk::layouts::depthOf<T>();

using _0 = Std::Int<0>;
using _1 = Std::Int<1>;
using _2 = Std::Int<2>;
using _4 = Std::Int<4>;
using _8 = Std::Int<8>;
using _16 = Std::Int<16>;
using _32 = Std::Int<32>;
using _64 = Std::Int<64>;
using _128 = Std::Int<128>;
using _256 = Std::Int<256>;
/// In a pattern for Squeeze, an axis that stays.
inline constexpr struct Underscore {
} _;

// Their constraints make these win over the basic API's functions of the same names. Only a fixed number of arguments
// leaves room for the caller's line.
#define AICORE_MAKE_TUPLE(Name, least)                                                                                 \
  template <typename... Ts>                                                                                            \
    requires(sizeof...(Ts) > 0)                                                                                        \
  constexpr Name<Ts...> Make##Name(const Ts &...t) {                                                                   \
    return sdk::layouts::checkedTuple("Te::Make" #Name, {}, least, t...);                                              \
  }                                                                                                                    \
  template <typename A, typename B> constexpr Name<A, B> Make##Name(const A &a, const B &b, sdk::Caller at = {}) {     \
    return sdk::layouts::checkedTuple("Te::Make" #Name, at, least, a, b);                                              \
  }
AICORE_MAKE_TUPLE(Shape, 1)
AICORE_MAKE_TUPLE(Stride, 0)
AICORE_MAKE_TUPLE(Coord, 0)
#undef AICORE_MAKE_TUPLE

template <typename T, typename U>
  requires Std::is_tuple_v<T> && Std::is_tuple_v<U>
constexpr auto MakeLayout(const T &shape, const U &stride) {
  static_assert(sdk::layouts::isCongruent<T, U>(), "a layout needs a stride for each axis of its shape");
  sdk::useName("Te::MakeLayout", {});
  return sdk::layouts::layoutOf(shape, stride);
}
template <typename T> constexpr auto MakeLayout(const T &shape, sdk::Caller at = {}) {
  static_assert(Std::is_tuple_v<T>, "the shape of MakeLayout must be a tuple");
  sdk::useName("Te::MakeLayout", at);
  return sdk::layouts::layoutOf(shape, sdk::layouts::packedStrides(shape, _1{}));
}

#define AICORE_OF_LAYOUT(Name, ...)                                                                                    \
  template <size_t... I, typename T, typename U, typename Info>                                                        \
  constexpr auto Name(const Layout<T, U, Info> &layout, sdk::Caller at = {}) {                                         \
    using namespace sdk::layouts;                                                                                      \
    sdk::useName("Te::" #Name, at);                                                                                    \
    return __VA_ARGS__;                                                                                                \
  }
AICORE_OF_LAYOUT(GetShape, chosen<I...>(layout.GetShape()))
AICORE_OF_LAYOUT(GetStride, chosen<I...>(layout.GetStride()))
AICORE_OF_LAYOUT(Get, layoutOf(asTuple(itemAt<I...>(layout.GetShape())), asTuple(itemAt<I...>(layout.GetStride()))))
AICORE_OF_LAYOUT(Rank, layout.template Rank<I...>())
AICORE_OF_LAYOUT(Size, sizeAt<I...>(layout.GetShape()))
AICORE_OF_LAYOUT(Capacity, layout.template Capacity<I...>())
AICORE_OF_LAYOUT(Select, layoutOf(std::make_tuple(std::get<I>(layout.GetShape())...),
                                  std::make_tuple(std::get<I>(layout.GetStride())...)))
AICORE_OF_LAYOUT(Cosize, indexOf(layout.template Size<I...>() - 1, layout.template Shape<I...>(),
                                 layout.template Stride<I...>()) +
                             1)
AICORE_OF_LAYOUT(Coshape, Cosize<I...>(layout, at))
#undef AICORE_OF_LAYOUT

template <size_t... I, typename... Items> constexpr auto Get(const std::tuple<Items...> &tuple, sdk::Caller at = {}) {
  sdk::useName("Te::Get", at);
  return sdk::layouts::itemAt<I...>(tuple);
}

} // namespace AscendC::Te

namespace aicore::sdk::layouts {

enum class Pattern : uint8_t {
  None,
  ND,
  DN,
  NZ,
  ZN,
  ZZ,
  NN,
  ScalesByPairsOfColumns,
  ScalesByPairsOfRows,
  NCHW,
  NHWC,
  NC1HWC0
};
constexpr bool isImage(Pattern pattern) { return pattern >= Pattern::NCHW; }

/// Whether the extent is a number at run time, or the constant 1.
template <typename Extent> constexpr bool mayBeOne() {
  if constexpr (requires { Extent::value; }) return Extent::value == 1;
  else return !is_tuple_v<Extent>;
}

/// `tuple` without the axes of `Extents` that are marked and may be 1. A level left with only a tuple becomes that.
template <typename Marks, typename Extents, typename T>
constexpr auto unmarked(const Extents &shape, const T &tuple, Caller at) {
  static_assert(std::tuple_size_v<Marks> == std::tuple_size_v<T>,
                "the pattern of Squeeze must be nested as the shape is");
  const auto keep = [&](auto i) {
    using Mark = std::tuple_element_t<i, Marks>;
    using Extent = std::tuple_element_t<i, Extents>;
    if constexpr (is_tuple_v<Mark>) {
      return std::make_tuple(unmarked<Mark>(std::get<i>(shape), std::get<i>(tuple), at));
    } else if constexpr (std::is_same_v<Mark, AscendC::Te::_1> && mayBeOne<Extent>()) {
      const int64_t extent = product(std::get<i>(shape));
      if (extent != 1 && !std::is_constant_evaluated()) reportSqueezed(at("Te::Squeeze"), extent);
      return std::tuple<>();
    } else {
      return std::make_tuple(std::get<i>(tuple));
    }
  };
  auto kept = withIndices<T>([&](auto... i) { return std::tuple_cat(keep(i)...); });
  using Kept = decltype(kept);
  if constexpr (std::tuple_size_v<Kept> != 1 || std::tuple_size_v<T> == 1) return kept;
  else if constexpr (is_tuple_v<std::tuple_element_t<0, Kept>>) return std::get<0>(kept);
  else return kept;
}

template <typename Trait> constexpr size_t c0Of() {
  if constexpr (requires { Trait::C0_ELEMENT; }) {
    return Trait::C0_ELEMENT;
  } else if constexpr (requires { Trait::value; }) {
    return Trait::value;
  } else {
    constexpr abi::Type kType = typeOf<Trait>();
    static_assert(kType != abi::Type::Other, "a layout's trait is a constant, an element type, or has a C0_ELEMENT");
    return isFourBit(kType) ? 64 : kType == abi::Type::Fp8E8M0 ? 2 : 32 / sizeof(Trait);
  }
}

/// A constant stays one.
template <typename T> constexpr auto asExtent(const T &extent) {
  if constexpr (kIsStatic<T>) return extent;
  else return product(extent);
}

template <typename T> struct PatternOf {
  using Type = AscendC::Std::ignore_t;
};

} // namespace aicore::sdk::layouts

namespace AscendC::Te {

template <typename T> inline constexpr size_t C0_ELEMENT = sdk::layouts::c0Of<T>();

template <typename T = uint16_t, typename C0 = Std::Int<C0_ELEMENT<T>>> struct LayoutTrait {
  static constexpr auto C0_ELEMENT = C0{};
};
template <typename T = uint16_t> using LayoutTraitDefault = LayoutTrait<T>;

// Each axis is an inner and an outer extent. `C0` is the elements in a block.
#define AICORE_PATTERN(Name, pattern, isOfScales, shape, stride)                                                       \
  struct Name##LayoutPtn {                                                                                             \
    static constexpr auto kPattern = sdk::layouts::Pattern::pattern;                                                   \
    static constexpr bool kIsOfScales = isOfScales;                                                                    \
    template <typename C0> static constexpr auto of([[maybe_unused]] C0 c0, auto r, auto c) {                          \
      [[maybe_unused]] constexpr auto pair = [](auto inner, auto outer) { return std::make_tuple(inner, outer); };     \
      [[maybe_unused]] constexpr auto parts = [](int64_t extent, int64_t unit) { return (extent + unit - 1) / unit; }; \
      [[maybe_unused]] constexpr auto w = static_cast<int64_t>(C0::value);                                             \
      return std::pair(std::make_tuple shape, std::make_tuple stride);                                                 \
    }                                                                                                                  \
  };
AICORE_PATTERN(ND, ND, false, (r, c), (c, _1{}))
AICORE_PATTERN(DN, DN, false, (r, c), (_1{}, r))
AICORE_PATTERN(NDExt, ND, false, (pair(_1{}, r), pair(_1{}, c)), (pair(_0{}, c), pair(_0{}, _1{})))
AICORE_PATTERN(DNExt, DN, false, (pair(_1{}, r), pair(_1{}, c)), (pair(_0{}, _1{}), pair(_0{}, r)))
AICORE_PATTERN(NZ, NZ, false, (pair(_16{}, parts(r, 16)), pair(c0, parts(c, w))),
               (pair(c0, 16 * w), pair(_1{}, 16 * w * parts(r, 16))))
AICORE_PATTERN(ZN, ZN, false, (pair(c0, parts(r, w)), pair(_16{}, parts(c, 16))),
               (pair(_1{}, 16 * w * parts(c, 16)), pair(c0, 16 * w)))
AICORE_PATTERN(ZZ, ZZ, false, (pair(_16{}, parts(r, 16)), pair(c0, parts(c, w))),
               (pair(c0, 16 * w * parts(c, w)), pair(_1{}, 16 * w)))
AICORE_PATTERN(NN, NN, true, (pair(_2{}, r / 2), pair(_16{}, parts(c, 16))), (pair(_1{}, _32{}), pair(_2{}, 16 * r)))
AICORE_PATTERN(ScaleAND, ND, true, (pair(_1{}, r), pair(_1{}, c)), (pair(_0{}, c), pair(_0{}, _1{})))
AICORE_PATTERN(ScaleBDN, DN, true, (pair(_1{}, r), pair(_1{}, c)), (pair(_0{}, _1{}), pair(_0{}, r)))
AICORE_PATTERN(ScaleADN, ScalesByPairsOfColumns, true, (pair(_1{}, r), pair(_2{}, c / 2)),
               (pair(_0{}, _2{}), pair(_1{}, 2 * r)))
AICORE_PATTERN(ScaleBND, ScalesByPairsOfRows, true, (pair(_2{}, r / 2), pair(_1{}, c)),
               (pair(_1{}, 2 * c), pair(_0{}, _2{})))
#undef AICORE_PATTERN

#define AICORE_IMAGE_PATTERN(Name)                                                                                     \
  struct Name##LayoutPtn {                                                                                             \
    static constexpr auto kPattern = sdk::layouts::Pattern::Name;                                                      \
    static constexpr bool kIsOfScales = false;                                                                         \
  };
AICORE_IMAGE_PATTERN(NCHW)
AICORE_IMAGE_PATTERN(NHWC)
AICORE_IMAGE_PATTERN(NC1HWC0)
#undef AICORE_IMAGE_PATTERN

template <typename LayoutPattern, typename TraitType, typename T, typename U>
constexpr auto MakePatternLayout(const T &shape, const U &stride, sdk::Caller at = {}) {
  static_assert(Std::is_tuple_v<T> && Std::is_tuple_v<U>, "the shape and the stride of a layout must be tuples");
  static_assert(requires { LayoutPattern::kPattern; }, "the pattern of a layout must be one such as NZLayoutPtn");
  static_assert(sdk::layouts::isCongruent<T, U>(), "a layout needs a stride for each axis of its shape");
  sdk::useName("Te::MakePatternLayout", at);
  return sdk::layouts::layoutOf<std::tuple<LayoutPattern, TraitType>>(shape, stride);
}

/// A batch comes first, and has the matrix's two axes as its second.
template <typename LayoutPattern,
          typename TraitType = std::conditional_t<LayoutPattern::kIsOfScales, _2, LayoutTraitDefault<>>,
          typename... Extents>
constexpr auto MakeFrameLayout(const Extents &...extents) {
  using namespace sdk::layouts;
  using Info = std::tuple<LayoutPattern, TraitType>;
  using C0 = Std::Int<c0Of<TraitType>()>;
  static_assert(!LayoutPattern::kIsOfScales || C0::value == 2, "a layout of scales has a C0 of 2");
  sdk::useName("Te::MakeFrameLayout", {});
  const std::tuple<Extents...> all(extents...);
  if constexpr (isImage(LayoutPattern::kPattern)) {
    static_assert(sizeof...(Extents) == (std::is_same_v<LayoutPattern, NC1HWC0LayoutPtn> ? 5 : 4),
                  "an image's layout takes an extent for each axis in its name");
    return layoutOf<Info>(all, packedStrides(all, _1{}));
  } else if constexpr (sizeof...(Extents) == 2) {
    const auto matrix = LayoutPattern::of(C0{}, asExtent(std::get<0>(all)), asExtent(std::get<1>(all)));
    return layoutOf<Info>(matrix.first, matrix.second);
  } else {
    static_assert(sizeof...(Extents) == 3,
                  "a matrix's layout takes rows and columns, with or without a batch before them");
    const auto matrix = LayoutPattern::of(C0{}, asExtent(std::get<1>(all)), asExtent(std::get<2>(all)));
    return layoutOf<Info>(std::make_tuple(std::get<0>(all), matrix.first),
                          std::make_tuple(product(matrix.first), matrix.second));
  }
}

template <typename LayoutPattern, size_t C0, typename... Extents>
constexpr auto MakeFrameLayout(const Extents &...extents) {
  return MakeFrameLayout<LayoutPattern, Std::Int<C0>>(extents...);
}

template <typename T> using GetLayoutPattern = sdk::layouts::PatternOf<std::remove_cvref_t<T>>::Type;

} // namespace AscendC::Te

namespace aicore::sdk::layouts {

template <typename Marks, typename T, typename U, typename Info>
constexpr auto squeezed(const Layout<T, U, Info> &layout, Caller at) {
  const T &shape = layout.GetShape();
  return layoutOf<Info>(unmarked<Marks>(shape, shape, at), unmarked<Marks>(shape, layout.GetStride(), at));
}

template <typename T, typename U, typename P, typename Trait>
struct PatternOf<AscendC::Layout<T, U, std::tuple<P, Trait>>> {
  using Type = P;
};
/// The value of an extent or a stride that is a constant, or else -1.
template <typename T> constexpr int64_t constantOf() {
  if constexpr (requires { T::value; }) return T::value;
  else return -1;
}

/// The pattern that the constants of a layout show, as a value of its type.
template <typename T, typename U> constexpr auto patternShownBy() {
  using namespace AscendC::Te;
  if constexpr (!is_tuple_v<T>) {
    return AscendC::Std::ignore_t{};
  } else if constexpr (std::tuple_size_v<T> != 2) {
    return AscendC::Std::ignore_t{};
  } else {
    using Down = std::tuple_element_t<0, U>;
    using Across = std::tuple_element_t<1, U>;
    if constexpr (!is_tuple_v<Down> && is_tuple_v<Across>) {
      return patternShownBy<std::tuple_element_t<1, T>, Across>();
    } else if constexpr (is_tuple_v<Down> && is_tuple_v<Across>) {
      constexpr int64_t kRows = constantOf<decltype(itemAt<0, 0>(T{}))>(),
                        kColumns = constantOf<decltype(itemAt<1, 0>(T{}))>(),
                        kDown = constantOf<decltype(itemAt<0, 1>(U{}))>(),
                        kAcross = constantOf<decltype(itemAt<1, 1>(U{}))>();
      constexpr bool kIsByRows = constantOf<decltype(itemAt<1, 0>(U{}))>() == 1;
      if constexpr (kRows == 1 && kColumns == 1 && kAcross == 1) return NDExtLayoutPtn{};
      else if constexpr (kRows == 1 && kColumns == 1 && kDown == 1) return DNExtLayoutPtn{};
      else if constexpr (kRows == 1 && kColumns == 2) return ScaleADNLayoutPtn{};
      else if constexpr (kRows == 2 && kColumns == 1) return ScaleBNDLayoutPtn{};
      else if constexpr (kRows == 2 && kColumns == 16) return NNLayoutPtn{};
      else if constexpr (kRows == 16 && kIsByRows && kAcross == 16 * kColumns && kDown != kAcross) return ZZLayoutPtn{};
      else if constexpr (kRows == 16 && kIsByRows) return NZLayoutPtn{};
      else if constexpr (kColumns == 16 && !kIsByRows) return ZNLayoutPtn{};
      else return AscendC::Std::ignore_t{};
    } else if constexpr (constantOf<Across>() == 1) {
      return NDLayoutPtn{};
    } else if constexpr (constantOf<Down>() == 1) {
      return DNLayoutPtn{};
    } else {
      return AscendC::Std::ignore_t{};
    }
  }
}

template <typename T, typename U> struct PatternOf<AscendC::Layout<T, U>> {
  using Type = decltype(patternShownBy<T, U>());
};

} // namespace aicore::sdk::layouts
