// Layouts: shapes and strides as nested tuples, and the tensor type that carries one.
#pragma once

#include <tuple>

#include "aicore/ascendc/scalar.h"
#include "aicore/ascendc/tensor.h"
#include "aicore/cube_abi.h"

namespace aicore::sdk::layouts {

using AscendC::Std::is_tuple_v;

/// Calls `visit` with an index for each item of the tuple, as a pack of constants.
template <typename Tuple, typename Visit> constexpr auto withIndices(Visit visit) {
  return [&]<size_t... I>(std::index_sequence<I...>) {
    return visit(std::integral_constant<size_t, I>{}...);
  }(std::make_index_sequence<std::tuple_size_v<Tuple>>{});
}

template <size_t... Path, typename T> constexpr auto &referenceAt(T &nested) {
  if constexpr (sizeof...(Path) == 0) return nested;
  else
    return [&]<size_t First, size_t... Rest>(std::index_sequence<First, Rest...>) -> auto & {
      return referenceAt<Rest...>(std::get<First>(nested));
    }(std::index_sequence<Path...>{});
}

template <size_t... Path, typename T> constexpr auto itemAt(const T &nested) { return referenceAt<Path...>(nested); }

/// A reference to the whole tuple or to one of its items, or a new tuple of several.
template <size_t... I, typename T> constexpr decltype(auto) chosen(T &tuple) {
  if constexpr (sizeof...(I) <= 1) return referenceAt<I...>(tuple);
  else return std::make_tuple(std::get<I>(tuple)...);
}

template <typename T> constexpr int64_t product(const T &shape) {
  if constexpr (is_tuple_v<T>) return std::apply([](const auto &...each) { return (product(each) * ... * 1); }, shape);
  else return static_cast<int64_t>(shape);
}

template <typename T> constexpr size_t rankOf() {
  if constexpr (is_tuple_v<T>) return std::tuple_size_v<T>;
  else return 1;
}

template <typename T> constexpr size_t depthOf() {
  if constexpr (is_tuple_v<T>)
    return withIndices<T>(
        [](auto... i) { return 1 + std::max({size_t{0}, depthOf<std::tuple_element_t<i, T>>()...}); });
  else return 0;
}

/// Whether each extent has its stride, at the same place.
template <typename T, typename U> constexpr bool isCongruent() {
  if constexpr (!is_tuple_v<T> || !is_tuple_v<U>) return is_tuple_v<T> == is_tuple_v<U>;
  else if constexpr (rankOf<T>() != rankOf<U>()) return false;
  else
    return withIndices<T>(
        [](auto... i) { return (isCongruent<std::tuple_element_t<i, T>, std::tuple_element_t<i, U>>() && ...); });
}

/// A number for a tuple of extents is spread over them, with the first changing fastest.
template <typename C, typename T, typename U>
constexpr int64_t indexOf(const C &coord, const T &shape, const U &stride) {
  if constexpr (is_tuple_v<C>) {
    static_assert(is_tuple_v<T> && rankOf<C>() == rankOf<T>(), "a coordinate must have as many items as the shape");
    return withIndices<C>(
        [&](auto... i) { return (indexOf(std::get<i>(coord), std::get<i>(shape), std::get<i>(stride)) + ... + 0); });
  } else if constexpr (is_tuple_v<T>) {
    auto rest = static_cast<int64_t>(coord);
    int64_t index = 0;
    const auto add = [&](auto i) {
      // The last takes all that is left, even if its extent is 0.
      const bool isLast = i + 1 == std::tuple_size_v<T>;
      const int64_t extent = isLast ? 1 : product(std::get<i>(shape));
      index += indexOf(isLast ? rest : rest % extent, std::get<i>(shape), std::get<i>(stride));
      rest /= extent;
    };
    withIndices<T>([&](auto... i) { (add(i), ...); });
    return index;
  } else {
    static_assert(!std::is_floating_point_v<C> && !std::is_floating_point_v<T> && !std::is_floating_point_v<U>,
                  "coordinates, shapes and strides hold integers");
    return static_cast<int64_t>(coord) * static_cast<int64_t>(stride);
  }
}

template <typename T> inline constexpr bool kIsStatic = false;
template <typename T, T value> inline constexpr bool kIsStatic<std::integral_constant<T, value>> = true;
template <typename... Items> inline constexpr bool kIsStatic<std::tuple<Items...>> = (kIsStatic<Items> && ...);

/// It is a Std::Int if all the numbers are.
template <typename C, typename T, typename U>
constexpr auto typedIndexOf(const C &coord, const T &shape, const U &stride) {
  if constexpr (kIsStatic<std::tuple<C, T, U>>) return AscendC::Std::Int<static_cast<size_t>(indexOf(C{}, T{}, U{}))>{};
  else return indexOf(coord, shape, stride);
}

template <typename T, typename U> constexpr int64_t capacityOf(const T &shape, const U &stride) {
  if constexpr (is_tuple_v<T>)
    return withIndices<T>(
        [&](auto... i) { return std::max({int64_t{1}, capacityOf(std::get<i>(shape), std::get<i>(stride))...}); });
  else return static_cast<int64_t>(shape) * static_cast<int64_t>(stride);
}

// Host code has a Shape of its own, so the build puts these four in AscendC only for a source that uses the templates.
template <typename... Shapes> using Shape = std::tuple<Shapes...>;
template <typename... Strides> using Stride = std::tuple<Strides...>;
template <typename... Coords> using Coord = std::tuple<Coords...>;

/// `Info` is the Tensor API's pattern and trait.
template <typename T, typename U, typename Info = AscendC::Std::ignore_t> class Layout {
  static_assert(is_tuple_v<T> && is_tuple_v<U>, "the shape and the stride of a layout must be tuples");

public:
  static constexpr size_t depth = depthOf<T>();
  static constexpr size_t rank = rankOf<T>();

  constexpr Layout(const T &shape = {}, const U &stride = {}) : parts_(shape, stride) {
    // TransData takes layouts that have no strides.
    static_assert(rankOf<U>() == 0 || isCongruent<T, U>(), "a layout needs a stride for each axis of its shape");
  }

  constexpr Layout &layout() { return *this; }
  constexpr const Layout &layout() const { return *this; }
  constexpr T &GetShape() { return std::get<0>(parts_); }
  constexpr const T &GetShape() const { return std::get<0>(parts_); }
  constexpr U &GetStride() { return std::get<1>(parts_); }
  constexpr const U &GetStride() const { return std::get<1>(parts_); }
  template <typename C> constexpr auto operator()(const C &coord) const {
    return typedIndexOf(coord, GetShape(), GetStride());
  }

  template <size_t... I> constexpr decltype(auto) Shape() { return chosen<I...>(GetShape()); }
  template <size_t... I> constexpr decltype(auto) Shape() const { return chosen<I...>(GetShape()); }
  template <size_t... I> constexpr decltype(auto) Stride() { return chosen<I...>(GetStride()); }
  template <size_t... I> constexpr decltype(auto) Stride() const { return chosen<I...>(GetStride()); }
  /// The first index chooses the shape or the stride.
  template <size_t... I> constexpr auto &Get() { return referenceAt<I...>(parts_); }
  template <size_t... I> constexpr auto &Get() const { return referenceAt<I...>(parts_); }
  template <size_t... I> constexpr size_t Rank() const { return rankOf<decltype(itemAt<I...>(GetShape()))>(); }
  template <size_t... I> constexpr int64_t Size() const { return product(Shape<I...>()); }
  template <size_t... I> constexpr int64_t Capacity() const { return capacityOf(Shape<I...>(), Stride<I...>()); }

private:
  std::tuple<T, U> parts_;
};

} // namespace aicore::sdk::layouts

