// Launch configurations, function attributes, occupancy, arguments, and device printf.
// It differs in CUDA 12: an impossible grid gives cudaErrorInvalidConfiguration
#include "observe.hpp"

using namespace conformance;

__device__ unsigned threads_run;

__global__ void count() { atomicAdd(&threads_run, 1u); }

__global__ void count_with_1k_shared() {
  __shared__ unsigned ones[256];
  ones[threadIdx.x] = 1;
  __syncthreads();
  atomicAdd(&threads_run, ones[blockDim.x - 1 - threadIdx.x]);
}

/// Observes a launch, the wait for it, and how many threads ran.
#define LAUNCH(kernel, ...)                 \
  do {                                      \
    kernel<<<__VA_ARGS__>>>();              \
    counted(#kernel " with " #__VA_ARGS__); \
  } while (false)

static void counted(const std::string& label) {
  launched(label);
  unsigned threads = 0;
  MUST(cudaMemcpyFromSymbol(&threads, threads_run, sizeof threads));
  show(label + ", threads run", threads);
  threads = 0;
  MUST(cudaMemcpyToSymbol(threads_run, &threads, sizeof threads));
}

static void configurations() {
  section("configuration");
  LAUNCH(count, 3, 5);
  LAUNCH(count, dim3(2, 3, 4), dim3(4, 3, 2));
  LAUNCH(count, 0, 1);
  LAUNCH(count, 1, 0);
  LAUNCH(count, dim3(1, 0, 1), 1);
  LAUNCH(count, 1, 1024);
  LAUNCH(count, 1, 1025);
  LAUNCH(count, 1, dim3(32, 32));
  LAUNCH(count, 1, dim3(32, 33));
  LAUNCH(count, 1, dim3(1, 1, 64));
  LAUNCH(count, 1, dim3(1, 1, 65));
  LAUNCH(count, dim3(1, 65535), 1);
  LAUNCH(count, dim3(1, 65536), 1);
  LAUNCH(count, dim3(1, 1, 65536), 1);
  LAUNCH(count, 1u << 31, 1);
  LAUNCH(count, 1, 1, 48 * 1024);
  LAUNCH(count, 1, 1, 48 * 1024 + 1);
  LAUNCH(count, 1, 1, 1 << 20);
  LAUNCH(count_with_1k_shared, 1, 256, 47 * 1024);
  LAUNCH(count_with_1k_shared, 1, 256, 48 * 1024);

  section("two launches");
  count<<<0, 1>>>();
  count<<<1, 1>>>();
  counted("an invalid one, then a valid one");
}

static void occupancy() {
  section("occupancy");
  int grid = 0;
  int block = 0;
  CALL(cudaOccupancyMaxPotentialBlockSize(&grid, &block, count));
  SHOW(grid > 0 && block > 0 && block <= 1024 && block % 32 == 0);
  CALL(cudaOccupancyMaxPotentialBlockSize(&grid, &block, count, 0, 128));
  SHOW(grid > 0 && block > 0 && block <= 128);
  CALL(cudaOccupancyMaxPotentialBlockSize(&grid, &block, count, 1 << 20));
  SHOW(grid == 0 && block == 0);
  int blocks = -1;
  CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, 256, 0));
  SHOW(blocks > 0);
  blocks = -1;
  CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, 1025, 0));
  show("blocks of 1025 threads (-1 before)", blocks);
  blocks = -1;
  CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, 256, 1 << 20));
  show("blocks with 1 MiB of shared memory (-1 before)", blocks);
  CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, 0, 0));
}

static void attributes() {
  section("attributes");
  CALL(cudaFuncSetCacheConfig(count, cudaFuncCachePreferShared));
  CALL(cudaFuncSetCacheConfig(count, static_cast<cudaFuncCache>(99)));
  CALL(cudaFuncSetAttribute(count, cudaFuncAttributePreferredSharedMemoryCarveout, 50));
  CALL(cudaFuncSetAttribute(count, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
  CALL(cudaFuncSetAttribute(count, static_cast<cudaFuncAttribute>(0), 0));
  CALL(cudaFuncSetAttribute(count, cudaFuncAttributeMaxDynamicSharedMemorySize, -2));
  CALL(cudaFuncSetAttribute(count, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  CALL(cudaFuncSetAttribute(count, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 * 1024));
  LAUNCH(count, 1, 1, 64 * 1024);
  LAUNCH(count, 1, 1, 64 * 1024 + 1);
  LAUNCH(count_with_1k_shared, 1, 256, 60 * 1024);
  CALL(cudaFuncSetAttribute(count, cudaFuncAttributeMaxDynamicSharedMemorySize, 0));
  LAUNCH(count, 1, 1, 16);
}

struct Tracked {
  static inline int made = 0;
  static inline int copied = 0;
  static inline int destroyed = 0;
  unsigned step = 1;
  Tracked() { ++made; }
  Tracked(const Tracked& other) : step(other.step) { ++copied; }
  ~Tracked() { ++destroyed; }
};

__global__ void take(Tracked argument) {
  // A thread's change must stay in its own copy.
  atomicAdd(&threads_run, argument.step++);
}

static void lifetimes() {
  show("counts before any wait", "made " + to_text(Tracked::made) + ", copied " +
                                     to_text(Tracked::copied) + ", destroyed " +
                                     to_text(Tracked::destroyed));
  Tracked::made = Tracked::copied = Tracked::destroyed = 0;
  counted("take");
  show("calls during the wait", Tracked::made + Tracked::copied + Tracked::destroyed);
}

static void arguments() {
  const Tracked named;
  Tracked::made = 0;
  section("a named argument, 2 blocks of 4");
  take<<<2, 4>>>(named);
  lifetimes();
  section("a temporary argument, 2 blocks of 4");
  take<<<2, 4>>>(Tracked());
  lifetimes();
  section("a named argument, 0 blocks");
  take<<<0, 4>>>(named);
  lifetimes();
}

__global__ void print() {
  for (int i = 0; i < 3; ++i) printf("printf / line %d: in order\n", i);
  printf("printf / formats: %5d|%-4u|%#x|%lld|%.2f|%g|%c|%s|%%\n", -12, 7u, 255, 1LL << 40, 1.5f,
         0.25, 'c', "text");
  printf("printf / two arguments: %d %d\n", 1, 2);
}

int main() {
  configurations();
  occupancy();
  attributes();
  arguments();
  section("printf");
  print<<<1, 1>>>();
  CALL(cudaDeviceSynchronize());
}
