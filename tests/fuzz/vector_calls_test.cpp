#include "draw.h"
#include "model/operation/operation.h"

namespace aicore::test {
namespace {

using namespace abi;
using enum Type;

VectorOperand lanes(Draw &d, Type type) { return {OperandKind::Vector, d.tensor(type), 0, d({1, 1, 2}), d({8, 8, 0})}; }

VectorOperand scalar(Draw &d, Type type) {
  if (d.oneOf({true, false, false, false})) return {OperandKind::FirstElement, d.tensor(type)};
  return {OperandKind::Scalar, nullptr, d({1, 3})};
}

enum class Forms : uint8_t { Count, Mask, Either };

/// Sometimes sets the mask register first, and leaves the call to use it.
class Request : public Elementwise {
public:
  Request(Draw &d, std::array<VectorOperand, 3> operands, Forms forms = Forms::Either)
      : Elementwise{operands[0], operands[1], operands[2]} {
    if (forms == Forms::Count || (forms == Forms::Either && d.flag())) {
      for (VectorOperand *operand : {&dst, &src0, &src1}) operand->blockStride = 1, operand->repeatStride = 8;
      count = d({64, 128, 256, 100});
      return;
    }
    form = d.oneOf({MaskForm::Continuous, MaskForm::Bits});
    count = d({32, 64});
    words_ = {static_cast<uint64_t>(d({-1, 0x5555})), static_cast<uint64_t>(d({0}))};
    bits = form == MaskForm::Bits ? words_.data() : nullptr;
    repeats = d({1, 2});
    setsMask = d.oneOf({true, true, false});
    if (setsMask) return;
    if (d.flag()) aicore_mask(d.at("SetMaskCount"), MaskChange::CounterMode, 0, 0, 0);
    aicore_mask(d.at("SetVectorMask"), d.oneOf({MaskChange::Length, MaskChange::Bits, MaskChange::Count}),
                d.oneOf({2, 4}), words_[1], count);
  }

