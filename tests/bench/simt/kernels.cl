__kernel void add(__global const float *x, __global const float *y, __global float *z) {
  size_t i = get_global_id(0);
  z[i] = x[i] + y[i];
}

__kernel void reduce(__global const float *x, __global const float *y, __global float *z) {
  __local float part[256];
  size_t t = get_local_id(0);
  part[t] = x[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint step = 128; step > 0; step /= 2) {
    if (t < step) part[t] += part[t + step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) z[get_group_id(0)] = part[0];
}
