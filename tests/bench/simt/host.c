// The peer's side: host KERNELS.cl NAME THREADS OUTPUTS. Like timed.h, it reads x0.bin and x1.bin, writes y.bin, and
// prints the milliseconds from copying the inputs in to copying the output back.
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static char *readFile(const char *path, size_t bytes) {
  char *data = calloc(bytes + 1, 1);
  FILE *file = fopen(path, "rb");
  if (!file || fread(data, 1, bytes, file) == 0) exit(1);
  fclose(file);
  return data;
}

static double milliseconds(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

int main(int argc, char **argv) {
  if (argc != 5) return 2;
  const size_t threads = atol(argv[3]), block = 256, inputBytes = threads * sizeof(float), outputBytes = atol(argv[4]) * sizeof(float);
  const char *source = readFile(argv[1], 1 << 16), *inputs[] = {readFile("x0.bin", inputBytes), readFile("x1.bin", inputBytes)};
  char *output = malloc(outputBytes);

  cl_platform_id platform;
  cl_device_id device;
  if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)) return 1;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  if (clBuildProgram(program, 1, &device, "", NULL, NULL)) return 1;
  cl_kernel kernel = clCreateKernel(program, argv[2], NULL);
  cl_mem buffers[3];
  for (int i = 0; i < 3; ++i) {
    buffers[i] = clCreateBuffer(context, CL_MEM_READ_WRITE, i < 2 ? inputBytes : outputBytes, NULL, NULL);
    clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]);
  }

  const double start = milliseconds();
  for (int i = 0; i < 2; ++i) clEnqueueWriteBuffer(queue, buffers[i], CL_TRUE, 0, inputBytes, inputs[i], 0, NULL, NULL);
  if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &threads, &block, 0, NULL, NULL)) return 1;
  clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, outputBytes, output, 0, NULL, NULL);
  printf("%f\n", milliseconds() - start);

  FILE *file = fopen("y.bin", "wb");
  return !file || fwrite(output, 1, outputBytes, file) != outputBytes || fclose(file) != 0;
}