namespace AscendC {

template <typename... Ts> constexpr Std::tuple<Ts...> MakeShape(const Ts &...t) { return Std::tuple<Ts...>(t...); }
template <typename... Ts> constexpr Std::tuple<Ts...> MakeStride(const Ts &...t) { return Std::tuple<Ts...>(t...); }
template <typename... Ts> constexpr Std::tuple<Ts...> MakeCoord(const Ts &...t) {
  static_assert(!(std::is_floating_point_v<Ts> || ...), "a coordinate holds integers");
  return Std::tuple<Ts...>(t...);
}

template <typename T, typename U> constexpr sdk::layouts::Layout<T, U> MakeLayout(const T &shape, const U &stride) {
  return {shape, stride};
}

template <typename T> struct is_layout : std::false_type {};
template <typename... Parts> struct is_layout<sdk::layouts::Layout<Parts...>> : std::true_type {};

template <typename C, typename T, typename U>
constexpr auto Crd2Idx(const C &coord, const T &shape, const U &stride, sdk::Caller at = {}) {
  sdk::useName("Crd2Idx", at);
  return sdk::layouts::typedIndexOf(coord, shape, stride);
}
template <typename C, typename T, typename U, typename Info>
constexpr auto Crd2Idx(const C &coord, const sdk::layouts::Layout<T, U, Info> &layout, sdk::Caller at = {}) {
  sdk::useName("Crd2Idx", at);
  return layout(coord);
}

template <typename T, TPosition pos = TPosition::GM,
          typename LayoutType = sdk::layouts::Layout<Std::tuple<>, Std::tuple<>>>
class TensorTrait {
public:
  using LiteType = T;
  using LiteLayoutType = LayoutType;
  static constexpr TPosition tPos = pos;

  constexpr TensorTrait(const LayoutType &t = {}, sdk::Caller at = {}) : layout_(t) {
    constexpr uint32_t kListed = sdk::kTypeBits<int4b_t, uint8_t, int8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t,
                                                uint64_t, half, bfloat16_t, float>;
    if (!std::is_constant_evaluated() && (kListed & sdk::kTypeBits<T>) == 0)
      abi::aicore_require_among(at("TensorTrait"), sdk::typeOf<T>(), kListed);
  }
  constexpr LayoutType &GetLayout() { return layout_; }
  constexpr const LayoutType &GetLayout() const { return layout_; }
  constexpr auto GetShape() const { return layout_.GetShape(); }
  constexpr auto GetStride() const { return layout_.GetStride(); }
  constexpr void SetLayout(const LayoutType &t) { layout_ = t; }

private:
  LayoutType layout_;
};

template <typename T, TPosition pos, typename LayoutType>
constexpr TensorTrait<T, pos, LayoutType> MakeTensorTrait(const LayoutType &t, sdk::Caller at = {}) {
  sdk::useName("MakeTensorTrait", at);
  return {t, at};
}

template <typename T> struct is_tensorTrait : std::false_type {};
template <typename T, TPosition pos, typename LayoutType>
struct is_tensorTrait<TensorTrait<T, pos, LayoutType>> : std::true_type {};

} // namespace AscendC
