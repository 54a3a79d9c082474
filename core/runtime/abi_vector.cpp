// The C ABI of the vector unit.
#include "runtime/entry.h"
#include "units/move/copy.h"
#include "units/vector/arrange.h"
#include "units/vector/cast.h"
#include "units/vector/compare.h"
#include "units/vector/compound.h"
#include "units/vector/elementwise.h"
#include "units/vector/gather.h"
#include "units/vector/reduce.h"
#include "units/vector/sort.h"
#include "units/vector/transpose.h"

namespace aicore::abi {

#define AICORE_UNIT(result, entry, parameters, ...)                                                                    \
  result entry parameters {                                                                                            \
    return onDevice(site, [&](const Call &call) { return __VA_ARGS__; });                                              \
  }
#define AICORE_VECTOR(entry, unit, ...)                                                                                \
  AICORE_UNIT(void, entry, (const Site *site, const Elementwise *request __VA_OPT__(, ) __VA_ARGS__), unit)

AICORE_VECTOR(aicore_shift, shift(call, *request, toLeft, rounds), bool toLeft, bool rounds)
AICORE_UNIT(void, aicore_foreign_scalar, (const Site *site, Type type), warnOfForeignScalar(call, type))
AICORE_VECTOR(aicore_copy_lanes, copyLanes(call, *request))
AICORE_UNIT(void, aicore_drop_nddma_cache, (const Site *site), dropNdDmaCache(call))
AICORE_VECTOR(aicore_compound, compound(call, *request, operation), Compound operation)
AICORE_VECTOR(aicore_multiply_wide, multiplyWide(call, *request, *high), const Tensor *high)
AICORE_VECTOR(aicore_interpolate, interpolate(call, *request, *params), const Interpolation *params)

AICORE_VECTOR(aicore_cast, cast(call, *request, mode), RoundMode mode)
AICORE_VECTOR(aicore_truncate, aicore::truncate(call, *request, mode), RoundMode mode)
AICORE_VECTOR(aicore_dequantise, dequantise(call, *request, perLane, toHighHalf), bool perLane, bool toHighHalf)
AICORE_UNIT(uint32_t, aicore_cast_scalar, (const Site *site, float value, Type to, RoundMode mode),
            castScalar(call, value, to, mode))
AICORE_UNIT(void, aicore_set_dequant, (const Site *site, DequantForm form, const uint64_t *words, const Tensor *table),
            setDequantisation(call, form, words, table))

AICORE_VECTOR(aicore_compare, compare(call, *request, mode), CMPMODE mode)
AICORE_VECTOR(aicore_select, aicore::select(call, *request, bits, mode), const Tensor *bits, SelectMode mode)
AICORE_UNIT(void, aicore_compare_register, (const Site *site, const Tensor *tensor, bool loads),
            moveComparison(call, *tensor, loads))

AICORE_VECTOR(aicore_reduce_groups, reduceGroups(call, *request, group, static_cast<Reducer>(type), order),
              ReduceGroup group, ReduceType type, ReduceOrder order)
AICORE_VECTOR(aicore_reduce_all, reduceAll(call, *request, *work, static_cast<Reducer>(type), wantsIndex),
              const Tensor *work, ReduceType type, bool wantsIndex)
AICORE_UNIT(uint64_t, aicore_vector_result, (const Site *site, VectorResult result, Type type),
            vectorResult(call, result, type))

AICORE_VECTOR(aicore_gather, gather(call, *request, base), int64_t base)
AICORE_VECTOR(aicore_scatter, scatter(call, *request, base), int64_t base)
AICORE_VECTOR(aicore_gather_blocks, gatherBlocks(call, *request))
AICORE_UNIT(uint64_t, aicore_gather_mask, (const Site *site, const GatherMaskCall *request),
            gatherByMask(call, *request))

AICORE_VECTOR(aicore_pad_blocks, padBlocks(call, *request, mode, isRight), int64_t mode, bool isRight)
AICORE_VECTOR(aicore_broadcast_blocks, broadcastBlocks(call, *request))
AICORE_VECTOR(aicore_create_index, createIndex(call, *request))
AICORE_VECTOR(aicore_interleave, interleave(call, *request, *second, undoes), const Tensor *second, bool undoes)
AICORE_UNIT(void, aicore_transpose, (const Site *site, const TransposeCall *request), transpose(call, *request))
AICORE_UNIT(void, aicore_transpose_blocks, (const Site *site, const BlockTransposeCall *request),
            transposeBlocks(call, *request))

AICORE_UNIT(void, aicore_sort32,
            (const Site *site, const Tensor *dst, const Tensor *scores, const Tensor *indices, int64_t repeats),
            sort32(call, *dst, *scores, *indices, repeats))
AICORE_UNIT(void, aicore_merge, (const Site *site, const MergeCall *request), mergeSorted(call, *request))
AICORE_UNIT(void, aicore_proposals,
            (const Site *site, ProposalAction action, const Tensor *dst, const Tensor *src, int64_t repeats,
             int64_t field),
            useProposals(call, action, *dst, *src, repeats, field))

#undef AICORE_UNIT

} // namespace aicore::abi
