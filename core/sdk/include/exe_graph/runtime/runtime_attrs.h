// An operator's attributes, by their position in its prototype.
#pragma once

#include <memory>
#include <vector>

#include "graph/types.h"

namespace gert {

class ContinuousVector {
public:
  std::vector<uint8_t> bytes;
  size_t count = 0;

  template <typename T> static std::unique_ptr<ContinuousVector> Create(size_t capacity) {
    return std::make_unique<ContinuousVector>(ContinuousVector{std::vector<uint8_t>(capacity * sizeof(T))});
  }

  size_t GetSize() const { return count; }
  const void *GetData() const { return bytes.data(); }
};

template <typename T> class TypedContinuousVector : public ContinuousVector {
public:
  const T *GetData() const { return static_cast<const T *>(ContinuousVector::GetData()); }
};

class ContinuousVectorVector {
public:
  std::vector<ContinuousVector> rows;

  size_t GetSize() const { return rows.size(); }
  const ContinuousVector *Get(size_t index) const { return index < rows.size() ? &rows[index] : nullptr; }
};

class RuntimeAttrs {
public:
  struct Entry {
    aicore::abi::OpAttribute described;
    /// A number is a list of one.
    ContinuousVector list{};
    ContinuousVectorVector lists{};
  };
  std::vector<Entry> entries;

  size_t GetAttrNum() const { return entries.size(); }
  /// Null for an attribute that does not exist or has no value. The type is not checked, as on the device.
  template <typename T> const T *GetAttrPointer(size_t index) const { return static_cast<const T *>(find(index)); }
  const int64_t *GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float *GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const bool *GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const char *GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  auto GetListInt(size_t index) const { return GetAttrPointer<TypedContinuousVector<int64_t>>(index); }
  auto GetListFloat(size_t index) const { return GetAttrPointer<TypedContinuousVector<float>>(index); }
  auto GetListListInt(size_t index) const { return GetAttrPointer<ContinuousVectorVector>(index); }

private:
  const void *find(size_t index) const;
};

} // namespace gert
