// The Tensor API's tensors: a pointer into one of the memories, and a layout.
#pragma once

#include <compare>
#include <utility>

#include "aicore/tensor_api/layouts.h"

namespace aicore::sdk::layouts {

/// Stands for a memory that the type of a pointer does not tell, as none does in a native build.
template <abi::Position position> struct Memory : std::integral_constant<abi::Position, position> {
  template <typename T> using Pointer = T *;
};

} // namespace aicore::sdk::layouts

#define AICORE_LOCATION(Name, position, space)                                                                         \
  template <>                                                                                                          \
  struct aicore::sdk::layouts::Memory<aicore::abi::Position::position>                                                 \
      : std::integral_constant<aicore::abi::Position, aicore::abi::Position::position> {                               \
    template <typename T> using Pointer = AICORE_SPACE(space) T *;                                                     \
  };                                                                                                                   \
  namespace AscendC::Te::Location {                                                                                    \
  using Name = sdk::layouts::Memory<TPosition::position>;                                                              \
  }
AICORE_LOCATION(GM, GM, 101)
AICORE_LOCATION(UB, VECCALC, 102)
AICORE_LOCATION(L1, A1, 103)
AICORE_LOCATION(L0A, A2, 104)
AICORE_LOCATION(L0B, B2, 105)
AICORE_LOCATION(L0C, CO1, 106)
AICORE_LOCATION(BIAS, C2, 107)
AICORE_LOCATION(FIXBUF, C2PIPE2GM, 108)
AICORE_LOCATION(L0ScaleA, BesideA2, 104)
AICORE_LOCATION(L0ScaleB, BesideB2, 105)
#undef AICORE_LOCATION

