#include "reg/registers.h"

using namespace aicore;
using namespace aicore::test;
using enum Reg::MemType;

namespace {

/// Three registers with values of their own, and two rows of UB.
struct Scene {
  explicit Scene(uint8_t *ub) : row(reinterpret_cast<float *>(ub)), other(row + 1024) {
    Reg::Duplicate(a, 1);
    Reg::Duplicate(b, 2);
    Reg::Duplicate(c, 3);
  }

  float *row, *other;
  Reg::RegTensor<float> a, b, c;
  Reg::MaskReg all = Reg::CreateMask<float>();
};

Report run(const std::function<void(Scene &)> &body) {
  return runRegisters(
      [&](uint8_t *ub) {
        Scene scene(ub);
        body(scene);
      },
      true);
}

using Part = std::function<void(Scene &)>;

/// The two parts race, unless the barrier of this direction is between them.
template <Reg::MemType from, Reg::MemType to>
void checkNeeds(std::string_view words, const Part &first, const Part &second) {
  const auto with = [&](const std::function<void()> &between) {
    return run([&](Scene &s) {
      first(s);
      between();
      second(s);
    });
  };
  const Report report = with([] {});
  checkRaises(report, Code::PipeRace, words);
  CHECK(report.diagnostics.at(0).severity == Severity::Warning);
  CHECK(report.diagnostics.at(0).locations.size() == 2);
  checkClean(with([] { Reg::LocalMemBar<from, to>(); }));
  checkClean(with([] { Reg::LocalMemBar<VEC_ALL, VEC_ALL>(); }));
  checkRaises(with([] {
                Reg::LocalMemBar<from == VEC_LOAD ? VEC_STORE : VEC_LOAD, from == VEC_LOAD ? VEC_LOAD : VEC_STORE>();
              }),
              Code::PipeRace, words);
}

} // namespace

TEST_CASE("each kind of dependence through UB needs its own LocalMemBar") {
  const Part storeA = [](Scene &s) { Reg::StoreAlign(s.row, s.a, s.all); };
  const Part storeC = [](Scene &s) { Reg::StoreAlign(s.row + 56, s.c, s.all); };
  const Part copyOut = [](Scene &s) {
    Reg::LoadAlign(s.b, s.row);
    Reg::StoreAlign(s.other, s.b, s.all);
  };
  checkNeeds<VEC_STORE, VEC_LOAD>("VEC_STORE, Reg::MemType::VEC_LOAD", storeA, copyOut);
  checkNeeds<VEC_LOAD, VEC_STORE>("can overwrite UB before Reg::LoadAlign has read it", copyOut, storeC);
  checkNeeds<VEC_STORE, VEC_STORE>("VEC_STORE, Reg::MemType::VEC_STORE", storeA, storeC);
  // The load's lanes are used only after the store that races with it.
  checkNeeds<VEC_LOAD, VEC_STORE>(
      "has read it", [](Scene &s) { Reg::LoadAlign(s.b, s.row); },
      [&](Scene &s) {
        storeC(s);
        Reg::Reduce(s.b, s.b, s.all);
      });
}

TEST_CASE("accesses that share a register or a value need no barrier") {
  checkClean(run([](Scene &s) {
    for (int turn = 0; turn < 3; ++turn) {
      Reg::LoadAlign(s.a, s.row);
      Reg::Adds(s.a, s.a, 1, s.all);
      Reg::StoreAlign(s.row, s.a, s.all);
    }
  }));
  checkClean(run([](Scene &s) {
    for (int at = 0; at < 1024; at += 64) {
      Reg::LoadAlign(s.a, s.row + at);
      Reg::Max(s.b, s.b, s.a, s.all);
    }
    for (int at = 0; at < 1024; at += 64) Reg::StoreAlign(s.row + at, s.b, s.all);
  }));
  checkClean(run([](Scene &s) {
    Reg::StoreAlign(s.row, s.a, s.all);
    Reg::LocalMemBar<VEC_STORE, VEC_LOAD>();
    Reg::LoadAlign(s.b, s.row);
    Reg::Exp(s.c, s.b, s.all);
    Reg::StoreAlign(s.row, s.c, s.all);
  }));
}

