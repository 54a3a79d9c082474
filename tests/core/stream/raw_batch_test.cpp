#include <random>
#include <set>

#include <doctest/doctest.h>

#include "model/stream/raw_batch.h"

using namespace aicore;

namespace {

using Byte = std::tuple<uint32_t, SiteId, bool, int64_t>;

void addBytes(std::set<Byte> &bytes, const RawAccess &access) {
  for (int64_t i = 0; i < access.bytes; ++i)
    bytes.emplace(access.allocation, access.site, access.isWrite, access.offset + i);
}

/// Threads that mostly do the same to neighbouring elements.
std::vector<RawAccess> randomAccesses(std::mt19937 &random) {
  std::vector<RawAccess> row(1 + random() % 4), all;
  for (RawAccess &access : row) {
    access = {static_cast<int64_t>(random() % 64),
              static_cast<uint32_t>(random() % 2),
              1U << random() % 5,
              static_cast<SiteId>(random() % 3),
              0,
              Space::GM,
              random() % 2 == 0,
              3 * RawAccess::kThreadsPerBlock};
  }
  for (int thread = 0; thread < 40; ++thread) {
    for (RawAccess &access : row) {
      if (random() % 30 == 0) access.offset = static_cast<int64_t>(random() % 64);
      if (random() % 30 != 0) all.push_back(access);
      access.offset += access.bytes;
      ++access.thread;
    }
  }
  return all;
}

} // namespace

TEST_CASE("a batch's entries, stripes, runs and counts all tell of the same accesses") {
  std::mt19937 random(11);
  const std::array<uint8_t, 16> memory{};
  size_t wideStripes = 0;
  for (int round = 0; round < 100; ++round) {
    const std::vector<RawAccess> accesses = randomAccesses(random);
    const auto batch = std::make_unique<RawBatch>();
    for (const RawAccess &access : accesses) batch->add(access, memory.data());
    batch->close();

    std::vector<RawAccess> striped;
    for (const RawBatch::Stripe &stripe : batch->stripes()) {
      wideStripes += stripe.lanes > 1 ? 1 : 0;
      for (uint32_t lane = 0; lane < stripe.lanes; ++lane) {
        for (const abi::LoggedAccess &entry : stripe.first) {
          RawAccess &access = striped.emplace_back(batch->expand(entry));
          access.offset += int64_t{lane} * access.bytes;
          access.thread += lane;
          access.keepsValue = false;
        }
      }
    }
    CHECK(striped == accesses);

    std::set<Byte> wanted, covered;
    for (const RawAccess &access : accesses) addBytes(wanted, access);
    batch->forEachRun([&](const RawAccess &run) { addBytes(covered, run); });
    for (const abi::LoggedAccess &entry : batch->entries()) {
      const RawBatch::Source &source = batch->sources()[entry.source];
      REQUIRE((source.hull.begin <= entry.offset && entry.offset + source.bytes <= source.hull.end));
    }
    CHECK(covered == wanted);

    size_t counted = 0;
    for (const RawBatch::Source &source : batch->sources()) counted += source.entries;
    CHECK(counted == accesses.size());
  }
  CHECK(wideStripes > 100);
}

TEST_CASE("a window takes only its own instruction's accesses that lie wholly inside, until the batch ends") {
  std::array<uint32_t, 10> memory{};
  const auto batch = std::make_unique<RawBatch>();
  abi::AccessLog &log = batch->log;
  log.polls.untilSample = 100;
  const abi::CodeSite site{5};
  batch->add({.offset = 104, .allocation = 1, .bytes = 4, .site = 0, .core = 0, .space = Space::GM, .isWrite = true},
             &memory[2]);
  batch->openWindow(site, &memory[2], reinterpret_cast<uintptr_t>(&memory[1]), 32, 0);
  memory[2] = 7;

  const auto *last = reinterpret_cast<const uint8_t *>(&memory[8]);
  CHECK_FALSE(log.tryAppend(memory.data(), 4, true, site, 0, 0));
  CHECK_FALSE(log.tryAppend(last + 1, 4, true, site, 0, 0));
  CHECK_FALSE(log.tryAppend(last, 8, true, site, 0, 0));
  CHECK_FALSE(log.tryAppend(last, 4, false, site, 0, 0));
  CHECK_FALSE(log.tryAppend(last, 4, true, {site.bits + abi::CodeSite::kSerials}, 0, 0));
  CHECK_FALSE(log.tryAppend(last, 4, true, site, 0, 1));
  CHECK(log.tryAppend(last, 4, true, site, 0, 0));
  batch->close();
  CHECK_FALSE(log.tryAppend(last, 4, true, site, 0, 0));

  REQUIRE(batch->entries().size() == 2);
  CHECK(batch->entries()[1].offset == 128);
  CHECK_FALSE(batch->entries()[0].keepsValue);
  CHECK(batch->entries()[1].keepsValue);
}