namespace AscendC::Te {

using AscendC::CacheMode, AscendC::GlobalTensor, AscendC::LocalTensor;

template <typename T, typename P> struct Pointer {
  T *ptr;
  P position;
};

/// Four-bit types are counted in half bytes.
template <typename Hardware, typename Placed> struct HardwareMemPtr {
  using T = sdk::ValueOf<std::remove_pointer_t<Placed>>;
  static constexpr TPosition kPosition = Hardware::value;
  uintptr_t address = 0;

  constexpr auto operator<=>(const HardwareMemPtr &other) const = default;
  constexpr HardwareMemPtr operator+(int64_t elements) const {
    return {address + (isFourBit(sdk::typeOf<T>()) ? elements / 2 : sdk::toBytes(elements, sizeof(T)))};
  }
  constexpr HardwareMemPtr operator-(int64_t elements) const { return *this + -elements; }
  constexpr int64_t operator-(const HardwareMemPtr &other) const {
    const auto bytes = static_cast<int64_t>(address - other.address);
    return isFourBit(sdk::typeOf<T>()) ? 2 * bytes : bytes / static_cast<int64_t>(sizeof(T));
  }
  constexpr HardwareMemPtr &operator+=(int64_t elements) { return *this = *this + elements; }
  constexpr HardwareMemPtr &operator-=(int64_t elements) { return *this += -elements; }
  constexpr HardwareMemPtr &operator++() { return *this += 1; }
  constexpr HardwareMemPtr &operator--() { return *this -= 1; }
  constexpr HardwareMemPtr operator++(int) { return std::exchange(*this, *this + 1); }
  constexpr HardwareMemPtr operator--(int) { return std::exchange(*this, *this - 1); }
  T *Get() const { return reinterpret_cast<T *>(address); }

  std::remove_pointer_t<Placed> &at(int64_t index, sdk::Caller caller) const {
    static_assert(kPosition == TPosition::GM || kPosition == TPosition::VECCALC || kPosition == TPosition::MAX,
                  "only the elements of a tensor in GM or UB can be reached one by one");
    const auto site = caller("operator[]");
    const auto memory = kPosition != TPosition::MAX ? static_cast<aicore::pointers::Memory>(kPosition)
                                                    : aicore::pointers::memoryAt(site, Get());
    LocalTensor<T> tensor;
    tensor.view = aicore::pointers::tensorAt(site, (*this + index).Get(), memory);
    return *reinterpret_cast<Placed>(reinterpret_cast<uintptr_t>(&tensor(0, caller)));
  }
  std::remove_pointer_t<Placed> &operator[](sdk::Located<int64_t> index) const { return at(index.value, index.at); }
  std::remove_pointer_t<Placed> &operator*() const { return at(0, {}); }
};

template <typename Hardware, typename T, typename Address>
constexpr auto MakeMemPtr(Address address, sdk::Caller at = {}) {
  sdk::useName("Te::MakeMemPtr", at);
  return HardwareMemPtr<Hardware, typename Hardware::template Pointer<sdk::ValueOf<T>>>{(uintptr_t)address};
}
template <typename Hardware, typename T> constexpr auto MakeMemPtr(T *pointer, sdk::Caller at = {}) {
  return MakeMemPtr<Hardware, T, T *>(pointer, at);
}
template <typename Hardware, typename Other, typename Placed>
constexpr auto MakeMemPtr(HardwareMemPtr<Other, Placed> pointer, sdk::Caller at = {}) {
  return MakeMemPtr<Hardware, typename decltype(pointer)::T, uintptr_t>(pointer.address, at);
}
template <int = 0, typename T> constexpr auto MakeMemPtr(T *pointer, sdk::Caller at = {}) {
  constexpr TPosition kPosition = aicore::pointers::kPositionOf<T>;
#if defined(AICORE_PROGRAM)
  static_assert(kPosition != TPosition::MAX, "MakeMemPtr needs a Location, or a pointer with an address space");
#endif
  return MakeMemPtr<sdk::layouts::Memory<kPosition>>(pointer, at);
}
template <int = 0, typename Hardware, typename Placed>
constexpr auto MakeMemPtr(HardwareMemPtr<Hardware, Placed> pointer) {
  return pointer;
}

template <typename Iterator> class ViewEngine {
public:
  using iterator = Iterator;
  using elementType = std::remove_reference_t<decltype(std::declval<Iterator>()[0])>;
  using valueType = sdk::ValueOf<elementType>;
  using reference = elementType &;

  constexpr ViewEngine(Iterator storage = {}, sdk::Caller at = {}) : storage_(storage) {
    // MakeMemPtr has already asked for the chip.
    if (!requires { Iterator::kPosition; }) sdk::useName("Te::ViewEngine", at);
  }
  constexpr const Iterator &Begin() const { return storage_; }
  constexpr Iterator &Begin() { return storage_; }

private:
  Iterator storage_;
};

template <typename EngineType, typename LayoutType> struct TensorAttribute {};
template <typename T> class BaseTensor;
template <typename T> inline constexpr bool IsAttrTensorV = requires { typename std::remove_cvref_t<T>::layoutType; };

} // namespace AscendC::Te

namespace AscendC {

template <typename Engine, typename Layout>
class GlobalTensor<Te::TensorAttribute<Engine, Layout>> : public Te::BaseTensor<Te::TensorAttribute<Engine, Layout>> {
public:
  using Te::BaseTensor<Te::TensorAttribute<Engine, Layout>>::BaseTensor;

  void SetL2CacheHint(CacheMode mode, sdk::Caller at = {}) {
    GlobalTensor<typename Engine::valueType> tensor;
    tensor.SetL2CacheHint(mode, at);
    this->bypassesL2 = tensor.view.bypassesL2;
  }
};

template <typename Engine, typename Layout>
class LocalTensor<Te::TensorAttribute<Engine, Layout>> : public Te::BaseTensor<Te::TensorAttribute<Engine, Layout>> {
public:
  using Te::BaseTensor<Te::TensorAttribute<Engine, Layout>>::BaseTensor;
};

} // namespace AscendC

