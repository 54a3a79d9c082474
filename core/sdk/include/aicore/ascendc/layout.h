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

template <size_t... Path, typename T> constexpr auto itemAt(const T &nested) {
  if constexpr (sizeof...(Path) == 0) return nested;
  else
    return [&]<size_t First, size_t... Rest>(std::index_sequence<First, Rest...>) {
      return itemAt<Rest...>(std::get<First>(nested));
    }(std::index_sequence<Path...>{});
}

/// The whole tuple, one of its items, or a tuple of several.
template <size_t... I, typename T> constexpr auto chosen(const T &tuple) {
  if constexpr (sizeof...(I) <= 1) return itemAt<I...>(tuple);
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

/// A number for a tuple of extents is spread over them, with the first changing fastest.
template <typename C, typename T, typename U>
constexpr int64_t indexOf(const C &coord, const T &shape, const U &stride) {
  if constexpr (is_tuple_v<C>) {
    return withIndices<C>(
        [&](auto... i) { return (indexOf(std::get<i>(coord), std::get<i>(shape), std::get<i>(stride)) + ... + 0); });
  } else if constexpr (is_tuple_v<T>) {
    auto rest = static_cast<int64_t>(coord);
    int64_t index = 0;
    const auto add = [&](auto i) {
      const int64_t extent = product(std::get<i>(shape));
      index += indexOf(i + 1 < std::tuple_size_v<T> ? rest % extent : rest, std::get<i>(shape), std::get<i>(stride));
      rest /= extent;
    };
    withIndices<T>([&](auto... i) { (add(i), ...); });
    return index;
  } else {
    return static_cast<int64_t>(coord) * static_cast<int64_t>(stride);
  }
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
public:
  static constexpr size_t depth = depthOf<T>();
  static constexpr size_t rank = rankOf<T>();

  constexpr Layout(const T &shape = {}, const U &stride = {}) : shape_(shape), stride_(stride) {}

  constexpr Layout &layout() { return *this; }
  constexpr const Layout &layout() const { return *this; }
  constexpr T &GetShape() { return shape_; }
  constexpr const T &GetShape() const { return shape_; }
  constexpr U &GetStride() { return stride_; }
  constexpr const U &GetStride() const { return stride_; }
  template <typename C> constexpr int64_t operator()(const C &coord) const { return indexOf(coord, shape_, stride_); }

  template <size_t... I> constexpr auto Shape() const { return chosen<I...>(shape_); }
  template <size_t... I> constexpr auto Stride() const { return chosen<I...>(stride_); }
  /// The first index chooses the shape or the stride.
  template <size_t... I> constexpr auto Get() const { return itemAt<I...>(std::tuple<T, U>(shape_, stride_)); }
  template <size_t... I> constexpr size_t Rank() const { return rankOf<decltype(itemAt<I...>(shape_))>(); }
  template <size_t... I> constexpr int64_t Size() const { return product(Shape<I...>()); }
  template <size_t... I> constexpr int64_t Capacity() const { return capacityOf(Shape<I...>(), Stride<I...>()); }

private:
  T shape_;
  U stride_;
};

} // namespace aicore::sdk::layouts

namespace AscendC {

template <typename... Ts> constexpr Std::tuple<Ts...> MakeShape(const Ts &...t) { return Std::tuple<Ts...>(t...); }
template <typename... Ts> constexpr Std::tuple<Ts...> MakeStride(const Ts &...t) { return Std::tuple<Ts...>(t...); }
template <typename... Ts> constexpr Std::tuple<Ts...> MakeCoord(const Ts &...t) { return Std::tuple<Ts...>(t...); }

template <typename T, typename U> constexpr sdk::layouts::Layout<T, U> MakeLayout(const T &shape, const U &stride) {
  return {shape, stride};
}

template <typename T> struct is_layout : std::false_type {};
template <typename... Parts> struct is_layout<sdk::layouts::Layout<Parts...>> : std::true_type {};

template <typename C, typename T, typename U>
constexpr int64_t Crd2Idx(const C &coord, const T &shape, const U &stride, sdk::Caller at = {}) {
  sdk::useName("Crd2Idx", at);
  return sdk::layouts::indexOf(coord, shape, stride);
}
template <typename C, typename T, typename U, typename Info>
constexpr int64_t Crd2Idx(const C &coord, const sdk::layouts::Layout<T, U, Info> &layout, sdk::Caller at = {}) {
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

  constexpr TensorTrait(const LayoutType &t = {}) : layout_(t) {}
  constexpr LayoutType &GetLayout() { return layout_; }
  constexpr const LayoutType &GetLayout() const { return layout_; }
  constexpr void SetLayout(const LayoutType &t) { layout_ = t; }

private:
  LayoutType layout_;
};

template <typename T, TPosition pos, typename LayoutType>
constexpr TensorTrait<T, pos, LayoutType> MakeTensorTrait(const LayoutType &t, sdk::Caller at = {}) {
  constexpr uint32_t kListed = sdk::kTypeBits<int4b_t, uint8_t, int8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t,
                                              uint64_t, half, bfloat16_t, float>;
  sdk::useName("MakeTensorTrait", at);
  if (!std::is_constant_evaluated() && (kListed & sdk::kTypeBits<T>) == 0)
    abi::aicore_require_among(at("MakeTensorTrait"), sdk::typeOf<T>(), kListed);
  return {t};
}

template <typename T> struct is_tensorTrait : std::false_type {};
template <typename T, TPosition pos, typename LayoutType>
struct is_tensorTrait<TensorTrait<T, pos, LayoutType>> : std::true_type {};

} // namespace AscendC
