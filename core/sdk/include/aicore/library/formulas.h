// The functions that work element by element. Each is a symbol of its own, so a program links only those it calls.
#pragma once

#include "aicore/library/calls.h"

namespace aicore::sdk::library {

extern const Formula kAcos, kAcosh, kAsin, kAsinh, kAtan, kAtanh, kAxpy, kBitwiseAnd, kBitwiseNot, kBitwiseOr,
    kBitwiseXor, kCeil, kClamp, kClampMax, kClampMin, kCos, kCosh, kDigamma, kErf, kErfc, kExp, kFasterGelu,
    kFasterGeluV2, kFloor, kFma, kFmod, kFrac, kGeGLU, kGelu, kHypot, kIsFinite, kIsInf, kIsNan, kLgamma, kLog, kLog10,
    kLog2, kLogicalAnd, kLogicalNot, kLogicalOr, kLogicalXor, kPower, kReGlu, kRint, kRound, kSigmoid, kSign, kSilu,
    kSin, kSinh, kSwiGLU, kSwish, kTan, kTanh, kTrunc, kXor;
/// The algorithms that a config can choose.
extern const Formula kCompensatedTanh, kCosOfAny, kExactFmod, kPiecewiseErf, kPolynomialAtan, kPrecisePower, kSinOfAny;

} // namespace aicore::sdk::library
