#include "model/memory/storage.h"

#include <cstring>

#include <fmt/format.h>

#include "aicore/sizes.h"
#include "base/report/diagnostic.h"

namespace aicore {

Storage::Storage(int64_t bytes, uint8_t fill, int64_t slack) {
  constexpr int64_t kAlignment = 512;
  data_.reset(static_cast<uint8_t *>(std::aligned_alloc(kAlignment, alignUp(bytes + slack + 1, kAlignment))));
  if (!data_)
    throw Fatal({.code = Code::Limit,
                 .message = say("the model has no room for {} more bytes", bytes),
                 .help = "Use smaller tensors."});
  std::memset(data_.get(), fill, bytes);
}

} // namespace aicore
