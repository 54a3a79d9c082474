"""C = A x B in TIK. The matrices lie in GM as fractals: [K/K0, M, K0], [K/K0, N, K0] and [N/16, M, 16]."""

from tbe import tik


def matmul_tik(input_x1, input_x2, output_y, tiling, kernel_name="matmul_tik"):
    t = tik.Tik()
    m, k = input_x1["ori_shape"]
    n = input_x2["ori_shape"][1]
    in_type, out_type = input_x1["dtype"], output_y["dtype"]
    m_tile, n_tile, k_tile = (tiling[f"{axis}_tiling_size"] for axis in "mnk")
    k0 = 16 if in_type == "float16" else 32
    out_size = 4

    c_gm = t.Tensor(out_type, (n // 16, m, 16), name="C_gm", scope=tik.scope_gm)
    a_gm = t.Tensor(in_type, (k // k0, m, k0), name="A_gm", scope=tik.scope_gm)
    b_gm = t.Tensor(in_type, (k // k0, n, k0), name="B_gm", scope=tik.scope_gm)

    def multiply_tile(row, column):
        dst_l0c = t.Tensor(out_type, (n_tile // 16, m_tile, 16), name="dst_l0c", scope=tik.scope_cbuf_out)
        with t.for_range(0, tiling["k_cycle_times"], thread_num=tiling["k_thread_num"]) as k_idx:
            k1 = k_idx * k_tile // k0
            a_l1 = t.Tensor(in_type, (k_tile // k0, m_tile, k0), name="A_l1", scope=tik.scope_cbuf)
            t.data_move(a_l1, a_gm[k1, row, :], 0, k_tile // k0, m_tile, m - m_tile, 0)
            b_l1 = t.Tensor(in_type, (k_tile // k0, n_tile, k0), name="B_l1", scope=tik.scope_cbuf)
            if n - n_tile > 65535:
                # The stride would not fit its field.
                with t.for_range(0, k_tile // k0) as i:
                    t.data_move(b_l1[i, :, :], b_gm[k1 + i, column, :], 0, 1, n_tile, 0, 0)
            else:
                t.data_move(b_l1, b_gm[k1, column, :], 0, k_tile // k0, n_tile, n - n_tile, 0)
            with t.if_scope(k_idx == 0):
                t.matmul(dst_l0c, a_l1, b_l1, m_tile, k_tile, n_tile, init_l1out=True)
            with t.else_scope():
                t.matmul(dst_l0c, a_l1, b_l1, m_tile, k_tile, n_tile, init_l1out=False)
        burst, gap = m_tile * 16 * out_size // 32, (m - m_tile) * 16 * out_size // 32
        t.fixpipe(c_gm[column // 16, row, :], dst_l0c, n_tile // 16, burst, gap, 0)

    # Two cores share the columns. A thread_num of 2 doubles the buffers that are declared inside its loop.
    with t.for_range(0, 2, block_num=2) as core_id:
        with t.for_range(0, tiling["n_cycle_times"] // 2, thread_num=tiling["n_thread_num"]) as n_idx:
            with t.for_range(0, tiling["m_cycle_times"], thread_num=tiling["m_thread_num"]) as m_idx:
                multiply_tile(m_idx * m_tile, (core_id * tiling["n_cycle_times"] // 2 + n_idx) * n_tile)

    t.BuildCCE(kernel_name=kernel_name, inputs=[a_gm, b_gm], outputs=[c_gm])
    return t