  operator const Elementwise *() const { return this; }

private:
  std::array<uint64_t, 2> words_{};
};

Type anyNumber(Draw &d) { return d.type({Half, Float, Int16, Int32, UInt16, Int8, Int64}); }
AscendC::RoundMode anyRounding(Draw &d) { return d.upTo(AscendC::RoundMode::CAST_ODD); }

} // namespace

TEST_CASE("fuzz: element-wise operations") {
  fuzzKernel(kAllChips, [](Draw &d) {
    const ElementwiseOperation &operation = elementwiseOperations()[d.upTo(elementwiseOperations().size() - 1)];
    const Type type = anyNumber(d);
    const auto takes = [&](std::string_view operand) { return operation.help.find(operand) != std::string_view::npos; };
    std::array<VectorOperand, 3> operands{lanes(d, type), takes("src") ? lanes(d, type) : scalar(d, type)};
    if (takes("src1")) operands[2] = lanes(d, type);
    else if (takes("src") && (takes("scalar") || takes("shifted"))) operands[2] = scalar(d, type);
    if (d.oneOf({true, false, false})) aicore_control(d.at("SetCtrlSpr"), ControlAccess::Write, 53, 53, d({0, 1}));
    aicore_elementwise(d.at(operation.name), Request(d, operands));
  });
}

TEST_CASE("fuzz: shifts and Copy") {
  fuzzKernel(kNewerChips, [](Draw &d) {
    const Type type = d.type({Int16, UInt32, Int64});
    if (d.flag()) return aicore_copy_lanes(d.at("Copy"), Request(d, {lanes(d, type), lanes(d, type)}));
    const Request request(d, {lanes(d, type), lanes(d, type), d.flag() ? lanes(d, type) : scalar(d, type)});
    aicore_shift(d.at("Shift"), request, d.flag(), d.flag());
  });
}

TEST_CASE("fuzz: compound operations") {
  fuzzKernel(kAllChips, [](Draw &d) {
    const Compound operation = d.upTo(Compound::AddDeqRelu);
    const Type from = operation == Compound::AddDeqRelu ? d.type({Int32}) : d.type();
    const bool mayConvert = operation < Compound::FusedMulAdd || operation > Compound::AbsSub;
    const Type to = mayConvert ? d.type({Half, Float, Int8}) : from;
    const auto word = static_cast<uint64_t>(d({0x3c00}));
    aicore_set_dequant(d.at("SetDeqScale"), DequantForm::Half, &word, nullptr);
    const bool hasScalar = operation == Compound::Axpy || operation == Compound::MulsCast;
    aicore_compound(d.at("Compound"),
                    Request(d, {lanes(d, to), lanes(d, from), hasScalar ? scalar(d, from) : lanes(d, from)}),
                    operation);
  });
}

TEST_CASE("fuzz: Mull and interleaving") {
  fuzzKernel({"950"}, [](Draw &d) {
    const Type type = d.type({Int32, UInt32});
    const bool undoes = d.flag(), hasOneSource = undoes && d.flag();
    const Request request(d, {lanes(d, type), lanes(d, type), hasOneSource ? VectorOperand{} : lanes(d, type)},
                          Forms::Count);
    if (!undoes && d.flag()) aicore_multiply_wide(d.at("Mull"), request, d.tensor(type));
    else aicore_interleave(d.at("Interleave"), request, d.tensor(type), undoes);
  });
}

TEST_CASE("fuzz: BilinearInterpolation") {
  fuzzKernel(kNewerChips, [](Draw &d) {
    const Type type = d.type({Half});
    Request request(d, {lanes(d, type), lanes(d, type), lanes(d, type)}, Forms::Mask);
    request.setsMask = true;
    const Interpolation params{d.tensor(UInt32), d.tensor(UInt8), d.flag(), d({1, 2}), d({128, 256})};
    aicore_interpolate(d.at("BilinearInterpolation"), request, &params);
  });
}

TEST_CASE("fuzz: casts") {
  fuzzKernel(kAllChips, [](Draw &d) {
    const Type from = d.type({Half, Float, Int32, Int4, Fp8E4M3}),
               to = d.type({Half, Float, Int32, Int8, Int4, BFloat16});
    const Request request(d, {lanes(d, to), lanes(d, from)});
    if (from == to && d.flag()) aicore_truncate(d.at("Truncate"), request, anyRounding(d));
    else aicore_cast(d.at("Cast"), request, anyRounding(d));
  });
}

TEST_CASE("fuzz: scalar casts and dequantising") {
  fuzzKernel(kNewerChips, [](Draw &d) {
    const auto value = std::bit_cast<float>(static_cast<uint32_t>(d({0x3fc00000, 0x7f800000, 0x4f000000})));
    aicore_cast_scalar(d.at("Cast"), value, d.type({Int32}), d.oneOf({RoundMode::CAST_FLOOR, RoundMode::CAST_RINT}));
    std::array<uint64_t, 16> words{};
    words.fill(d({0x3f800000}));
    const DequantForm form = d.oneOf({DequantForm::Scalar, DequantForm::Vector});
    aicore_set_dequant(d.at("SetDeqScale"), form, words.data(),
                       form == DequantForm::Vector ? d.tensor(UInt64) : nullptr);
    const Request request(d, {lanes(d, d.type({Int8, UInt8})), lanes(d, d.type({Int16}))});
    aicore_dequantise(d.at("CastDequant"), request, form == DequantForm::Vector, d.flag());
  });
}

TEST_CASE("fuzz: comparisons") {
  fuzzKernel(kAllChips, [](Draw &d) {
    const Type type = d.type();
    const bool toRegister = d.flag();
    Request request(d,
                    {toRegister ? VectorOperand{} : lanes(d, d.type({UInt8})), lanes(d, type),
                     toRegister || d.flag() ? lanes(d, type) : scalar(d, type)},
                    toRegister ? Forms::Mask : Forms::Either);
    if (toRegister) request.repeats = 1;
    aicore_compare(d.at("Compare"), request, d.upTo(CMPMODE::NE));
    aicore_compare_register(d.at("GetCmpMask"), d.tensor(d.type()), d.flag());
  });
}

TEST_CASE("fuzz: Select") {
  fuzzKernel(kAllChips, [](Draw &d) {
    const Type type = d.type();
    const SelectMode mode = d.upTo(SelectMode::VSEL_TENSOR_TENSOR_MODE);
    const bool hasScalar = mode == SelectMode::VSEL_TENSOR_SCALAR_MODE, usesRegister = d.flag();
    if (usesRegister) aicore_compare_register(d.at("SetCmpMask"), d.tensor(UInt64), true);
    const VectorOperand last = !hasScalar ? lanes(d, type) : usesRegister ? VectorOperand{} : scalar(d, type);
    const Request request(d, {lanes(d, type), lanes(d, type), last}, usesRegister ? Forms::Mask : Forms::Either);
    aicore_select(d.at("Select"), request, usesRegister && !hasScalar ? nullptr : d.tensor(d.type({UInt8})), mode);
  });
}

TEST_CASE("fuzz: reductions") {
  fuzzKernel(kAllChips, [](Draw &d) {
    const Type type = d.type();
    const ReduceType reducer = d.upTo(ReduceType::MIN);
    if (d.flag()) {
      const Request request(d, {lanes(d, d.type({type})), lanes(d, type)}, Forms::Mask);
      return aicore_reduce_groups(d.at("Reduce"), request, d.upTo(ReduceGroup::Repeat), reducer,
                                  d.upTo(ReduceOrder::ORDER_ONLY_INDEX));
    }
    Request request(d, {lanes(d, type), lanes(d, type)});
    request.src0.blockStride = request.dst.blockStride = 1;
    aicore_reduce_all(d.at("ReduceAll"), request, d.tensor(type), reducer, reducer != ReduceType::SUM && d.flag());
    if (d.flag()) aicore_vector_result(d.at("GetResult"), d.upTo(VectorResult::ExtremeIndex), d.type({type}));
  });
}

TEST_CASE("fuzz: Gather, Scatter and Gatherb") {
  fuzzKernel(kNewerChips, [](Draw &d) {
    const Type type = d.type({Half, Float, UInt16});
    const int which = d.upTo(2);
    Request request(d, {lanes(d, type), lanes(d, type), lanes(d, UInt32)}, which == 2 ? Forms::Mask : Forms::Either);
    request.src0.blockStride = request.src1.blockStride = 1;
    if (which == 2) aicore_gather_blocks(d.at("Gatherb"), request);
    else (which == 0 ? aicore_gather : aicore_scatter)(d.at("Gather"), request, d({0, 32}));
  });
}

TEST_CASE("fuzz: GatherMask") {
  fuzzKernel(kNewerChips, [](Draw &d) {
    const Type type = d.type({Half, UInt16});
    const bool counts = d.flag();
    const GatherMaskCall request{d.tensor(type), d.tensor(type), d.flag() ? d.tensor(d.type({UInt16})) : nullptr,
                                 d({1, 3, 7}),   counts,         d({counts ? 200 : 0}),
                                 d({1, 2}),      d({1, 2}),      d({8}),
                                 d({0, 1})};
    aicore_gather_mask(d.at("GatherMask"), &request);
  });
}

TEST_CASE("fuzz: VectorPadding") {
  fuzzKernel({"310p"}, [](Draw &d) {
    const Type type = d.type({Half, Float, Int32});
    aicore_pad_blocks(d.at("VectorPadding"), Request(d, {lanes(d, type), lanes(d, type)}), d({0, 1, 2}), d.flag());
  });
}

TEST_CASE("fuzz: Brcb and CreateVecIndex") {
  fuzzKernel(kNewerChips, [](Draw &d) {
    const Type type = d.type({Half, Float, Int32});
    if (d.flag()) aicore_broadcast_blocks(d.at("Brcb"), Request(d, {lanes(d, type), lanes(d, type)}, Forms::Mask));
    else
      aicore_create_index(d.at("CreateVecIndex"), Request(d, {lanes(d, type), {OperandKind::Scalar, nullptr, d({5})}}));
  });
}

TEST_CASE("fuzz: Transpose") {
  fuzzKernel(kNewerChips, [](Draw &d) {
    const Type type = d.type({Half, Int8, Float});
    const TransposeCall request{d.tensor(type), d.tensor(type), d.tensor(UInt8), d.upTo(TransposeKind::Other),
                                d({1, 2}),      d({1, 4}),      d({16, 2}),      d({16})};
    aicore_transpose(d.at("Transpose"), &request);
  });
}

TEST_CASE("fuzz: TransDataTo5HD") {
  fuzzKernel(kAllChips, [](Draw &d) {
    const Type type = d.type({Half, Int8, Float});
    std::array<std::array<Tensor, 16>, 2> tensors;
    std::array<std::array<uint64_t, 16>, 2> addresses{};
    std::array<BlockList, 2> lists;
    const int form = d.upTo(2);
    for (size_t side = 0; side < 2; ++side) {
      tensors[side].fill(*d.tensor(type));
      for (int64_t i = 1; i < 16; ++i) tensors[side][i].offset = 32 * i + 4096 * static_cast<int64_t>(side);
      addresses[side].fill(reinterpret_cast<uintptr_t>(aicore_address(d.at("GetPhyAddr"), &tensors[side][1])));
      addresses[side][7] += d({32});
      lists[side] = form == 0   ? BlockList{.tensors = tensors[side].data()}
                    : form == 1 ? BlockList{.addresses = addresses[side].data()}
                                : BlockList{.stored = d.tensor(UInt64)};
    }
    const BlockTransposeCall request{lists[0], lists[1], type, d.flag(), d.flag(), d({1, 2}), d({0, 16}), d({0, 16})};
    aicore_transpose_blocks(d.at("TransDataTo5HD"), &request);
  });
}

TEST_CASE("fuzz: sorting") {
  fuzzKernel(kAllChips, [](Draw &d) {
    const Type type = d.type();
    const Tensor *dst = d.tensor(type), *src = d.tensor(type);
    if (d.flag()) aicore_sort32(d.at("Sort32"), dst, src, d.tensor(UInt32), d({1, 3}));
    else aicore_proposals(d.at("Proposals"), d.upTo(ProposalAction::Sort), dst, src, d({1, 3}), d({0, 4}));
  });
}

TEST_CASE("fuzz: merging") {
  fuzzKernel(kAllChips, [](Draw &d) {
    const Type type = d.type();
    const auto length = [&] { return int64_t{static_cast<uint16_t>(d({16}))}; };
    const MergeCall request{d.tensor(type),
                            {d.tensor(type), d.tensor(type), d.tensor(type), d.tensor(type)},
                            {length(), length(), length(), length()},
                            d.flag(),
                            d.flag(),
                            d({3, 7, 15, 15}),
                            d({1, 1, 2})};
    aicore_merge(d.at("MrgSort"), &request);
  });
}

} // namespace aicore::test