namespace aicore::sdk::layouts {

/// How far along one axis a coordinate lies. Of an inner and an outer part, the inner changes fastest.
template <typename T, typename C> constexpr int64_t placeOn(const T &axis, const C &coord) {
  if constexpr (is_tuple_v<C>)
    return product(std::get<0>(coord)) + product(std::get<1>(coord)) * product(std::get<0>(axis));
  else return product(coord);
}

template <typename T> inline constexpr bool kIsBatch = false;
template <typename Count, typename... Axes>
inline constexpr bool kIsBatch<std::tuple<Count, std::tuple<Axes...>>> = !is_tuple_v<Count>;

/// The part of `shape` that starts at `coord` and is at most `wanted` long. Of an inner and an outer extent, the outer
/// gives way.
template <typename T, typename C, typename W> constexpr auto sliced(const T &shape, const C &coord, const W &wanted) {
  static_assert(rankOf<C>() == rankOf<T>() && rankOf<W>() == rankOf<T>(),
                "the coordinate and the shape of a slice must have the axes of its tensor");
  const auto cut = [&](auto i) {
    const auto &axis = std::get<i>(shape);
    if constexpr (kIsBatch<T> && i == 1) {
      return sliced(axis, std::get<i>(coord), std::get<i>(wanted));
    } else {
      const int64_t left = product(axis) - placeOn(axis, std::get<i>(coord)),
                    length = std::max<int64_t>(std::min(product(std::get<i>(wanted)), left), 0);
      if constexpr (is_tuple_v<std::tuple_element_t<i, T>>)
        return std::make_tuple(std::get<0>(axis),
                               (length + product(std::get<0>(axis)) - 1) / product(std::get<0>(axis)));
      else return length;
    }
  };
  return withIndices<T>([&](auto... i) { return std::make_tuple(cut(i)...); });
}

template <typename Iterator, typename L>
constexpr auto tensorOf(const Iterator &pointer, const L &layout, bool bypassesL2 = false) {
  using Attribute = AscendC::Te::TensorAttribute<AscendC::Te::ViewEngine<Iterator>, L>;
  constexpr bool kIsGlobal = Iterator::kPosition == abi::Position::GM || Iterator::kPosition == abi::Position::MAX;
  std::conditional_t<kIsGlobal, AscendC::GlobalTensor<Attribute>, AscendC::LocalTensor<Attribute>> tensor(pointer,
                                                                                                          layout);
  tensor.bypassesL2 = bypassesL2;
  return tensor;
}

template <typename Marks, typename Attribute>
constexpr auto squeezed(const AscendC::Te::BaseTensor<Attribute> &tensor, Caller at) {
  return tensorOf(tensor.Data(), squeezed<Marks>(tensor.Layout(), at), tensor.bypassesL2);
}

} // namespace aicore::sdk::layouts

namespace AscendC::Te {

template <typename Iterator, typename L>
  requires is_layout<L>::value
constexpr auto MakeTensor(const Iterator &pointer, const L &layout, sdk::Caller at = {}) {
  sdk::useName("Te::MakeTensor", at);
  if constexpr (requires { pointer.Begin(); }) return sdk::layouts::tensorOf(pointer.Begin(), layout);
  else return sdk::layouts::tensorOf(pointer, layout);
}
template <typename Iterator, typename T, typename U>
  requires Std::is_tuple_v<T>
constexpr auto MakeTensor(const Iterator &pointer, const T &shape, const U &stride, sdk::Caller at = {}) {
  return MakeTensor(pointer, Te::MakeLayout(shape, stride), at);
}

template <typename C, typename T, typename U, typename Info, typename Extents>
constexpr auto MakeSliceLayout(const C &coord, const Layout<T, U, Info> &layout, const Extents &extents) {
  using namespace sdk::layouts;
  const auto partOf = [&](const auto &wanted) {
    return layoutOf<Info>(sliced(layout.GetShape(), coord, wanted), layout.GetStride());
  };
  if constexpr (is_layout<Extents>::value) {
    return partOf(extents.GetShape());
  } else {
    constexpr size_t kRank = rankOf<T>();
    static_assert(kRank == 2 || kRank == 4 || kRank == 5, "a shape slices only a matrix or an image: give a layout");
    return partOf(extents);
  }
}

template <typename EngineType, typename T, typename U, typename Info>
class BaseTensor<TensorAttribute<EngineType, AscendC::Layout<T, U, Info>>> {
public:
  using iterator = EngineType::iterator;
  using valueType = EngineType::valueType;
  using elementType = EngineType::elementType;
  using reference = EngineType::reference;
  using engineType = EngineType;
  using layoutType = AscendC::Layout<T, U, Info>;
  static constexpr int rank = layoutType::rank;

