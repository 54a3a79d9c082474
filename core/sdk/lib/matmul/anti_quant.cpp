// The 310P's product of half and int8_t. B is widened in the local workspace, a part of a row at a time.
#include "aicore/vector_abi.h"
#include "rules.h"
#include "staging.h"

namespace aicore::sdk::matmul {

using abi::OperandKind;
using abi::Pipe;

void Client::stageAntiQuantised(Job &job) {
  const abi::Site &site = job.site;
  if (!antiQuant_ || !isSet(localWorkspace_) || link_ == nullptr) {
    fail(site, abi::Fault::ParameterRange, "the Matmul cannot turn its B of int8_t into half",
         "Call REGIST_MATMUL_OBJ, SetLocalWorkspace, and SetAntiQuantScalar or SetAntiQuantVector first.");
  }
  matmul::Factor &b = job.b;
  const MatmulConfig &config = definition_->fixed.cfg;
  const bool hasOffset = config.hasAntiQuantOffset || !config.doMultiDataLoad;
  const auto [rows, columns] = b.extent(job.k);
  // Each element takes three bytes: one as it comes, and two as half.
  const int64_t atOnce =
      b.isNz ? b.width : std::max(localWorkspace_.bytes / 3 / kBlockBytes * kBlockBytes, kBlockBytes);
  const abi::Tensor bytes = viewAs<int8_t>(localWorkspace_), wide = viewAs<Half>(atByte(localWorkspace_, atOnce));
  const Stored source = b, widened{stage(site, Link::kForWideB, wide, rows * columns), false, columns, perBlock(wide)};
  if (b.hasKInRows) order(site, Pipe::V, Pipe::S);
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < columns; column += atOnce) {
      const int64_t count = std::min(atOnce, columns - column);
      const abi::VectorOperand values{OperandKind::Vector, &wide};
      const auto apply = [&](const char *operation, int64_t scalar, const abi::Tensor &perColumn) {
        const abi::Tensor part = atElement(perColumn, column);
        abi::Elementwise request{values, values, {OperandKind::Scalar, nullptr, scalar}, abi::MaskForm::Count, true,
                                 false,  count};
        if (isSet(perColumn) && !b.hasKInRows) request.src1 = {OperandKind::Vector, &part};
        else if (isSet(perColumn))
          request.src1.scalar =
              *static_cast<uint16_t *>(abi::aicore_element(&site, &perColumn, row, abi::ElementAccess::Read));
        abi::aicore_barrier(&site, Pipe::V);
        abi::aicore_elementwise_as(&site, operation, &request);
      };
      copyToUb(site, {bytes, false, 0, 1}, {source.at(row, column), false, 0, 1}, 1, count, true);
      const abi::Elementwise cast{.dst = values, .src0 = {OperandKind::Vector, &bytes}, .src1 = {}, .count = count};
      abi::aicore_cast(&site, &cast, abi::RoundMode::CAST_NONE);
      if (hasOffset) apply("Add", antiQuant_->offset, antiQuant_->offsets);
      apply("Mul", antiQuant_->scale, antiQuant_->scales);
      copyFromUb(site, {widened.at(row, column), false, 0, 1}, {wide, false, 0, 1}, 1, count);
    }
  }
  static_cast<Stored &>(b) = widened;
}

} // namespace aicore::sdk::matmul
