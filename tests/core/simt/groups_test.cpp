#include "simt/threads.h"
#include "simt_api/cooperative_groups.h"

using namespace aicore;
using namespace aicore::test;
namespace cg = cooperative_groups;

TEST_CASE("a block, its tiles and the lanes that meet are groups with their own ranks") {
  checkClean(runThreads(dim3(2), dim3(16, 4), [](int32_t *) {
    const auto block = cg::this_thread_block();
    const int rank = static_cast<int>(threadIdx.y * 16 + threadIdx.x), place = rank % 8;
    block.sync();
    CHECK(std::array{block.thread_rank(), block.size(), block.num_threads(), block.dim_threads().y, block.group_dim().x,
                     block.group_index().x, block.thread_index().y} ==
          std::array<unsigned, 7>{unsigned(rank), 64, 64, 4, 16, blockIdx.x, threadIdx.y});

    const auto tile = cg::tiled_partition<8>(block);
    tile.sync();
    CHECK(numbers(std::array{tile.thread_rank(), tile.size(), tile.num_threads(), tile.meta_group_rank(),
                             tile.meta_group_size()}) == numbers(std::array{place, 8, 8, rank / 8, 8}));
    CHECK(std::array{tile.shfl(rank, 3), tile.shfl_up(rank, 2), tile.shfl_down(rank, 2), tile.shfl_xor(rank, 1)} ==
          std::array{rank - place + 3, place < 2 ? rank : rank - 2, place >= 6 ? rank : rank + 2, rank ^ 1});
    CHECK(std::array<int64_t, 3>{tile.ballot(place < 3), tile.any(rank == 9), tile.all(rank < 12)} ==
          std::array<int64_t, 3>{7, rank / 8 == 1, rank < 8});

    const auto odd = cg::binary_partition(cg::coalesced_threads(), rank % 2 == 1);
    CHECK(numbers(std::array{odd.thread_rank(), odd.num_threads(), odd.meta_group_rank(), odd.meta_group_size()}) ==
          numbers(std::array{rank % 32 / 2, 16, rank % 2, 2}));
    CHECK(odd.shfl_down(rank, 1) == (rank % 32 >= 30 ? rank : rank + 2));
    CHECK(odd.shfl_up(rank, 1) == (rank % 32 < 2 ? rank : rank - 2));
    CHECK(odd.ballot(rank % 32 < 6) == 7);
  }));
}

TEST_CASE("a lane's masks") {
  checkClean(runThreads(dim3(1), dim3(40), [](int32_t *) {
    const uint32_t lane = threadIdx.x % 32;
    CHECK(static_cast<uint32_t>(lanemask_ge()) == UINT32_MAX << lane);
    CHECK(static_cast<uint32_t>(lanemask_gt()) == UINT32_MAX << lane << 1);
    CHECK(static_cast<uint32_t>(lanemask_le()) == UINT32_MAX >> (31 - lane));
    CHECK(static_cast<uint32_t>(lanemask_lt()) == UINT32_MAX >> (31 - lane) >> 1);
  }));
}

TEST_CASE("a thread tells the address spaces apart, and its cache hints change no value") {
  std::vector<int32_t> memory{7, 0};
  checkClean(runThreads(
      dim3(1), dim3(1),
      [](int32_t *gm) {
        const int32_t own = 0;
        const void *ub = AICORE_UB_ADDRESS 64;
        for (const void *pointer : std::initializer_list<const void *>{gm, ub, &own})
          CHECK(std::array{__isGlobal(pointer), __isUbuf(pointer), __isLocal(pointer)} ==
                std::array<unsigned, 3>{pointer == gm, pointer == ub, pointer == &own});
        CHECK(__cvta_global_to_generic(__cvta_generic_to_global(gm)) == gm);
        CHECK(__cvta_ubuf_to_generic(__cvta_generic_to_ubuf(ub)) == ub);
        CHECK(__cvta_local_to_generic(__cvta_generic_to_local(&own)) == &own);
        asc_stwt(gm + 1, asc_ldca(gm) + 1);
        asc_dcci_single(gm), asc_dcci_entire(gm);
      },
      &memory));
  CHECK(memory[1] == 8);
}
