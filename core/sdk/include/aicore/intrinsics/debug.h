// Dumps, stamps and traps for code on pointers.
#pragma once

#include "aicore/ascendc/debug.h"
#include "aicore/intrinsics/move_request.h"
#include "aicore/reg/abi.h"

namespace aicore::pointers {

inline void dump(Site site, Pointer input, Memory memory, uint32_t desc, int64_t count) {
  abi::Tensor tensor = tensorAt(site, input, memory);
  tensor.bytes = sdk::toBytes(count, tensor.elementBytes);
  sdk::printDump(site, tensor, {abi::DumpStyle::List, desc, count, nullptr, abi::DumpFamily::CApi});
}

template <typename T> void dumpRegister(Site site, abi::VectorRegister held, uint32_t desc, int64_t count) {
  const abi::Tensor bytes{.origin = held.bytes, .bytes = abi::kRegisterBytes};
  sdk::printDump(site, sdk::viewAs<T>(bytes), {abi::DumpStyle::Register, desc, count});
}

/// Checks that the marks pair up. They only label a profile on the device.
void trace(bool starts, pipe_t pipe, sdk::Wide id, sdk::Caller at = {});
inline void trace(bool starts, sdk::Wide id, sdk::Caller at = {}) { trace(starts, PIPE_ALL, id, at); }

} // namespace aicore::pointers

namespace aicore::trace_ids {

// clang-format off
enum TraceId : uint8_t {
  USER_DEFINE_0, USER_DEFINE_1, USER_DEFINE_2, USER_DEFINE_3, USER_DEFINE_4,
  USER_DEFINE_5, USER_DEFINE_6, USER_DEFINE_7, USER_DEFINE_8, USER_DEFINE_9
};
// clang-format on

} // namespace aicore::trace_ids

namespace AscendC {

using aicore::trace_ids::TraceId;

} // namespace AscendC

#define AICORE_DUMP(name, memory)                                                                                      \
  template <typename Element = void, typename T>                                                                       \
    requires std::is_void_v<Element> || std::is_same_v<aicore::sdk::ValueOf<Element>, aicore::sdk::ValueOf<T>>         \
  void name(T *input, uint32_t desc, int64_t count, aicore::sdk::Caller at = {}) {                                     \
    using namespace aicore::pointers;                                                                                  \
    dump(at(#name), input, memory, desc, count);                                                                       \
  }
AICORE_DUMP(asc_dump_gm, Memory::GM)
AICORE_DUMP(asc_dump_ubuf, Memory::UB)
AICORE_DUMP(asc_dump_l1buf, Memory::L1)
AICORE_DUMP(asc_dump_cbuf, Memory::L0C)
AICORE_DUMP(asc_dump, kPositionOf<T> != aicore::abi::Position::MAX ? static_cast<Memory>(kPositionOf<T>)
                                                                   : memoryAt(at("asc_dump"), (const void *)input))
#undef AICORE_DUMP

#define AICORE_DUMP_REGISTER(name)                                                                                     \
  template <typename T = void, typename Register, typename Element = typename Register::ActualT>                       \
  void name(const Register &input, uint32_t desc, int64_t count, aicore::sdk::Caller at = {}) {                        \
    static_assert(Register::REG_NUM == 1, "a dump takes one register");                                                \
    aicore::pointers::dumpRegister<std::conditional_t<std::is_void_v<T>, Element, T>>(at(#name), input.reg[0], desc,   \
                                                                                      count);                          \
  }
AICORE_DUMP_REGISTER(asc_dump_reg)
AICORE_DUMP_REGISTER(asc_dump)
#undef AICORE_DUMP_REGISTER

[[noreturn]] inline void __trap(aicore::sdk::Caller at = {}) {
  aicore::sdk::useName("__trap", at);
  aicore::abi::aicore_abort(at("__trap"), "the kernel called Trap");
}

// These only mark a profile on the device.
template <pipe_t pipe = PIPE_S, uint16_t fixedIndex = 0>
void asc_mark_stamp(int64_t index = fixedIndex, aicore::sdk::Caller at = {}) {
  aicore::abi::aicore_require_range(at("asc_mark_stamp"), "idx", index, 0, 4095, "");
}
inline void asc_prof_start(aicore::sdk::Caller at = {}) { aicore::sdk::markProfile(at("asc_prof_start"), true); }
inline void asc_prof_stop(aicore::sdk::Caller at = {}) { aicore::sdk::markProfile(at("asc_prof_stop"), false); }

#define asc_time_stamp(descId)                                                                                         \
  ::AscendC::aicorePrintTimeStamp("asc_time_stamp", descId, AICORE_IS_DEFINED(ASCENDC_TIME_STAMP_ON))
#define AICORE_TRACE(starts, ...)                                                                                      \
  do {                                                                                                                 \
    using namespace ::aicore::trace_ids;                                                                               \
    ::aicore::pointers::trace(starts, __VA_ARGS__);                                                                    \
  } while (false)
#define TRACE_START(...) AICORE_TRACE(true, __VA_ARGS__)
#define TRACE_STOP(...) AICORE_TRACE(false, __VA_ARGS__)
