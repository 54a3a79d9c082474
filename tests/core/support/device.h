// Runs a lambda as a kernel, through the same headers and ABI as a user's program.
#pragma once

#include <doctest/doctest.h>

#include "acl/acl.h"
#include "kernel_operator.h"
#include "runtime/native/run.h"
#include "runtime/session.h"

namespace aicore::test {

class MemoryFiles : public Files {
public:
  explicit MemoryFiles(std::map<std::string, std::string> files = {}) : files_(std::move(files)) {}

  std::optional<std::string> read(const std::string &path) override {
    return files_.contains(path) ? std::optional(files_.at(path)) : std::nullopt;
  }

  std::vector<std::string> list(const std::string &folder) override {
    const std::string prefix = folder.empty() ? "" : folder + '/';
    std::vector<std::string> names;
    for (const auto &[path, text] : files_) {
      if (!path.starts_with(prefix)) continue;
      const size_t end = std::min(path.find('/', prefix.size()), path.size() - 1) + 1;
      std::string name = path.substr(prefix.size(), end - prefix.size());
      if (names.empty() || names.back() != name) names.push_back(std::move(name));
    }
    return names;
  }

private:
  std::map<std::string, std::string> files_;
};

inline Report runHostWith(const Options &options, const std::function<void()> &main) {
  MemoryFiles files;
  return runNative(Project(files, {}, options), [&] {
    main();
    return 0;
  });
}

/// With the checks off, so that a test of one unit needs no synchronisation.
inline Report runHost(const std::function<void()> &main, const std::string &chip = "910b") {
  return runHostWith({.chip = chip, .checks = false}, main);
}

inline Report runChecked(const std::function<void()> &main, const std::string &chip = "910b") {
  return runHostWith({.chip = chip}, main);
}

inline void launch(const std::function<void()> &kernel, int64_t blocks = 1,
                   abi::KernelType type = abi::KernelType::Vector) {
  const abi::Site site{"kernel", __FILE__, __LINE__};
  sdk::launch(site, blocks, 0, [&] {
    abi::aicore_kernel_enter(&site, type);
    kernel();
  });
}

inline Report runKernel(const std::function<void()> &kernel, const std::string &chip = "910b", int64_t blocks = 1,
                        abi::KernelType type = abi::KernelType::Vector) {
  return runHost([&] { launch(kernel, blocks, type); }, chip);
}

/// Called from the host. A native kernel may read and write it directly.
template <typename T> AscendC::GlobalTensor<T> global(const std::vector<T> &values) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(static_cast<T *>(AscendC::GmAlloc(values.size() * sizeof(T))), values.size());
  std::ranges::copy(values, tensor.GetPhyAddr());
  return tensor;
}

template <typename T>
AscendC::LocalTensor<T> local(int64_t address, int64_t count, Position position = Position::VECCALC) {
  return AscendC::LocalTensor<AscendC::PrimT<T>>(position, address, count).template ReinterpretCast<T>();
}

template <typename T> std::span<T> contents(const AscendC::LocalTensor<T> &tensor) {
  return {reinterpret_cast<T *>(abi::aicore_address(sdk::Caller()("contents"), &tensor.view)), tensor.GetSize()};
}

template <typename T> std::vector<T> sequence(size_t count, int first = 0) {
  std::vector<T> values(count);
  for (T &value : values) value = static_cast<T>(first++);
  return values;
}

template <typename Range> std::vector<double> numbers(const Range &values) { return {values.begin(), values.end()}; }

inline std::string messagesOf(const Report &report) {
  std::string text;
  for (const Diagnostic &each : report.diagnostics)
    text += std::string(nameOf(each.code)) + ": " + each.message.english() + " " + each.help.english() + "\n";
  return text;
}

inline void checkClean(const Report &report) {
  CHECK(messagesOf(report) == "");
  CHECK(report.status() == Status::Ok);
}

/// The report has this diagnostic and no other.
inline void checkRaises(const Report &report, Code code, std::string_view words) {
  const std::string messages = messagesOf(report);
  INFO("wanted: ", words, "\ngot: ", messages);
  REQUIRE(report.diagnostics.size() == 1);
  CHECK(nameOf(report.diagnostics[0].code) == nameOf(code));
  CHECK(messages.find(words) != std::string::npos);
}

} // namespace aicore::test