TEST_CASE("a function's accesses are over when it returns") {
  checkClean(runChecked(
      [] {
        launch([] {
          uint8_t *ub = contents(local<uint8_t>(0, 32)).data();
          __VEC_SCOPE__ {
            Scene s(ub);
            Reg::StoreAlign(s.row, s.a, s.all);
          }
          __VEC_SCOPE__ {
            Scene s(ub);
            Reg::StoreAlign(s.row, s.b, s.all);
          }
        });
      },
      "950"));
}

TEST_CASE("a race counts only in lanes of the load that are used") {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const int loadAt = random.between(0, 100), storeAt = random.between(0, 160), stored = random.between(1, 64),
              used = random.between(1, 64);
    const bool storesFirst = random.chance(), masksEarly = random.chance();
    INFO(loadAt, " ", used, " ", storeAt, " ", stored);
    const Report report = run([&](Scene &s) {
      uint32_t count = used;
      Reg::MaskReg tail = Reg::UpdateMask<float>(count);
      if (storesFirst) Reg::Store(s.row + storeAt, s.a, stored);
      Reg::Load(s.b, s.row + loadAt);
      if (!storesFirst) Reg::Store(s.row + storeAt, s.a, stored);
      Reg::Abs(s.c, s.b, masksEarly ? tail : s.all);
      Reg::StoreAlign(s.other, s.c, masksEarly ? s.all : tail);
    });
    CHECK(report.diagnostics.size() == (storeAt < loadAt + used && loadAt < storeAt + stored ? 1 : 0));
  }
}

TEST_CASE("the check agrees with a search of the dependence graph on random programs") {
  Random random(2);
  int racy = 0;
  for (int trial = 0; trial < 400; ++trial) {
    struct Access {
      bool isStore;
      int which, block;
      uint32_t after; ///< One bit for each earlier access.
    };
    std::vector<Access> accesses;
    std::array<uint32_t, 2> awaited{};
    bool races = false;
    const Report report = run([&](Scene &s) {
      while (accesses.size() < 5) {
        const bool isStore = random.chance();
        if (random.chance()) {
          const bool awaitsStores = !isStore || random.chance();
          abi::aicore_register_barrier(sdk::Caller()("bar"), awaitsStores ? VEC_STORE : VEC_LOAD,
                                       isStore ? VEC_STORE : VEC_LOAD);
          for (size_t i = 0; i < accesses.size(); ++i) {
            if (accesses[i].isStore == awaitsStores) awaited[isStore] |= 1U << i | accesses[i].after;
          }
          continue;
        }
        Access now{isStore, static_cast<int>(random.between(0, 2)), static_cast<int>(random.between(0, 2)),
                   awaited[isStore]};
        auto &tensor = *std::array{&s.a, &s.b, &s.c}[now.which];
        if (isStore) Reg::StoreAlign(s.row + 64 * now.block, tensor, s.all);
        else Reg::LoadAlign<float, Reg::LoadDist::DIST_BLK>(tensor, s.row + 64 * now.block);
        for (size_t i = 0; i < accesses.size(); ++i) {
          if (accesses[i].which == now.which) now.after |= 1U << i | accesses[i].after;
        }
        for (size_t i = 0; i < accesses.size(); ++i)
          races |= accesses[i].block == now.block && (isStore || accesses[i].isStore) && (now.after >> i & 1) == 0;
        accesses.push_back(now);
      }
    });
    CHECK(report.diagnostics.empty() != races);
    racy += races;
  }
  CHECK(racy > 50);
  CHECK(racy < 350);
}

TEST_CASE("a race stays in the blocks that GatherB does not update") {
  const auto gatherAndStore = [](uint32_t stored) {
    return run([&](Scene &s) {
      Reg::RegTensor<uint32_t> offsets;
      Reg::MaskReg twoBlocks = Reg::CreateMask<float, Reg::MaskPattern::VL2>(), some = Reg::UpdateMask<float>(stored);
      Reg::StoreAlign(s.row, s.a, s.all), Reg::LoadAlign(s.b, s.row);
      Reg::Duplicate(offsets, 0), Reg::GatherB(s.b, s.other, offsets, twoBlocks);
      Reg::StoreAlign(s.other + 64, s.b, some);
    });
  };
  checkClean(gatherAndStore(16));
  checkRaises(gatherAndStore(17), Code::PipeRace, "can read UB before");
}
