#include "c_api/pointers.h"
#include "numeric/plain_convert.h"
#include "reg/registers.h"

using namespace aicore;
using namespace aicore::test;

namespace {

uint64_t elementAt(const uint8_t *bytes, const PlainType &type, int index) {
  uint64_t bits = 0;
  std::memcpy(&bits, bytes + index * type.bits / 8, (type.bits + 7) / 8);
  return bits >> index * type.bits % 8 & type.all();
}

struct Conversion {
  const char *name;
  Type toType, fromType;
  Rounding rounding;
  PlainType to = plainType(toType), from = plainType(fromType);

  /// With numbers that fit the result's type, and that need rounding where any can.
  void fill(uint8_t *bytes, int count) const {
    Random random(3);
    std::fill_n(bytes, count * from.bits / 8, 0);
    for (int i = 0; i < count; ++i) {
      const double unit = to.isReal() ? 1.0 / 401 : from.isReal() ? 0.25 : 1;
      const auto value = static_cast<double>(random.between(to.isSigned && from.isSigned ? -27 : 0, 27)) *
                         (to.isReal() ? 25 : 1) * unit;
      const uint64_t bits = to.isReal() && !from.isReal() ? random.bits() & from.all()
                                                          : from.encode(toType == fromType ? 4 * value : value);
      for (int byte = 0; byte < (from.bits + 7) / 8; ++byte)
        bytes[i * from.bits / 8 + byte] |= bits << i * from.bits % 8 >> 8 * byte;
    }
  }

  /// `spread` gives the place of a narrower element.
  void compare(const uint8_t *dst, const uint8_t *src, int count, const std::function<int(int)> &spread) const {
    for (int i = 0; i < count; ++i) {
      const Exact value = from.decode(elementAt(src, from, from.bits < to.bits ? spread(i) : i)),
                  got = to.decode(elementAt(dst, to, to.bits < from.bits ? spread(i) : i)),
                  wanted =
                      to.decode(to.encode(toType == fromType ? PlainType::rounded(value, rounding) : value, rounding));
      if (got == wanted) continue;
      FAIL_CHECK(std::string(name), " makes ", double(got), " of ", double(value), ", not ", double(wanted));
      break;
    }
  }
};

template <typename To, typename From>
void checkOnRegisters(const char *name,
                      void (*convert)(Reg::RegTensor<To> &, const Reg::RegTensor<From> &, const vector_bool &,
                                      sdk::Caller),
                      Rounding rounding) {
  const Conversion conversion{name, sdk::typeOf<To>(), sdk::typeOf<From>(), rounding};
  const auto [narrow, wide] = std::minmax(conversion.to.bits, conversion.from.bits);
  Reg::RegTensor<From> src = holding<From>({});
  Reg::RegTensor<To> dst;
  conversion.fill(src.reg[0].bytes, 2048 / conversion.from.bits);
  convert(dst, src, asc_create_mask_b8(PAT_ALL), {});
  conversion.compare(dst.reg[0].bytes, src.reg[0].bytes, 2048 / wide,
                     [ratio = wide / narrow, isPaired = narrow == 4](int i) {
                       return isPaired ? i / 2 * 2 * ratio + i % 2 : i * ratio;
                     });
}

void checkInUb(const Conversion &conversion, const std::function<void()> &convert) {
  conversion.fill(inUb<uint8_t>(0), 128);
  convert();
  conversion.compare(inUb<uint8_t>(2048), inUb<uint8_t>(0), 128, kIndex);
}

} // namespace