  constexpr BaseTensor() = default;
  constexpr BaseTensor(const EngineType &engine, const layoutType &layout) : engine_(engine), layout_(layout) {}

  constexpr const BaseTensor &Tensor() const { return *this; }
  constexpr const EngineType &Engine() const { return engine_; }
  constexpr EngineType &Engine() { return engine_; }
  constexpr const layoutType &Layout() const { return layout_; }
  constexpr const iterator &Data() const { return engine_.Begin(); }
  constexpr iterator &Data() { return engine_.Begin(); }
  constexpr const T &Shape() const { return layout_.GetShape(); }
  constexpr const U &Stride() const { return layout_.GetStride(); }
  constexpr int64_t Size() const { return layout_.Size(); }
  constexpr int64_t Capacity() const { return layout_.Capacity(); }

  /// A coordinate, as an index. Operators cannot have default arguments, so its conversion records the line.
  struct Place {
    const void *coord;
    int64_t (*indexIn)(const layoutType &, const void *);
    sdk::Caller at;

    template <typename C>
    Place(const C &given, sdk::Caller at = {})
        : coord(&given), indexIn([](const layoutType &layout, const void *held) -> int64_t {
            return layout(*static_cast<const C *>(held));
          }),
          at(at) {}
  };
  reference operator[](Place place) const { return Data().at(place.indexIn(layout_, place.coord), place.at); }

  template <typename C> constexpr auto operator()(const C &coord) const { return Slice(coord, layout_); }
  template <typename First, typename Second, typename... Rest>
  constexpr auto operator()(const First &first, const Second &second, const Rest &...rest) const {
    return (*this)(Te::MakeCoord(first, second, rest...));
  }
  template <typename C, typename Extents> constexpr auto Slice(const C &coord, const Extents &extents) const {
    return sdk::layouts::tensorOf(Data() + layout_(coord), MakeSliceLayout(coord, layout_, extents), bypassesL2);
  }

  bool bypassesL2 = false;

private:
  EngineType engine_;
  layoutType layout_;
};

template <typename Tensor, typename C, typename Extents>
  requires IsAttrTensorV<Tensor>
constexpr auto Slice(Tensor &&tensor, const C &coord, const Extents &extents) {
  return tensor.Slice(coord, extents);
}

/// Takes a layout or a tensor.
template <typename Pattern, typename T>
  requires Std::is_tuple_v<Pattern>
constexpr auto Squeeze(const T &x, const Pattern & /*pattern*/, sdk::Caller at = {}) {
  using namespace sdk::layouts;
  sdk::useName("Te::Squeeze", at);
  if (!isCongruent<Pattern, std::remove_cvref_t<decltype(x.Shape())>>() && !std::is_constant_evaluated())
    reportNesting(at("Te::Squeeze"));
  return squeezed<Pattern>(x, at);
}
template <size_t... Axes, typename T> constexpr auto Squeeze(const T &x, sdk::Caller at = {}) {
  using Extents = std::remove_cvref_t<decltype(x.Shape())>;
  static_assert(sizeof...(Axes) > 0 && ((Axes < std::tuple_size_v<Extents>) && ...), "Squeeze needs axes of the shape");
  constexpr auto markOf = [](auto i) {
    return std::conditional_t<((decltype(i)::value == Axes) || ...), _1, Underscore>{};
  };
  const auto marks = sdk::layouts::withIndices<Extents>([&](auto... i) { return std::make_tuple(markOf(i)...); });
  sdk::useName("Te::Squeeze", at);
  return sdk::layouts::squeezed<std::remove_const_t<decltype(marks)>>(x, at);
}

} // namespace AscendC::Te
