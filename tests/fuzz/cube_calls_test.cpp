#include "draw.h"

namespace aicore::test {
namespace {

using namespace abi;
using enum Type;
using enum Position;

void fuzzCube(Chips chips, const Recipe &recipe) { fuzzKernel(chips, recipe, KernelType::Cube); }

/// Between two tensors of one type.
template <typename Params>
void move(Draw &d, void (*entry)(const Site *, const Tensor *, const Tensor *, const Params *),
          std::initializer_list<Position> to, Position from, const Params &params) {
  const Type type = d.type({Half, Half, Int8, Float});
  const Tensor *dst = d.tensor(type, to), *src = d.tensor(type, {from});
  entry(d.at("Move"), dst, src, &params);
}

void configureImage(Draw &d) {
  const FeatureMap map{{d({0, 1}), d({0, 1}), d({0, 1}), d({0, 1})}, d({4, 6}), d({4, 6})};
  const auto padding = static_cast<uint64_t>(d({0}));
  const LoadRepeat repeat{d({0}), d({1, 2}), d({0, 1}), d({0, 0, 2})};
  aicore_configure_load(d.at("Configure"), &map, &padding, d.flag() ? &repeat : nullptr);
}

} // namespace

TEST_CASE("fuzz: ND2NZ") {
  fuzzKernel(
      kNewerChips,
      [](Draw &d) {
        move(d, aicore_copy_nd2nz, {A1, VECCALC}, GM,
             Nd2Nz{d({1, 2}), d({5, 16}), d({16, 40}), d({1024}), d({64}), d({16}), d({1}), d({2048})});
      },
      KernelType::Mix1To1);
}

TEST_CASE("fuzz: NZ2ND") {
  fuzzKernel(kNewerChips, [](Draw &d) {
    move(d, aicore_copy_nz2nd, {GM}, VECCALC,
         Nz2Nd{d({1, 2}), d({5, 16}), d({16, 32}), d({2}), d({16}), d({32}), d({1024})});
  });
}

TEST_CASE("fuzz: LoadData in two dimensions") {
  fuzzCube(kAllChips, [](Draw &d) {
    if (d.flag())
      move(d, aicore_load_2d, {A2, B2}, A1, Load2D{d({0, 1}), d({1, 4}), d({1, 0}), d({0}), d({0}), d({0, 1}), d({0})});
    else
      move(d, aicore_load_2d_v2, {A2, B2}, A1,
           Load2DV2{d({0}), d({0, 1}), d({2}), d({2}), d({2}), d({2}), d({0, 1}), d({0})});
  });
}

TEST_CASE("fuzz: LoadDataWithTranspose") {
  fuzzCube(kNewerChips, [](Draw &d) {
    if (d.flag())
      move(d, aicore_load_transposed, {B2}, B1, LoadTransposed{d({0}), d({1, 3}), d({1}), d({1}), d({0}), d({0})});
    else
      move(d, aicore_load_transposed_v2, {B2}, B1,
           LoadTransposedV2{d({0}), d({1, 3}), d({2}), d({1}), d({0}), d({0}), d({0})});
  });
}

TEST_CASE("fuzz: LoadData of an image on the 310") {
  fuzzCube({"310"}, [](Draw &d) {
    configureImage(d);
    move(d, aicore_load_3d_v1, {A2}, A1,
         Load3DV1{d({0}), d({0, 1}), d({0}), d({0}), d({0}), d({1}), d({1}), d({2, 3}), d({2, 3}), d({1}), d({1, 2}),
                  d({1}), d({0, 1}), d({1, 2}), d({0})});
  });
}

TEST_CASE("fuzz: LoadData of an image") {
  fuzzCube(kNewerChips, [](Draw &d) {
    configureImage(d);
    move(d, aicore_load_3d_v2, {A2, B2}, A1,
         Load3DV2{d({4, 32}), d({32, 64}), d({16}), d({0}), d({0}), d({1, 2}), d({1}), d({1, 3}), d({1, 3}), d({1}),
                  d({1}), d({0, 1}), d({0}), d({0}), d({0}), d({0})});
  });
}

TEST_CASE("fuzz: Fill") {
  fuzzCube(kAllChips, [](Draw &d) {
    const Tensor *dst = d.tensor(d.type(), {A1, A2});
    const FillBlocks params{d({1, 3}), d({1, 2}), d({0, 1})};
    aicore_fill(d.at("Fill"), dst, &params, d({0}));
  });
}

TEST_CASE("fuzz: Mmad") {
  fuzzCube(kAllChips, [](Draw &d) {
    const bool isReal = d.flag();
    const Type factor = isReal ? d.type() : d.type({Int8}), sum = d.type({isReal ? Float : Int32});
    const std::array tensors{d.tensor(sum, {CO1}), d.tensor(factor, {A2}), d.tensor(d.type({factor}), {B2}),
                             d.flag() ? d.tensor(sum, {C2}) : nullptr};
    const Mmad params{d({1, 16, 20}), d({16, 20}), d({16, 40}), d({0}), d({0}), d({0, 1}), d({0}), d({0}), d({0})};
    aicore_mmad(d.at("Mmad"), tensors[0], tensors[1], tensors[2], tensors[3], &params);
  });
}

TEST_CASE("fuzz: Fixpipe") {
  fuzzKernel(
      kNewerChips,
      [](Draw &d) {
        const auto [mode, to, from] = d.oneOf<std::tuple<QuantMode, Type, Type>>({{NoQuant, Float, Float},
                                                                                  {NoQuant, Float, Float},
                                                                                  {F322F16, Half, Float},
                                                                                  {VDEQF16, Half, Int32},
                                                                                  {REQ8, Int8, Int32}});
        const Tensor *dst = d.tensor(d.type({to}), {GM, GM, A1, VECCALC}), *src = d.tensor(d.type({from}), {CO1});
        const Fixpipe params{d({16, 32}),
                             d({6, 16}),
                             d({16}),
                             d({32}),
                             d({0, 1}),
                             mode,
                             static_cast<uint64_t>(d({0x3f800000})),
                             d({0}),
                             d({0}),
                             dst->position == VECCALC ? d({0, 1, 2}) : d({0}),
                             d({0})};
        const Nz2NdBatch batch{d({1, 2}), d({2}), d({512})};
        aicore_configure_fixpipe(d.at("Configure"), &batch, &params.deqScalar);
        const FixpipeCall request{&params,
                                  d.oneOf({FixpipeForm::V220, FixpipeForm::Arch3510}),
                                  d.upTo(OutputLayout::COLUMN_MAJOR),
                                  d.flag() ? &batch : nullptr,
                                  d({1}),
                                  mode == VDEQF16 ? d.tensor(UInt64, {C1}) : nullptr};
        aicore_fixpipe(d.at("Fixpipe"), dst, src, &request);
      },
      KernelType::Mix1To2);
}

TEST_CASE("fuzz: copies out of L0C on the 310") {
  fuzzCube({"310"}, [](Draw &d) {
    const Tensor *dst = d.tensor(d.type(), {CO2}), *src = d.tensor(d.type({Float}), {CO1});
    const Bursts bursts{d({1, 2}), d({1, 2}), d({0, 1}), d({0, 1})};
    const auto scale = static_cast<uint64_t>(d({0x3f800000}));
    const Dequantisation how{d.flag(), d.flag() ? &scale : nullptr, nullptr, d({0, 2})};
    aicore_copy_fractals(d.at("DataCopy"), dst, src, &bursts, d.flag(), &how);
  });
}

TEST_CASE("fuzz: moves in pieces") {
  fuzzCube(kNewerChips, [](Draw &d) {
    const Type type = d.type({Half});
    const Tensor *dst = d.tensor(type, {A1}), *src = d.tensor(type, {GM});
    const Repeat rows{d({1, 4}), d({32, 64}), d({8})};
    const Piece pieces[]{{Piece::Kind::Copied, src, 0, d({8}), {rows}},
                         {Piece::Kind::Padding, nullptr, d({8}), d({24}), {rows}}};
    aicore_move_pieces(d.at("Move"), dst, A1, pieces, 2);
  });
}

TEST_CASE("fuzz: the later stages of the 310B") {
  fuzzCube({"310b"}, [](Draw &d) {
    const auto limit = static_cast<uint64_t>(d({0x3c00}));
    aicore_require_among(d.at("Configure"), d.type(), ~0U);
    aicore_configure_stages(d.at("Configure"), &limit, d.tensor(d.type({Half}), {A1}), d({16}));
    const Tensor *dst = d.tensor(d.type({Half}), {GM}), *src = d.tensor(d.type({Float}), {CO1});
    const Fixpipe params{d({16}), d({5, 16}), d({16}), d({16}), d({0, 1}), F322F16};
    const FixpipeCall request{.params = &params,
                              .form = FixpipeForm::V220,
                              .layout = OutputLayout::NZ,
                              .batch = nullptr,
                              .clips = d({0, 1}),
                              .elementwise = d({1, 2})};
    aicore_fixpipe(d.at("DataCopy"), dst, src, &request);
  });
}

} // namespace aicore::test
