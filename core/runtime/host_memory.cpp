#include "runtime/host_memory.h"

#include <cstring>

#include <fmt/format.h>

namespace aicore {

void HostCall::fail(Code code, std::string message, std::string help) const {
  throw Fatal({code, Severity::Error, std::move(message), std::move(help), {site_.location}});
}

void *HostCall::allocate(uint64_t bytes, bool zeroed) const {
  std::string name = fmt::format("the memory allocated at {}:{}", site_.location.file, site_.location.line);
  const Allocation *allocation = machine_.gm.allocate(bytes, zeroed ? 0 : kPoison, std::move(name));
  if (allocation == nullptr) {
    fail(Code::Limit, fmt::format("{} asks for {} bytes with {} in use, but the model has {} MiB of GM", site_.api,
                                  bytes, machine_.gm.bytesInUse(), GlobalMemory::kCapacity >> 20));
  }
  if (zeroed) announce(allocation->data, bytes, true);
  return allocation->data;
}

// Destructors free memory, so this reports without ending the run.
void HostCall::free(const void *address) const {
  if (machine_.gm.free(address)) return;
  machine_.diagnostics.add({Code::OutOfBounds,
                            Severity::Error,
                            fmt::format("{} is given a pointer that is not a live device allocation", site_.api),
                            "It has been freed already, has been offset, or is host memory.",
                            {site_.location}});
}

void HostCall::checkRoom(uint64_t dstBytes, uint64_t bytes) const {
  if (bytes > dstBytes)
    fail(Code::ParameterRange,
         fmt::format("{} writes {} bytes, but is told that the destination has {}", site_.api, bytes, dstBytes));
}

void HostCall::checkRange(std::string_view role, const void *address, uint64_t bytes, bool onDevice) const {
  const Allocation *allocation = machine_.gm.find(address);
  if (address == nullptr) fail(Code::OutOfBounds, fmt::format("the {} of {} is null", role, site_.api));
  if (allocation == nullptr) {
    if (onDevice)
      fail(Code::OutOfBounds, fmt::format("the {} of {} is not device memory", role, site_.api),
           "Check the order of the pointers against the direction of the copy.");
    return;
  }
  const int64_t offset = allocation->offsetOf(address);
  if (bytes > static_cast<uint64_t>(allocation->bytes) || !allocation->holds(offset, static_cast<int64_t>(bytes))) {
    fail(Code::OutOfBounds, fmt::format("the {} of {} is {} bytes at offset {} of {}, which has {}", role, site_.api,
                                        bytes, offset, allocation->name, allocation->bytes));
  }
}

void HostCall::announce(const void *address, uint64_t bytes, bool isWrite) const {
  if (const Allocation *allocation = machine_.gm.find(address)) {
    const Footprint touched{
        .allocation = allocation->id, .base = allocation->offsetOf(address), .runBytes = static_cast<int64_t>(bytes)};
    machine_.stream.notify(&Observer::onHostAccess, touched, isWrite, siteId_);
  }
}

void HostCall::copy(void *dst, uint64_t dstBytes, const void *src, uint64_t bytes, bool dstOnDevice,
                    bool srcOnDevice) const {
  if (bytes == 0) return;
  checkRoom(dstBytes, bytes);
  checkRange("destination", dst, bytes, dstOnDevice);
  checkRange("source", src, bytes, srcOnDevice);
  announce(src, bytes, false);
  announce(dst, bytes, true);
  std::memmove(dst, src, bytes);
}

void HostCall::fill(void *dst, uint64_t dstBytes, int32_t value, uint64_t bytes) const {
  checkRoom(dstBytes, bytes);
  checkRange("destination", dst, bytes, false);
  announce(dst, bytes, true);
  std::memset(dst, value, bytes);
}

} // namespace aicore
