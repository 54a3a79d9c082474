// The Tensor API's tensors: a pointer into one of the memories, and a layout.
#pragma once

#include "aicore/tensor_api/layouts.h"

namespace AscendC::Te {

using AscendC::CacheMode, AscendC::GlobalTensor, AscendC::LocalTensor;

namespace Location {
#define AICORE_LOCATION(Name, position) using Name = std::integral_constant<TPosition, TPosition::position>;
AICORE_LOCATION(GM, GM)
AICORE_LOCATION(UB, VECCALC)
AICORE_LOCATION(L1, A1)
AICORE_LOCATION(L0A, A2)
AICORE_LOCATION(L0B, B2)
AICORE_LOCATION(L0C, CO1)
AICORE_LOCATION(BIAS, C2)
AICORE_LOCATION(FIXBUF, C2PIPE2GM)
AICORE_LOCATION(L0ScaleA, BesideA2)
AICORE_LOCATION(L0ScaleB, BesideB2)
#undef AICORE_LOCATION
} // namespace Location

/// Four-bit types are counted in half bytes.
template <typename Hardware, typename T> struct HardwareMemPtr {
  using Element = T;
  static constexpr TPosition kPosition = Hardware::value;
  uintptr_t address = 0;

  constexpr HardwareMemPtr operator+(int64_t elements) const {
    return {address + (sdk::layouts::c0Of<T>() == 64 ? elements / 2 : sdk::toBytes(elements, sizeof(T)))};
  }
  T *Get() const { return reinterpret_cast<T *>(address); }

  T &at(int64_t index, sdk::Caller caller) const {
    static_assert(kPosition == TPosition::GM || kPosition == TPosition::VECCALC || kPosition == TPosition::MAX,
                  "only the elements of a tensor in GM or UB can be reached one by one");
    const auto site = caller("operator[]");
    const auto memory = kPosition != TPosition::MAX ? static_cast<aicore::pointers::Memory>(kPosition)
                                                    : aicore::pointers::memoryAt(site, Get());
    LocalTensor<T> tensor;
    tensor.view = aicore::pointers::tensorAt(site, (*this + index).Get(), memory);
    return tensor(0, caller);
  }
  T &operator[](sdk::Located<int64_t> index) const { return at(index.value, index.at); }
};

template <typename Hardware, typename T, typename Address>
constexpr HardwareMemPtr<Hardware, T> MakeMemPtr(Address address) {
  return {(uintptr_t)address};
}
template <typename Hardware, typename T> constexpr HardwareMemPtr<Hardware, sdk::ValueOf<T>> MakeMemPtr(T *pointer) {
  return {(uintptr_t)pointer};
}
template <typename Hardware, typename Other, typename T>
constexpr HardwareMemPtr<Hardware, T> MakeMemPtr(HardwareMemPtr<Other, T> pointer) {
  return {pointer.address};
}
template <int = 0, typename T> constexpr auto MakeMemPtr(T *pointer) {
  return MakeMemPtr<std::integral_constant<TPosition, aicore::pointers::kPositionOf<T>>>(pointer);
}
template <int = 0, typename Hardware, typename T> constexpr auto MakeMemPtr(HardwareMemPtr<Hardware, T> pointer) {
  return pointer;
}

template <typename Iterator> class ViewEngine {
public:
  using iterator = Iterator;
  using elementType = std::remove_reference_t<decltype(std::declval<Iterator>()[0])>;
  using valueType = std::remove_cv_t<elementType>;
  using reference = elementType &;

  constexpr ViewEngine(Iterator storage = {}) : storage_(storage) {}
  constexpr const Iterator &Begin() const { return storage_; }
  constexpr Iterator &Begin() { return storage_; }

private:
  Iterator storage_;
};

template <typename EngineType, typename LayoutType> struct TensorAttribute {};
template <typename T> class BaseTensor;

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

/// The part of `shape` that starts at `coord` and is at most `wanted` long. Of an inner and an outer extent, the outer
/// gives way.
template <typename T, typename C, typename W> constexpr auto sliced(const T &shape, const C &coord, const W &wanted) {
  if constexpr (is_tuple_v<C>) {
    return withIndices<T>([&](auto... i) {
      return std::make_tuple(sliced(std::get<i>(shape), std::get<i>(coord), std::get<i>(wanted))...);
    });
  } else {
    const int64_t length = std::min(product(wanted), product(shape) - static_cast<int64_t>(coord));
    if constexpr (is_tuple_v<T>)
      return std::make_tuple(std::get<0>(shape), (length - 1) / product(std::get<0>(shape)) + 1);
    else return length;
  }
}

} // namespace aicore::sdk::layouts

namespace AscendC::Te {

template <typename Iterator, typename T, typename U, typename Info>
constexpr auto MakeTensor(const Iterator &pointer, const Layout<T, U, Info> &layout) {
  using Attribute = TensorAttribute<ViewEngine<Iterator>, Layout<T, U, Info>>;
  if constexpr (Iterator::kPosition == TPosition::GM || Iterator::kPosition == TPosition::MAX)
    return GlobalTensor<Attribute>(pointer, layout);
  else return LocalTensor<Attribute>(pointer, layout);
}
template <typename Iterator, typename T, typename U, typename Info>
constexpr auto MakeTensor(const ViewEngine<Iterator> &engine, const Layout<T, U, Info> &layout) {
  return MakeTensor(engine.Begin(), layout);
}
template <typename Iterator, typename T, typename U>
constexpr auto MakeTensor(const Iterator &pointer, const T &shape, const U &stride) {
  return MakeTensor(pointer, MakeLayout(shape, stride));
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
        : coord(&given),
          indexIn([](const layoutType &layout, const void *held) { return layout(*static_cast<const C *>(held)); }),
          at(at) {}
  };
  reference operator[](Place place) const { return Data().at(place.indexIn(layout_, place.coord), place.at); }

  template <typename C> constexpr auto operator()(const C &coord) const { return Slice(coord, Shape()); }
  template <typename First, typename Second, typename... Rest>
  constexpr auto operator()(const First &first, const Second &second, const Rest &...rest) const {
    if constexpr (sizeof...(Rest) == 0 && Std::is_tuple_v<First>) return Slice(first, second);
    else return (*this)(MakeCoord(first, second, rest...));
  }
  template <typename C, typename Extents> constexpr auto Slice(const C &coord, const Extents &extents) const {
    if constexpr (is_layout<Extents>::value) {
      return Slice(coord, extents.GetShape());
    } else {
      auto part = MakeTensor(Data() + layout_(coord),
                             sdk::layouts::withInfo<Info>(sdk::layouts::sliced(Shape(), coord, extents), Stride()));
      part.bypassesL2 = bypassesL2;
      return part;
    }
  }

  bool bypassesL2 = false;

private:
  EngineType engine_;
  layoutType layout_;
};

template <typename Attribute, typename C, typename Extents>
constexpr auto Slice(const BaseTensor<Attribute> &tensor, const C &coord, const Extents &extents) {
  return tensor.Slice(coord, extents);
}
template <size_t... Axes, typename Attribute, typename... Pattern>
constexpr auto Squeeze(const BaseTensor<Attribute> &tensor, const Pattern &...pattern) {
  return MakeTensor(tensor.Data(), Squeeze<Axes...>(tensor.Layout(), pattern...));
}

} // namespace AscendC::Te
