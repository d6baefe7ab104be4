// The ways to spell a launch, and the places where one may stand.
#include "expect.cuh"

__global__ void set(int* out, int value = 7) { *out = value; }

struct Pair {
  int a, b;
};
__global__ void overloaded(int* out, Pair pair) { *out = pair.a * 10 + pair.b; }
__global__ void overloaded(int* out, const float* optional) { *out = optional ? 1 : -1; }

template <class T>
struct Box {
  static constexpr int size = sizeof(T);
};

namespace ns {
template <class T, bool flag>
__global__ void choose(T* out) {
  *out = flag ? 21 : 22;
}
}  // namespace ns

template <class T>
__global__ void measure(int* out) {
  *out = T::size;
}

using Kernel = void (*)(int*, int);
struct Holder {
  Kernel kernel;
};
Kernel pick() { return set; }

template <class T>
struct Registry {
  template <class U>
  static constexpr Kernel kernel = set;
};

template <class T>
void launch_dependent(int* out) {
  Registry<Box<T>>::template kernel<T><<<1, 1>>>(out, 31);
}

template <class T>
constexpr int one() {
  return 1;
}

// Not a launch, although it has `<<<`.
template <class T>
struct Shifter;
template <class T>
int operator<<(Shifter<T> shifter, int bits);
template <class T>
struct Shifter {
  int value;
  // clang-format off
  friend int operator<<<T>(Shifter<T>, int);
  // clang-format on
};
template <class T>
int operator<<(Shifter<T> shifter, int bits) {
  return shifter.value << bits;
}

#define LAUNCH_ONE(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)

void launch_and_return(int* out) { return ::set<<<1, 1>>>(out, 13); }

void callees(const Output& out) {
  ns::choose<int, (2 > 1)><<<1, 1>>>(out.data());
  EXPECT(out[0] == 21);
  measure<Box<Box<short>>><<<1, 1>>>(out.data());
  EXPECT(out[0] == 1);
  launch_dependent<int>(out.data());
  EXPECT(out[0] == 31);

  const Kernel table[] = {nullptr, set};
  const Holder holder{set};
  const Holder* pointer = &holder;
  (*table[1])<<<1, 1>>>(out.data(), 1);
  table[1]<<<1, 1>>>(out.data() + 1, 2);
  holder.kernel<<<1, 1>>>(out.data() + 2, 3);
  pointer->kernel<<<1, 1>>>(out.data() + 3, 4);
  pick()<<<1, 1>>>(out.data() + 4, 5);
  for (int i = 0; i < 5; ++i) EXPECT(out[i] == i + 1);
}

void arguments(const Output& out) {
  set<<<1, 1>>>(out.data());
  EXPECT(out[0] == 7);
  overloaded<<<1, 1>>>(out.data(), {1, 2});
  EXPECT(out[0] == 12);
  // NOLINTNEXTLINE(modernize-use-nullptr): NULL as an argument is what is tested
  overloaded<<<1, 1>>>(out.data(), NULL);
  EXPECT(out[0] == -1);
  LAUNCH_ONE(set, out.data(), 1'000);
  EXPECT(out[0] == 1000);
}

void statements(const Output& out, int choice) {
  const Kernel kernel = set;
  // clang-format off
  if (choice == 1) (*kernel)<<<1, 1>>>(out.data(), 10);
  else ::set<<<1, 1>>>(out.data(), 20);
  EXPECT(out[0] == choice * 10);
  switch (choice) {
    case 1: set<<<1, 1>>>(out.data(), 11); break;
    default: ::set<<<1, 1>>>(out.data(), 22);
  }
  // clang-format on
  EXPECT(out[0] == choice * 11);
  launch_and_return(out.data());
  EXPECT(out[0] == 13);
}

__global__ void count_once(int* out) {
  if (blockIdx.x == 0 && threadIdx.x == 0) *out = gridDim.x * 100 + blockDim.x;
}

void configurations(const Output& out, int n) {
  // clang-format off
  count_once << <2, 3>> > (out.data());
  EXPECT(out[0] == 203);
  count_once<<<n >> 1, n < 9 ? 5 : 6>>>(out.data());
  EXPECT(out[0] == 405);
  count_once<<<one<Box<Box<int>>>(), Box<Box<char>>::size + 1>>>(out.data());
  EXPECT(out[0] == 102);
  count_once
      <<<dim3(3),  // A comment with >>>( in it.
         dim3{4},
         0, NULL>>>
      (out.data());
  EXPECT(out[0] == 304);
  // clang-format on
}

__global__ void nothing() {}

// CUDA 12.2 takes only a kernel that was cast to void*.
void through_the_api([[maybe_unused]] const Output& out) {
#if CUDART_VERSION >= 13000
  int* data = out.data();
  int value = 41;
  void* values[] = {&data, &value};
  EXPECT(cudaLaunchKernel(set, dim3(1), dim3(1), values, 0, nullptr) == cudaSuccess);
  EXPECT(out[0] == 41);
  EXPECT(cudaLaunchKernel(count_once, 6, 7, values) == cudaSuccess);
  EXPECT(out[0] == 607);
  EXPECT(cudaLaunchKernel(nothing, 1, 1, nullptr) == cudaSuccess);
#endif
}

int main() {
  const Output out;
  callees(out);
  arguments(out);
  statements(out, 1);
  statements(out, 2);
  configurations(out, 8);
  through_the_api(out);
  EXPECT((Shifter<int>{3} << 2) == 12);
  EXPECT(sizeof(R"(k<<<1, 1>>>("))") == 15);
}