#define ON_REGISTERS(name, rounding) checkOnRegisters(#name, name, Rounding::rounding)
#define IN_UB(name, rounding, To, From)                                                                                \
  checkInUb({#name, sdk::typeOf<To>(), sdk::typeOf<From>(), Rounding::rounding},                                       \
            [] { name(inUb<To>(2048), inUb<From>(0), 128); })
#define ROUNDINGS(FORM, name, ...)                                                                                     \
  FORM(name##_rn, NearestEven __VA_OPT__(, ) __VA_ARGS__), FORM(name##_rna, NearestAway __VA_OPT__(, ) __VA_ARGS__),   \
      FORM(name##_rd, Floor __VA_OPT__(, ) __VA_ARGS__), FORM(name##_ru, Ceil __VA_OPT__(, ) __VA_ARGS__),             \
      FORM(name##_rz, TowardZero __VA_OPT__(, ) __VA_ARGS__)

TEST_CASE("each conversion of registers gives the plain result") {
  checkClean(runRegisters([](uint8_t *) {
    ON_REGISTERS(asc_int82half, NearestEven);
    ON_REGISTERS(asc_int82int16, NearestEven);
    ON_REGISTERS(asc_int82int32, NearestEven);
    ON_REGISTERS(asc_uint82half, NearestEven);
    ON_REGISTERS(asc_uint82uint16, NearestEven);
    ON_REGISTERS(asc_uint82uint32, NearestEven);
    ON_REGISTERS(asc_int162float, NearestEven);
    ON_REGISTERS(asc_int162int32, NearestEven);
    ON_REGISTERS(asc_int162uint32, NearestEven);
    ON_REGISTERS(asc_uint162uint32, NearestEven);
    ON_REGISTERS(asc_int322int64, NearestEven);
    ON_REGISTERS(asc_half2float, NearestEven);
    ON_REGISTERS(asc_bfloat162float, NearestEven);
    ON_REGISTERS(asc_e4m32float, NearestEven);
    ON_REGISTERS(asc_e5m22float, NearestEven);
    ON_REGISTERS(asc_e1m2x22bfloat16, NearestEven);
    ON_REGISTERS(asc_e2m1x22bfloat16, NearestEven);
    ON_REGISTERS(asc_int4x22half, NearestEven);
    ON_REGISTERS(asc_int4x22bfloat16, NearestEven);
    ON_REGISTERS(asc_int4x22int16, NearestEven);
    ON_REGISTERS(asc_int162uint8, NearestEven);
    ON_REGISTERS(asc_uint162uint8, NearestEven);
    ON_REGISTERS(asc_int322int16, NearestEven);
    ON_REGISTERS(asc_int322uint16, NearestEven);
    ON_REGISTERS(asc_int322uint8, NearestEven);
    ON_REGISTERS(asc_uint322int16, NearestEven);
    ON_REGISTERS(asc_uint322uint16, NearestEven);
    ON_REGISTERS(asc_uint322uint8, NearestEven);
    ON_REGISTERS(asc_int642int32, NearestEven);
    ON_REGISTERS(asc_float2half_ro, Odd);
    ON_REGISTERS(asc_float2e4m3_rn, NearestEven);
    ON_REGISTERS(asc_float2e5m2_rn, NearestEven);
    ROUNDINGS(ON_REGISTERS, asc_int162half);
    ROUNDINGS(ON_REGISTERS, asc_int322float);
    ROUNDINGS(ON_REGISTERS, asc_int642float);
    ROUNDINGS(ON_REGISTERS, asc_half2bfloat16);
    ROUNDINGS(ON_REGISTERS, asc_half2int32);
    ROUNDINGS(ON_REGISTERS, asc_bfloat162e1m2x2);
    ROUNDINGS(ON_REGISTERS, asc_bfloat162e2m1x2);
    ROUNDINGS(ON_REGISTERS, asc_half2int4x2);
    ROUNDINGS(ON_REGISTERS, asc_half2int8);
    ROUNDINGS(ON_REGISTERS, asc_half2uint8);
    ROUNDINGS(ON_REGISTERS, asc_half2int16);
    ROUNDINGS(ON_REGISTERS, asc_bfloat162half);
    ROUNDINGS(ON_REGISTERS, asc_bfloat162int32);
    ROUNDINGS(ON_REGISTERS, asc_float2half);
    ROUNDINGS(ON_REGISTERS, asc_float2bfloat16);
    ROUNDINGS(ON_REGISTERS, asc_float2int16);
    ROUNDINGS(ON_REGISTERS, asc_float2int32);
    ROUNDINGS(ON_REGISTERS, asc_float2int64);
  }));
}

TEST_CASE("registers convert to and from hifloat8_t, which has eighths between 1 and 2") {
  checkClean(runRegisters([](uint8_t *) {
    const vector_bool all = asc_create_mask_b8(PAT_ALL);
    vector_hifloat8_t narrow;
    vector_float wide;
    vector_half halves;
    asc_duplicate_scalar(wide, 1.0625F), asc_float2hif8_rna(narrow, wide, all), asc_hif82float(wide, narrow, all);
    CHECK(valuesOf(wide)[5] == 1.125F);
    asc_duplicate_scalar(halves, -1.8F), asc_half2hif8_rna(narrow, halves, all), asc_hif82half(halves, narrow, all);
    CHECK(float(valuesOf(halves)[5]) == -1.75F);
  }));
}

TEST_CASE("each conversion in UB gives the plain result") {
  checkClean(runKernel([] {
    IN_UB(asc_bfloat162float, NearestEven, float, bfloat16_t);
    IN_UB(asc_half2float, NearestEven, float, half);
    IN_UB(asc_int42half, NearestEven, half, AscendC::int4b_t);
    IN_UB(asc_int82half, NearestEven, half, int8_t);
    IN_UB(asc_uint82half, NearestEven, half, uint8_t);
    IN_UB(asc_int162float, NearestEven, float, int16_t);
    IN_UB(asc_int322int16, NearestEven, int16_t, int32_t);
    IN_UB(asc_int322int64, NearestEven, int64_t, int32_t);
    IN_UB(asc_int642int32, NearestEven, int32_t, int64_t);
    ROUNDINGS(IN_UB, asc_bfloat162int32, int32_t, bfloat16_t);
    ROUNDINGS(IN_UB, asc_float2bfloat16, bfloat16_t, float);
    ROUNDINGS(IN_UB, asc_float2float, float, float);
    ROUNDINGS(IN_UB, asc_float2int16, int16_t, float);
    ROUNDINGS(IN_UB, asc_float2int32, int32_t, float);
    ROUNDINGS(IN_UB, asc_float2int64, int64_t, float);
    ROUNDINGS(IN_UB, asc_half2int16, int16_t, half);
    ROUNDINGS(IN_UB, asc_half2int32, int32_t, half);
    ROUNDINGS(IN_UB, asc_int642float, float, int64_t);
    IN_UB(asc_float2half, NearestEven, half, float);
    ROUNDINGS(IN_UB, asc_float2half, half, float);
    IN_UB(asc_half2int4, NearestEven, AscendC::int4b_t, half);
    ROUNDINGS(IN_UB, asc_half2int4, AscendC::int4b_t, half);
    IN_UB(asc_half2int8, NearestEven, int8_t, half);
    ROUNDINGS(IN_UB, asc_half2int8, int8_t, half);
    IN_UB(asc_half2uint8, NearestEven, uint8_t, half);
    ROUNDINGS(IN_UB, asc_half2uint8, uint8_t, half);
    IN_UB(asc_int162half, NearestEven, half, int16_t);
    ROUNDINGS(IN_UB, asc_int162half, half, int16_t);
    IN_UB(asc_int322float, NearestEven, float, int32_t);
    ROUNDINGS(IN_UB, asc_int322float, float, int32_t);
  }));
}
