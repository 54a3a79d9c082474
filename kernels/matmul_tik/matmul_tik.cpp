// C = A x B in TIK. The matrices lie in GM as fractals: [K/K0, M, K0], [K/K0, N, K0] and [N/16, M, 16].
#include "tik.h"

using tik::Expr;
using tik::whole;

struct Params {
  int M, K, N;
  const char *data_type;
  int m_tiling_size, m_cycle_times, m_thread_num;
  int n_tiling_size, n_cycle_times, n_thread_num;
  int k_tiling_size, k_cycle_times, k_thread_num;
};

tik::Kernel matmul_tik(Params p) {
  const tik::Tik t;
  const int m = p.M, k = p.K, n = p.N;
  const int m_tile = p.m_tiling_size, n_tile = p.n_tiling_size, k_tile = p.k_tiling_size;
  const bool is_half = std::string(p.data_type) == "float16";
  const char *out_type = is_half ? "float32" : "int32";
  const int K0 = is_half ? 16 : 32, out_size = 4;

  auto C_gm = t.Tensor(out_type, {n / 16, m, 16}, tik::scope_gm, "C_gm");
  auto A_gm = t.Tensor(p.data_type, {k / K0, m, K0}, tik::scope_gm, "A_gm");
  auto B_gm = t.Tensor(p.data_type, {k / K0, n, K0}, tik::scope_gm, "B_gm");

  // Two cores share the columns. A thread_num of 2 doubles the buffers that are declared inside its loop.
  t.for_range(0, 2, {.block_num = 2}, [&](Expr core_id) {
    t.for_range(0, p.n_cycle_times / 2, {.thread_num = p.n_thread_num}, [&](Expr n_idx) {
      const Expr column = (core_id * p.n_cycle_times / 2 + n_idx) * n_tile;
      t.for_range(0, p.m_cycle_times, {.thread_num = p.m_thread_num}, [&](Expr m_idx) {
        const Expr row = m_idx * m_tile;
        auto dst_l0c = t.Tensor(out_type, {n_tile / 16, m_tile, 16}, tik::scope_cbuf_out, "dst_l0c");
        t.for_range(0, p.k_cycle_times, {.thread_num = p.k_thread_num}, [&](Expr k_idx) {
          const Expr k1 = k_idx * k_tile / K0;
          auto A_l1 = t.Tensor(p.data_type, {k_tile / K0, m_tile, K0}, tik::scope_cbuf, "A_l1");
          t.data_move(A_l1, A_gm[{k1, row, whole}], 0, k_tile / K0, m_tile, m - m_tile, 0);
          auto B_l1 = t.Tensor(p.data_type, {k_tile / K0, n_tile, K0}, tik::scope_cbuf, "B_l1");
          if (n - n_tile > 65535) {
            // The stride would not fit its field.
            t.for_range(0, k_tile / K0, [&](Expr i) {
              t.data_move(B_l1[{i, whole, whole}], B_gm[{k1 + i, column, whole}], 0, 1, n_tile, 0, 0);
            });
          } else {
            t.data_move(B_l1, B_gm[{k1, column, whole}], 0, k_tile / K0, n_tile, n - n_tile, 0);
          }
          t.if_scope(k_idx == 0, [&] { t.matmul(dst_l0c, A_l1, B_l1, m_tile, k_tile, n_tile, {.init_l1out = true}); });
          t.else_scope([&] { t.matmul(dst_l0c, A_l1, B_l1, m_tile, k_tile, n_tile, {.init_l1out = false}); });
        });
        t.fixpipe(C_gm[{column / 16, row, whole}], dst_l0c, n_tile / 16, m_tile * 16 * out_size / 32,
                  (m - m_tile) * 16 * out_size / 32, 0);
      });
    });
  });

  return t.BuildCCE("matmul_tik", {A_gm, B_gm}, {C_gm});
}
