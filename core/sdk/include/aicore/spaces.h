// Address spaces. Where a program is built for the model's WebAssembly they are part of a pointer's type, as on the
// device. A native build leaves them empty.
#pragma once

#include <type_traits>

// frontend/ir knows the numbers.
#define AICORE_SPACES(X) X(101) X(102) X(103) X(104) X(105) X(106) X(107) X(108)

#if defined(AICORE_PROGRAM)
#define AICORE_SPACE(number) __attribute__((address_space(number)))
#else
#define AICORE_SPACE(number)
#endif

// Code that reads the user's memory takes the caller's line, so that its accesses are checked as the user's.
#if defined(__clang__)
#define AICORE_TRANSPARENT __attribute__((always_inline, nodebug))
#else
#define AICORE_TRANSPARENT __attribute__((always_inline))
#endif

namespace aicore::sdk {

template <typename T> struct WithoutSpace {
  using Type = T;
};

#if defined(AICORE_PROGRAM)
#define AICORE_WITHOUT_SPACE(number)                                                                                   \
  template <typename T> struct WithoutSpace<AICORE_SPACE(number) T> {                                                  \
    using Type = T;                                                                                                    \
  };
AICORE_SPACES(AICORE_WITHOUT_SPACE)
#undef AICORE_WITHOUT_SPACE
#endif

template <typename T> using Unplaced = typename WithoutSpace<T>::Type;
/// What a pointer to T loads.
template <typename T> using ValueOf = std::remove_cv_t<Unplaced<T>>;

/// The model tells memories apart by address.
template <typename T> AICORE_TRANSPARENT inline Unplaced<T> *unplaced(T *pointer) { return (Unplaced<T> *)pointer; }

/// A parameter that takes a pointer into any memory.
template <typename T> struct AnyPointer {
  T *pointer;

  AICORE_TRANSPARENT AnyPointer(T *pointer) : pointer(pointer) {}
  AnyPointer(decltype(nullptr) /*none*/) : pointer(nullptr) {}
  template <typename Placed>
    requires(!std::is_same_v<Placed, Unplaced<Placed>> && std::is_convertible_v<Unplaced<Placed> *, T *>)
  AICORE_TRANSPARENT AnyPointer(Placed *placed) : pointer(unplaced(placed)) {}
  AICORE_TRANSPARENT operator T *() const { return pointer; }
};

template <typename T, typename Value>
concept Placed = !std::is_same_v<T, Unplaced<T>> && std::is_same_v<ValueOf<T>, Value>;

} // namespace aicore::sdk

/// For a class that stands for one of the device's built-in types, which can be loaded and stored in any memory.
#if defined(AICORE_PROGRAM)
#define AICORE_IN_ANY_SPACE(Class)                                                                                     \
  template <::aicore::sdk::Placed<Class> Other>                                                                        \
  AICORE_TRANSPARENT Class(Other &other) : Class(const_cast<const Class &>(*::aicore::sdk::unplaced(&other))) {}       \
  template <::aicore::sdk::Placed<Class> Self> AICORE_TRANSPARENT Self &operator=(this Self &self, Class value) {      \
    const_cast<Class &>(*::aicore::sdk::unplaced(&self)) = value;                                                      \
    return self;                                                                                                       \
  }                                                                                                                    \
  template <::aicore::sdk::Placed<Class> Other> AICORE_TRANSPARENT Class &operator=(Other &other) & {                  \
    return *this = Class(other);                                                                                       \
  }
#else
#define AICORE_IN_ANY_SPACE(Class)
#endif

/// Gives such a class its compound assignments and its steps, from its operators. `one` is what a step adds.
#define AICORE_ASSIGNING_OPERATOR(Class, Operand, op)                                                                  \
  template <typename Self>                                                                                             \
    requires std::is_same_v<::aicore::sdk::ValueOf<Self>, Class>                                                       \
  AICORE_TRANSPARENT friend constexpr Self &operator op## = (Self & self, Operand other) {                             \
    return self = Class(Operand(Class(self)) op other);                                                                \
  }
#define AICORE_STEP_OPERATOR(Class, one, op, step)                                                                     \
  template <typename Self>                                                                                             \
    requires std::is_same_v<::aicore::sdk::ValueOf<Self>, Class>                                                       \
  AICORE_TRANSPARENT friend constexpr Self &operator step(Self &self) {                                                \
    return self op## = one;                                                                                            \
  }                                                                                                                    \
  template <typename Self>                                                                                             \
    requires std::is_same_v<::aicore::sdk::ValueOf<Self>, Class>                                                       \
  AICORE_TRANSPARENT friend constexpr Class operator step(Self &self, int) {                                           \
    const Class before = self;                                                                                         \
    return self op## = one, before;                                                                                    \
  }
#define AICORE_ASSIGNING_OPERATORS(Class, Operand, one)                                                                \
  AICORE_ASSIGNING_OPERATOR(Class, Operand, +)                                                                         \
  AICORE_ASSIGNING_OPERATOR(Class, Operand, -)                                                                         \
  AICORE_ASSIGNING_OPERATOR(Class, Operand, *)                                                                         \
  AICORE_ASSIGNING_OPERATOR(Class, Operand, /)                                                                         \
  AICORE_STEP_OPERATOR(Class, one, +, ++)                                                                              \
  AICORE_STEP_OPERATOR(Class, one, -, --)
