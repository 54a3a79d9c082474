// Complex elements. The manual gives no order of operations, so each part is computed in double and rounded once.
#pragma once

#include "base/numeric/types.h"

namespace aicore {

constexpr Type partTypeOf(Type complex) { return complex == Type::Complex32 ? Type::Half : Type::Float; }

/// `operation` is one of + - * and /.
void combineComplex(char operation, Type type, const uint8_t *left, const uint8_t *right, uint8_t *result);
void takeModulus(Type type, const uint8_t *source, uint8_t *result);

} // namespace aicore
