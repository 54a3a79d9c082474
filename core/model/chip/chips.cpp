// Every chip. [manual] is the Ascend C 9.1.0 manual, [platform] the published platform configuration, [TIK] the TIK API
// reference, [measured] a figure worked out from the published measurements in tests/calibration, and [estimate] a
// value for which no source was at hand.
#include "model/chip/chip.h"

namespace aicore {
namespace {

constexpr int64_t kKiB = 1024, kMiB = 1 << 20;
constexpr double kTerabytePerSecond = 1e6;

using enum Feature;
using enum Space;
using enum Pipe;
using namespace types;
using abi::SocVersion;
using timing::BankScheme;
using timing::MemoryCosts;
using timing::Parameters;

Features featuresOf(std::initializer_list<Feature> features) {
  Features bits;
  for (const Feature feature : features) bits[static_cast<size_t>(feature)] = true;
  return bits;
}

/// A name with parentheses is one form of a call.
#define AICORE_FORMS_OF_950                                                                                            \
  " Abs(complex) Div(config) Exp(config) Ln(config) Reciprocal(config) Rsqrt(config) Sqrt(config) Cast(fp8) "          \
  " DataCacheCleanAndInvalid(CACHELINE_ATOMIC) DataCopyPad(mode) Std::abs(scalar) Std::sqrt(scalar) "
#define AICORE_CALLS_OF_950                                                                                            \
  " BinaryConfig BinaryDefaultType NumericLimits GetUBSizeInBytes GetVecLen __trap " AICORE_FORMS_OF_950 " Te::* "
#define AICORE_LAYOUT_MAKERS " MakeLayout MakeShape MakeStride "
#define AICORE_USED_ON_EDGE_CHIPS                                                                                      \
  AICORE_LAYOUT_MAKERS                                                                                                 \
  " clock Std::tuple Std::integral_constant GlobalTensor::ReinterpretCast TSCM Layout TensorTrait "

Features since310P() {
  return featuresOf({CounterMode, SelectModes, ExtendedTranspose, ZeroReductionStride, MergeRegister, Load3DV2,
                     DataCacheControl, SystemQueries});
}

std::vector<DataPath> commonPathsAnd(std::vector<DataPath> paths) {
  paths.insert(paths.begin(),
               {{GM, UB, MTE2}, {UB, GM, MTE3}, {UB, UB, V}, {GM, L1, MTE2}, {L1, L0A, MTE1}, {L1, L0B, MTE1}});
  return paths;
}

constexpr Parameters k910BTimes{
    .isCalibrated = true,
    .cyclesPerUs = 1850, // [platform]
    // The fixed cost: [measured]. The rest: [estimate].
    .launch = {.fixedUs = 0.5, .dispatchUs = 0.1, .switchUs = 0.55, .coldEntryUs = 0.44, .warmEntryUs = 0.15},
    // Between cores: [estimate]. Ticks: [manual]. The rest: [measured].
    .scalar = {.issueCycles = 3, .flagCycles = 1, .accessCycles = 9.3, .crossCoreLatency = 400, .ticksPerUs = 50},
    // Banks: [manual]. The rest: [measured].
    .vector = {.startCycles = 24, .banks = BankScheme::ReadAndWritePort, .readWriteClashCycles = 0.8},
    // Rates: [manual]. Starts and latencies: [measured].
    .cube = {.startCycles = 9,
             .latency = 53,
             .floatFractalCycles = 2,
             .toL0ABytesPerCycle = 256,
             .toL0BBytesPerCycle = 128,
             .localBytesPerCycle = 128,
             .tableBytesPerCycle = 32,
             .drainElementsPerCycle = 64,
             .moveStartCycles = 2,
             .moveLatency = 30},
    // The size of L2: [platform]. The rest: [measured].
    .memory = {.vectorRead = {113, 3.3, 11.3, 220, 345},
               .vectorWrite = {64, 3.3, 3.3, 148, 148},
               .cubeRead = {110, 3.3, 9.1, 110, 345},
               .cubeWrite = {86, 3.3, 3.3, 200, 200},
               .copyCycles = 19.5,
               .splitsUnalignedRows = true,
               .l2Bytes = 192 * kMiB,
               .fillsWholeLines = true,
               .l2BytesPerUs = 5.1 * kTerabytePerSecond,
               .hbmReadBytesPerUs = 1.62 * kTerabytePerSecond,
               .hbmWriteBytesPerUs = 0.9 * kTerabytePerSecond,
               .hbmRequestBytes = 60,
               .sameLineRequestUs = 0.22e-3,
               .sameLineWindowUs = 5},
};

constexpr Parameters k950Times{
    .isCalibrated = true,
    .cyclesPerUs = 1650, // [platform]
    // [measured]
    .launch = {.fixedUs = 0.6, .dispatchUs = 0.0146, .switchUs = 0.55, .coldEntryUs = 0.44, .warmEntryUs = 0.15},
    // Between cores: [estimate]. Ticks: [manual]. The rest: [measured].
    .scalar = {.issueCycles = 3, .flagCycles = 1, .accessCycles = 8, .crossCoreLatency = 400, .ticksPerUs = 1000},
    // Banks: [manual]. The rest: [measured].
    .vector = {.startCycles = 29, .banks = BankScheme::TwoSharedPorts, .functionCycles = 35, .window = 160},
    // Rates: [manual]. Starts and latencies: [measured].
    .cube = {.startCycles = 3,
             .latency = 89,
             .floatFractalCycles = 8,
             .toL0ABytesPerCycle = 256,
             .toL0BBytesPerCycle = 256,
             .localBytesPerCycle = 128,
             .tableBytesPerCycle = 32,
             .drainElementsPerCycle = 64,
             .moveStartCycles = 2,
             .moveLatency = 23},
    // The size of L2 and its sectors: [platform]. The rest: [measured].
    .memory = {.vectorRead = {61, 2, 2.6, 165, 470},
               .vectorWrite = {47, 3, 3, 220, 220},
               .cubeRead = {86, 1.5, 1.5, 400, 490},
               .cubeWrite = {94, 1.5, 1.5, 300, 300},
               .copyCycles = 37.3,
               .splitsUnalignedRows = false,
               .l2Bytes = 128 * kMiB,
               .fillsWholeLines = false,
               .l2BytesPerUs = 5.1 * kTerabytePerSecond,
               .hbmReadBytesPerUs = 1.66 * kTerabytePerSecond,
               .hbmWriteBytesPerUs = 1.18 * kTerabytePerSecond,
               .hbmRequestBytes = 12,
               .sameLineRequestUs = 0.08e-3,
               .sameLineWindowUs = 5},
    // [measured]
    .simt = {.startCycles = 290,
             .barrierCycles = 200,
             .gmAccessCycles = 4,
             .ubTurnCycles = 2,
             .sectorReadCycles = 2.65,
             .sectorWriteCycles = 3.2,
             .wideSectorWriteCycles = 5,
             .missLatency = 480,
             .storeLatency = 600,
             .atomic = {0.18, 0.2, 1.45},
             .quickAtomic = {0.043, 0.08, 1.1},
             .atomicLineShare = 0.4},
};

/// No measurement of the 310 is published. Its clock and rates are [estimate]s from published test fixtures, and its
/// starts and latencies are the 910b's.
constexpr Parameters timesOf310() {
  Parameters chip = k910BTimes;
  chip.isCalibrated = false;
  chip.cyclesPerUs = 1000;
  chip.vector = {.startCycles = k910BTimes.vector.startCycles, .banks = BankScheme::None};
  chip.cube.toL0ABytesPerCycle = 512;
  chip.cube.toL0BBytesPerCycle = 256;
  MemoryCosts &memory = chip.memory;
  memory.vectorRead.bytesPerCycle = memory.cubeRead.bytesPerCycle = 128;
  memory.cubeWrite = memory.vectorWrite;
  memory.l2Bytes = 8 * kMiB;
  memory.l2BytesPerUs = 0.192 * kTerabytePerSecond;
  memory.hbmReadBytesPerUs = 0.067 * kTerabytePerSecond;
  memory.hbmWriteBytesPerUs = 0.064 * kTerabytePerSecond;
  return chip;
}

// The manual does not cover the 310. Its sizes are estimates, from published test fixtures; event ids and positions
// are assumed to be those of the first training chip.
Chip ascend310() {
  return {
      .name = "310",
      .socName = "Ascend310",
      .family = "310",
      .architecture = 1001,
      .socVersion = SocVersion::RESERVED_VERSION,
      .macros = {{"__CCE_AICORE__", "100"}, {"__NPU_ARCH__", "1001"}},
      .variantFolders = " arch10 ",
      .vectorCores = 2,
      .cubeCores = 0,
      // Alignments: [TIK].
      .memories = {{{},
                    {256 * kKiB, 32, 8 * kKiB},
                    {1024 * kKiB, 32},
                    {64 * kKiB, 512},
                    {64 * kKiB, 512},
                    {256 * kKiB, 512},
                    {},
                    {}}},
      .paths = commonPathsAnd({{GM, L0A, MTE2}, {GM, L0B, MTE2}, {L1, UB, MTE1}, {UB, L1, MTE3}, {L0C, UB, V}}),
      .c1 = UB,
      .c2 = L0C,
      .co2 = UB,
      .eventIds = 4,
      .features = featuresOf({LocalBursts, SpillToL1, Load3DV1, NarrowSums}),
      .reduceOrders = 0b0001,
      .column = TypeColumn::Of310,
      .lacks = " NdDmaDci asc* MarkStamp Nop GetBroadcastTilingInfo SetL2CacheHint MetricsProf* SetStoreAtomicConfig "
               "SetMMRowMajor SetMMColumnMajor GetStoreAtomicConfig CheckLocalMemoryIA " AICORE_CALLS_OF_950,
      .times = timesOf310(),
  };
}

Chip ascend910B() {
  return {
      .name = "910b",
      .spellings = " a2 ",
      .socName = "Ascend910B1",
      .family = "910b",
      .architecture = 2201,
      .socVersion = SocVersion::ASCEND910B,
      .macros = {{"__CCE_AICORE__", "220"},
                 {"__NPU_ARCH__", "2201"},
                 {"__DAV_C220_VEC__", "1", abi::KernelType::Vector},
                 {"__DAV_C220_CUBE__", "1", abi::KernelType::Cube}},
      // Core counts: [platform]. The rest: [manual].
      .variantFolders = " arch22 arch32 ",
      .vectorCores = 48,
      .cubeCores = 24,
      .memories = {{{},
                    {192 * kKiB, 32, 8 * kKiB + 256, 256},
                    {512 * kKiB, 32, 0, 256},
                    {64 * kKiB, 512},
                    {64 * kKiB, 512},
                    {128 * kKiB, 64},
                    {1 * kKiB, 64},
                    {2 * kKiB, 64},
                    {},
                    {16 * kKiB, 128}}},
      .paths = commonPathsAnd({{GM, L0A, MTE2},
                               {GM, L0B, MTE2},
                               {L1, GM, MTE3},
                               {L1, Bias, MTE1},
                               {L1, Fixpipe, FIX},
                               {L0C, GM, FIX},
                               {L0C, L1, FIX}}),
      .c1 = L1,
      .c2 = Bias,
      .co2 = GM,
      .eventIds = 8,
      // [estimate]: the manual has it only in a picture.
      .hf32MantissaBits = 11,
      // What its compiler refuses is from its messages, as public notes quote them.
      .features = since310P() | featuresOf({HalfWordLogic,
                                            RoundedShift,
                                            LargeWorkTensors,
                                            BFloat16Library,
                                            AllRoundings,
                                            DefaultRounding,
                                            OrderedInequality,
                                            CompareRegister,
                                            UnsignedSquareTranspose,
                                            RepeatedGatherMask,
                                            SequentialSum,
                                            SumRegister,
                                            ExtremeRegister,
                                            LocalBursts,
                                            BlockFill,
                                            KDirectionAlign,
                                            UnitFlags,
                                            SparseProducts,
                                            BriefMmadHazard,
                                            BlockOrder,
                                            ControlRegister,
                                            SaturationFlags,
                                            NoUnsignedFloatCasts,
                                            NoDouble}),
      .column = TypeColumn::Of910B,
      .lacks = " DataCopyL1ToUB LoadDataWithStride SetLoadDataRepeatWithStride asc_mark_stamp "
               "NdDmaDci MarkStamp Nop GetBroadcastTilingInfo asc_copy_gm2l1_align asc_copy_gm2l1_dn2nz "
               "asc_copy_l0c2ub asc_copy_l12l0a_mx asc_copy_l12l0a_transpose asc_copy_l12l0b_mx "
               "asc_copy_l12l0b_transpose asc_copy_l12ub asc_copy_ub2l1 asc_dci asc_enable_fp8 asc_enable_hif8 "
               "asc_get_ar_spr asc_get_squeeze_status asc_get_vf_len asc_lock asc_mmad_mx asc_ndim_copy_gm2ub "
               "asc_set_gm2l1_* asc_set_gm2ub_* asc_set_l0c2gm_channel_para asc_set_l0c2gm_nz2nd "
               "asc_set_l0c2gm_quant_post asc_set_l0c2gm_relu_alpha asc_set_l12l0_padding_val asc_set_l3d_rpt_b "
               "asc_set_ndim_* asc_set_store_atomic_config_v2 asc_set_ub2gm_* asc_store_dev asc_sync_intra_arrive "
               "asc_sync_intra_wait asc_unlock " AICORE_CALLS_OF_950 " GetReduceRepeatMaxMinSpr(value) ",
      .omits = " GlobalTensor::ReinterpretCast TSCM KERNEL_TYPE_AICORE KERNEL_TYPE_MIX_VECTOR_CORE ",
      .times = k910BTimes,
  };
}

Chip ascend950() {
  return {
      .name = "950",
      .spellings = " a5 950* 910_95* ",
      .socName = "Ascend950PR_9589",
      .family = "950",
      .architecture = 3510,
      .socVersion = SocVersion::ASCEND950,
      .macros = {{"__CCE_AICORE__", "310"}, {"__NPU_ARCH__", "3510"}, {"__DAV_C310__", "1"}},
      .variantFolders = " arch35 ",
      // Core counts: [platform]. The rest: [manual].
      .vectorCores = 64,
      .cubeCores = 32,
      .memories = {{{},
                    {256 * kKiB, 32, 8 * kKiB, 8 * kKiB},
                    {512 * kKiB, 32},
                    {64 * kKiB, 512},
                    {64 * kKiB, 512},
                    {256 * kKiB, 64},
                    {4 * kKiB, 64},
                    {4 * kKiB, 64},
                    {4 * kKiB, 32},
                    {4 * kKiB, 32}}},
      .paths = commonPathsAnd({{L1, UB, MTE1},
                               {UB, L1, MTE3},
                               {L1, Bias, MTE1},
                               {L1, Fixpipe, FIX},
                               {L0C, GM, FIX},
                               {L0C, L1, FIX},
                               {L0C, UB, FIX}}),
      .c1 = L1,
      .c2 = Bias,
      .co2 = GM,
      .eventIds = 8,
      .hf32MantissaBits = 10,
      .features = since310P() | featuresOf({VectorFunctions,
                                            FlushedSubnormals,
                                            FlexibleScalars,
                                            LargeWorkTensors,
                                            BFloat16Library,
                                            AllRoundings,
                                            MaskedCompare,
                                            CompareRegister,
                                            NarrowGatherOffsets,
                                            RepeatedGatherMask,
                                            EmptyBlockResults,
                                            SumRegister,
                                            LocalBursts,
                                            WidePaddedCopies,
                                            LoopMode,
                                            StridedCopies,
                                            NzL0A,
                                            ScaledProducts,
                                            UnsignedImages,
                                            UnitFlags,
                                            BlockFill,
                                            ScalarAtomics,
                                            Mutexes,
                                            PipeWaits,
                                            BlockOrder,
                                            ControlRegister,
                                            WholeControlRegister,
                                            NoDouble}),
      .column = TypeColumn::Of950,
      // The C API computes on registers here, and no longer on UB.
      .lacks = " asc_abs asc_add asc_add_relu asc_add_scalar asc_and asc_axpy asc_bfloat162float asc_bfloat162int32_* "
               "asc_brcb asc_copy asc_copy_gm2l0a asc_copy_gm2l0b asc_copy_gm2l1_pad* asc_copy_l12gm "
               "asc_copy_l12l0a_trans asc_copy_l12l0b_sparse asc_copy_l12l0c asc_datablock_reduce_* asc_deq_int* "
               "asc_div asc_duplicate asc_eq asc_eq_scalar asc_exp asc_fill_l0a asc_fill_l0b asc_float2bfloat16_* "
               "asc_float2float_* asc_float2half* asc_float2int16_* asc_float2int32_rz asc_float2int64_* asc_fma "
               "asc_gather asc_gather_datablock asc_ge asc_ge_scalar asc_get_cmp_mask asc_get_ffts_base_addr "
               "asc_get_l0c2gm_prequant asc_get_l0c2gm_relu asc_get_l0c2gm_unitflag asc_get_reduce_max_cnt "
               "asc_get_reduce_min_cnt asc_get_rsvd_count asc_get_vms4_sr asc_gt asc_gt_scalar asc_half2float "
               "asc_half2int* asc_half2uint8* asc_int162* asc_int322* asc_int42half asc_int642* asc_int82half asc_le "
               "asc_le_scalar asc_leakyrelu asc_load_image_to_cbuf asc_log asc_lt asc_lt_scalar asc_max "
               "asc_max_scalar asc_min asc_min_scalar asc_mmad_sparse asc_mul asc_mul_add asc_mul_add_relu "
               "asc_mul_cast_* asc_mul_scalar asc_ne asc_ne_scalar asc_not asc_or asc_pair_reduce_sum asc_rcp "
               "asc_reduce asc_relu asc_repeat_reduce_* asc_rsqrt asc_select asc_set_cmp_mask asc_set_deq_scale "
               "asc_set_ffts_base_addr asc_set_l0c_copy_params asc_set_l13d_size asc_set_mask_count "
               "asc_set_mask_norm asc_set_store_atomic_config_v1 asc_set_vector_mask asc_shiftleft asc_shiftright "
               "asc_shiftright_round asc_sqrt asc_squeeze asc_sub asc_sub_relu asc_sub_scalar asc_uint82half "
               "asc_dcci_entire_ub asc_vdeq_int* asc_mmad_s4 SetLoadDataBoundary SetSparseIndex "
               "CheckLocalMemoryIA ",
      .omits = " ListTensorDesc TensorDesc KERNEL_TYPE_AICORE KERNEL_TYPE_MIX_VECTOR_CORE " AICORE_LAYOUT_MAKERS,
      .times = k950Times,
  };
}

/// A part that has other cores, clock or L2 than the 910B1, which is the one that was measured.
Chip variantOf910B(std::string_view name, std::string_view spellings, const char *socName, int cubeCores,
                   double megahertz, int64_t l2Bytes) {
  Chip chip = ascend910B();
  chip.name = name, chip.spellings = spellings, chip.socName = socName, chip.isVariant = true;
  chip.cubeCores = cubeCores, chip.vectorCores = 2 * cubeCores;
  chip.times.isCalibrated = chip.socName == std::string_view(ascend910B().socName);
  chip.times.cyclesPerUs = megahertz, chip.times.memory.l2Bytes = l2Bytes;
  return chip;
}

// Its instructions are the 910b's [manual]. One die's cores, clock and L2 are [estimate]s.
Chip ascendA3() {
  Chip chip = variantOf910B("910_93", " a3 910_93* ", "Ascend910_9391", 24, 1850, 192 * kMiB);
  chip.family = chip.name;
  return chip;
}

constexpr TypeSet kReals = f16 | f32, kWords = s16 | u16 | f16 | s32 | u32 | f32, kBytesToWords = kWords | s8 | u8;
/// In the order of RoundMode.
constexpr uint32_t kNoMode = 1, kEven = 2, kFiveModes = 0b111110, kOdd = 64, kAnyMode = ~0U;

/// The calls that need a cube core which works beside the vector cores, or the loads of such a core.
#define AICORE_CALLS_OF_TWO_CORES                                                                                      \
  " AsyncGetTensorC GetBatchTensorC IterateNBatch SetHF32 SetSelfDefineData SetSparseIndex SetUserDefInfo "            \
  " SetWorkspace WaitGetTensorC WaitIterateAll WaitIterateBatch CrossCoreSetFlag CrossCoreWaitFlag "                   \
  " DataCopyL1ToUB LoadDataWithStride SetLoadDataRepeatWithStride "

/// The cube and the vector unit share a core. Types, calls and paths: [manual]. Sizes, cores and times: [estimate].
Chip edgeChip() {
  Chip chip = ascend310();
  chip.eventIds = 8;
  chip.memories[static_cast<size_t>(L0C)].alignment = 64;
  chip.column = TypeColumn::Of910B;
  chip.composesAs = std::make_shared<const Chip>(ascend910B());
  chip.ownTypes = {{"Compare", kReals}, {"SetAtomicMax", none}, {"SetAtomicMin", none}, {"SetPadValue", none}};
  return chip;
}

Chip ascend310P() {
  using enum Type;
  Chip chip = edgeChip();
  chip.name = chip.family = "310p", chip.spellings = " 310p* ", chip.socName = "Ascend310P3";
  chip.architecture = 2002, chip.socVersion = SocVersion::ASCEND310P;
  chip.macros = {{"__CCE_AICORE__", "200"}, {"__NPU_ARCH__", "2002"}, {"__DAV_M200__", "1"}};
  chip.variantFolders = " arch20 ";
  chip.vectorCores = 8, chip.spareVectorCores = 7;
  chip.features =
      since310P() | featuresOf({CompareRegister, UnsignedSquareTranspose, ExtremeRegister, LocalBursts, SpillToL1,
                                Load3DV1, NarrowSums, UnsignedImages, BlockOrder, ProposalLibrary});
  chip.reduceOrders = 0b0011;
  chip.ownTypes.insert({{"Brcb", kWords},
                        {"BroadCastVecToMM", kReals | s32},
                        {"CastDequant", s16},
                        {"Compares", kReals},
                        {"Copy", none},
                        {"DataCopy", integers | kReals | f64},
                        {"DataCopy, ND2NZ", kBytesToWords},
                        {"DataCopy, NZ2ND", kWords},
                        {"DataCopy, slices", kBytesToWords},
                        {"DataCopyPad", none},
                        {"Fill", s16 | u16 | f16},
                        {"Fixpipe", none},
                        {"Gather", kWords},
                        {"GatherMask", kWords},
                        {"Gatherb", none},
                        {"LoadData", s4 | s8 | u8 | s16 | u16 | f16},
                        {"LoadDataWithTranspose", none},
                        {"Mmad", s4 | s8 | u8 | f16},
                        {"MrgSort", none},
                        {"MrgSort4", kReals},
                        {"ProposalConcat", kReals},
                        {"ProposalExtract", kReals},
                        {"RpSort16", kReals},
                        {"Scatter", u16 | f16 | u32 | f32},
                        {"SetAtomicAdd", s16 | kReals},
                        {"ShiftLeft", none},
                        {"ShiftRight", none},
                        {"Sort32", none},
                        {"VectorPadding", kWords}});
  // The manual's table has no float to int32_t, which is assumed.
  chip.ownCasts = {{Int8, Type::Half, kNoMode},
                   {UInt8, Type::Half, kNoMode},
                   {Int16, Type::Half, kNoMode},
                   {Type::Half, Int4, kNoMode},
                   {Type::Half, Int8, kNoMode | (kFiveModes & ~kEven)},
                   {Type::Half, UInt8, kNoMode | (kFiveModes & ~kEven)},
                   {Type::Half, Int16, kEven},
                   {Type::Half, Int32, kFiveModes},
                   {Type::Half, Float, kNoMode},
                   {Int32, Int16, kNoMode},
                   {Int32, Type::Half, kAnyMode},
                   {Int32, Float, kNoMode},
                   {Float, Type::Half, kNoMode | kOdd},
                   {Float, Int32, kFiveModes},
                   {Float, Int64, kFiveModes}};
  chip.lacks =
      " NdDmaDci MarkStamp Nop GetBroadcastTilingInfo asc* SetL2CacheHint MetricsProf* GetSystemCycle "
      "ReadGmByPassDCache WriteGmByPassDCache GetSubBlockIdx GetSubBlockNum GetReduceRepeatSumSpr "
      "SetStoreAtomicConfig GetStoreAtomicConfig DataSyncBarrier PrintTimeStamp SetMMRowMajor "
      "SetMMColumnMajor SetLoadDataRepeat SetFixPipeConfig SetFixpipeNz2ndFlag "
      "SetFixpipePreQuantFlag Async GetICachePreloadStatus Crd2Idx TILING_KEY_LIST " AICORE_CALLS_OF_950
      " Cast(bfloat16_t) DataCacheCleanAndInvalid(dcciDst) GetReduceRepeatMaxMinSpr(index) " AICORE_CALLS_OF_TWO_CORES;
  chip.omits = " KERNEL_TYPE_AIV_ONLY KERNEL_TYPE_AIC_ONLY KERNEL_TYPE_MIX_AI* " AICORE_USED_ON_EDGE_CHIPS;
  chip.composedPaths = {{L0C, GM, MTE3}, {L0C, L1, MTE3}};
  chip.libraryLacks =
      " Exp GroupNorm ReduceAll ReduceAny ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum SoftmaxFlashV3 "
      "TransData outReduceMax SOFTMAX_OUTPUT_WITHOUT_BRC ";
  chip.times.cyclesPerUs = 1080, chip.times.memory.l2Bytes = 16 * kMiB;
  chip.times.memory.l2BytesPerUs = 1 * kTerabytePerSecond;
  chip.times.memory.hbmReadBytesPerUs = chip.times.memory.hbmWriteBytesPerUs = 0.2 * kTerabytePerSecond;
  return chip;
}

Chip ascend310B() {
  using enum Type;
  Chip chip = edgeChip();
  chip.name = chip.family = "310b", chip.spellings = " 310b* ", chip.socName = "Ascend310B1";
  chip.architecture = 3002, chip.socVersion = SocVersion::ASCEND310B;
  chip.macros = {{"__CCE_AICORE__", "300"}, {"__NPU_ARCH__", "3002"}, {"__DAV_M300__", "1"}};
  chip.variantFolders = " arch30 ";
  chip.vectorCores = 1;
  chip.features =
      since310P() | featuresOf({BFloat16Library, AllRoundings, DefaultRounding, MaskedCompare, UnsignedSquareTranspose,
                                NarrowGatherOffsets, RepeatedGatherMask, EmptyBlockResults, FiniteEmptyBlocks,
                                BlockFill, M300Loads, UnsignedImages, M300Fixpipe, PlainMatmul, CountedShifts});
  for (const Space space : {Bias, Fixpipe}) chip.memories[static_cast<size_t>(space)] = chip.composesAs->memory(space);
  std::erase_if(chip.paths, [](const DataPath &path) { return path.from == L0C; });
  chip.paths.insert(chip.paths.end(),
                    {{L1, Bias, MTE1}, {L1, Fixpipe, FIX}, {L0C, GM, FIX}, {L0C, L1, FIX}, {L0C, UB, FIX}});
  chip.c2 = Bias, chip.co2 = GM;
  chip.hf32MantissaBits = chip.composesAs->hf32MantissaBits;
  chip.reduceOrders = 0b0101;
  chip.ownTypes.insert({{"Abs", s16 | kReals},
                        {"AddDeqRelu", none},
                        {"AddRelu", kReals},
                        {"AddReluCast", kReals},
                        {"BilinearInterpolation", none},
                        {"Brcb", none},
                        {"CastDequant", none},
                        {"Compares", kWords},
                        {"DataCopy", integers | kReals | bf16 | f64},
                        {"DataCopy, ND2NZ", none},
                        {"DataCopy, NZ2ND", none},
                        {"DataCopy, slices", none},
                        {"DataCopyPad", kBytesToWords | bf16},
                        {"Gather", kBytesToWords},
                        {"GatherMask", kWords},
                        {"Gatherb", kBytesToWords | bf16 | s64},
                        {"LoadData", kBytesToWords | bf16},
                        {"MulAddDst", kWords},
                        {"Scatter", kBytesToWords},
                        {"SetAtomicAdd", s16 | s32 | kReals},
                        {"SubRelu", kReals},
                        {"SubReluCast", kReals},
                        {"Transpose, NCHW and NHWC", none}});
  chip.ownCasts = {{Int8, Type::Half, kNoMode},
                   {UInt8, Type::Half, kNoMode},
                   {Int16, Type::Half, kNoMode | kFiveModes},
                   {Int16, Float, kNoMode},
                   {Type::Half, Int8, kNoMode | kFiveModes},
                   {Type::Half, UInt8, kNoMode | kFiveModes},
                   {Type::Half, Int16, kFiveModes},
                   {Type::Half, Int32, kFiveModes},
                   {Type::Half, Float, kNoMode},
                   {Type::BFloat16, Int32, kFiveModes},
                   {Type::BFloat16, Float, kNoMode},
                   {Int32, Int16, kNoMode},
                   {Int32, Type::Half, kNoMode},
                   {Int32, Float, kNoMode | kFiveModes},
                   {Int32, Int64, kNoMode},
                   {Float, Int16, kFiveModes},
                   {Float, Type::Half, kNoMode | kFiveModes | kOdd},
                   {Float, Type::BFloat16, kFiveModes},
                   {Float, Int32, kFiveModes},
                   {Float, Float, kFiveModes},
                   {Float, Int64, kFiveModes},
                   {Int64, Int32, kNoMode},
                   {Int64, Float, kFiveModes}};
  chip.lacks = " NdDmaDci MarkStamp Nop GetBroadcastTilingInfo asc* SetL2CacheHint MetricsProf* GetSystemCycle "
               "ReadGmByPassDCache WriteGmByPassDCache GetSubBlockIdx GetSubBlockNum GetReduceRepeatSumSpr "
               "GetArchVersion GetProgramCounter IBSet IBWait SyncAll SetDeqScale ICachePreLoad InitSocState "
               "InitSpmBuffer DumpAccChkPoint IterateBatch SetBatchNum SetLoadDataBoundary ReadSpmBuffer "
               "WriteSpmBuffer Async CountBitsCntSameAsSignBit CountLeadingZero GetBitCount GetICachePreloadStatus "
               "GetSFFValue GetTaskRatio LocalMemAllocator Trap Crd2Idx MakeTensorTrait "
               "ListTensorDesc GetDataBlockSizeInBytes TILING_KEY_LIST " AICORE_CALLS_OF_950
               " Cast(bfloat16_t) Cast(scalar) Compare(operator) MulAddDst(widening) " AICORE_CALLS_OF_TWO_CORES;
  chip.omits = " GetBaseAddr GetSysWorkSpacePtr() GetUserWorkspace SetSysWorkspace() Std::max Std::min TensorDesc "
               "InitBufPool KERNEL_TYPE_* " AICORE_USED_ON_EDGE_CHIPS;
  chip.libraryHas = " Floor SimpleSoftMax SoftMax SoftmaxFlashV2 SoftmaxGrad SoftmaxGradFront Xor ";
  chip.times.cyclesPerUs = 1224, chip.times.memory.l2Bytes = 4 * kMiB;
  chip.times.memory.hbmReadBytesPerUs = chip.times.memory.hbmWriteBytesPerUs = 0.05 * kTerabytePerSecond;
  return chip;
}

} // namespace

std::span<const Chip> chips() {
  static const std::array all{ascend310(), ascend310B(), ascend310P(), ascend910B(),
                              // [platform]
                              variantOf910B("910b1", " ", "Ascend910B1", 24, 1850, 192 * kMiB),
                              variantOf910B("910b2", " 910b2c ", "Ascend910B2", 24, 1800, 192 * kMiB),
                              variantOf910B("910b3", " ", "Ascend910B3", 20, 1800, 192 * kMiB),
                              variantOf910B("910b4", " 910b4-1 ", "Ascend910B4", 20, 1500, 96 * kMiB), ascendA3(),
                              ascend950()};
  return all;
}

} // namespace aicore
