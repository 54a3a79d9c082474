// What a chip may have, or do, that another does not. Code asks for one of these, and never for a chip's name.
#pragma once

#include <cstdint>

namespace aicore::abi {

enum class Feature : uint8_t {
  /// The vector unit works on registers. So there are SIMT and register functions, and the calls on memory have the
  /// further forms and types that are composed from them.
  VectorFunctions,
  /// Exp, Ln, Sqrt, Rsqrt, Reciprocal and Div treat subnormals as zero, unless a call asks otherwise.
  FlushedSubnormals,
  /// A scalar operand may come first, or be a tensor's first element.
  FlexibleScalars,
  /// TIK's mask_mode takes effect.
  CounterMode,
  /// And and Or with a count take any integers, and count 16-bit lanes.
  HalfWordLogic,
  RoundedShift,
  /// A shift with a count ignores isSetMask.
  CountedShifts,
  /// BilinearInterpolation's work tensor has a block for each element of its sources, and Transpose needs one too.
  LargeWorkTensors,
  /// The library's functions may take bfloat16_t.
  BFloat16Library,
  /// The library sorts proposals, and its Broadcast, TopK, Power and rounding functions have narrower limits.
  ProposalLibrary,
  /// Casts to half and between whole and real numbers take every rounding mode.
  AllRoundings,
  /// Those casts also take CAST_NONE.
  DefaultRounding,
  /// Compare into a tensor obeys its mask.
  MaskedCompare,
  /// Even NE is false for a NaN.
  OrderedInequality,
  CompareRegister,
  /// Modes 1 and 2.
  SelectModes,
  /// The form of Transpose with TransposeParamsExt, and whether its 16 by 16 kind takes only uint16_t.
  ExtendedTranspose,
  UnsignedSquareTranspose,
  /// Gather and Scatter reach only 65,536 elements of 8 or 16 bits.
  NarrowGatherOffsets,
  /// GatherMask's counter is for each repeat, and it has pattern 7.
  RepeatedGatherMask,
  /// A reduction's results may all go to one place.
  ZeroReductionStride,
  /// A block that the mask leaves out still gets a result.
  EmptyBlockResults,
  /// For half, that result is the furthest finite value and not an infinity.
  FiniteEmptyBlocks,
  /// ReduceSum with a count adds its repeats in order, and not as a tree.
  SequentialSum,
  /// Registers that hold the last sum, the last extreme, and how much the last merge took.
  SumRegister,
  ExtremeRegister,
  MergeRegister,

  /// DataCopy moves bursts within UB, and to and from L1.
  LocalBursts,
  /// DataCopyPad has the compact mode, and 64-bit strides that may be negative.
  WidePaddedCopies,
  LoopMode,
  /// The C API's copies count bytes from start to start, and not gaps in blocks.
  StridedCopies,
  SpillToL1,

  /// L0A holds its fractals column by column (Nz) rather than row by row (Zz), and the loads that fill it differ.
  NzL0A,
  /// The two forms of LoadData for an image.
  Load3DV1,
  Load3DV2,
  /// Fill takes blocks and gaps, beside repeats.
  BlockFill,
  /// Mmad can sum half into half.
  NarrowSums,
  KDirectionAlign,
  UnitFlags,
  /// Each step of SetLoadDataRepeat along K is two blocks, and an image's conversion has a rounding mode but no
  /// minimum.
  M300Loads,
  /// LoadImageToLocal can leave pixels as uint8_t.
  UnsignedImages,
  /// Mmad with MX scales, and with a B of which two in four are zero.
  ScaledProducts,
  SparseProducts,
  /// A small Mmad may still be running when the next one starts.
  BriefMmadHazard,
  /// Fixpipe takes FixpipeParamsM300, and can clip and add after it quantises.
  M300Fixpipe,
  /// The Matmul library has only its Norm template, and neither partial sums nor sequential writes.
  PlainMatmul,

  DataCacheControl,
  ScalarAtomics,
  Mutexes,
  /// Waits between cores name a pipe, and have mode 4.
  PipeWaits,
  BlockOrder,
  SystemQueries,
  ControlRegister,
  /// It can be reset, and has a bit that saturates integers.
  WholeControlRegister,
  SaturationFlags,

  /// What its compiler is known to refuse in scalar code.
  NoUnsignedFloatCasts,
  NoDouble,
};

enum class SocVersion { ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND910_93, ASCEND950, RESERVED_VERSION };

} // namespace aicore::abi
