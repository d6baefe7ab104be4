// __device__ and __constant__ variables, as the host reaches them.
// It differs in CUDA 12: a device pointer in place of a symbol can crash the runtime
#include "observe.hpp"

using namespace conformance;

__device__ char global8[8];
__constant__ char constant8[8];
__device__ int initialized = 42;
static char not_a_symbol[8];

__global__ void read_both(char* out) {
  for (int i = 0; i < 8; ++i) {
    out[i] = global8[i];
    out[8 + i] = constant8[i];
  }
}

static std::string seen_by_a_kernel() {
  const Block out(Side::device, dots(16));
  read_both<<<1, 1>>>(static_cast<char*>(out));
  return out.text();
}

template <class To, class From>
static void copies(const std::string& name, char (&symbol)[8], To to_symbol, From from_symbol) {
  const Block host(Side::pageable, letters(16));
  const Block device(Side::device, "0123456789012345");
  const Block out(Side::pageable, dots(16));
  MUST(cudaMemcpyToSymbol(global8, "........", 8));
  MUST(cudaMemcpyToSymbol(constant8, "........", 8));

  section(name);
  CALL(to_symbol(symbol, host, 8, 0, cudaMemcpyHostToDevice));
  CALL(to_symbol(symbol, host, 2, 6, cudaMemcpyHostToDevice));
  CALL(to_symbol(symbol, device, 2, 1, cudaMemcpyDeviceToDevice));
  CALL(to_symbol(symbol, device, 1, 4, cudaMemcpyDefault));
  CALL(from_symbol(out, symbol, 8, 0, cudaMemcpyDeviceToHost));
  CALL(from_symbol(out + 10, symbol, 3, 5, cudaMemcpyDefault));
  CALL(from_symbol(device, symbol, 4, 2, cudaMemcpyDeviceToDevice));
  SHOW(seen_by_a_kernel());
  SHOW(out.text());
  SHOW(device.text());

  section(name + ", empty or invalid");
  CALL(to_symbol(symbol, host, 0, 0, cudaMemcpyHostToDevice));
  CALL(to_symbol(symbol, host, 0, 9, cudaMemcpyHostToDevice));
  CALL(to_symbol(symbol, host, 9, 0, cudaMemcpyHostToDevice));
  CALL(to_symbol(symbol, host, 3, 6, cudaMemcpyHostToDevice));
  CALL(to_symbol(symbol, host, 8, 0, cudaMemcpyDeviceToHost));
  CALL(to_symbol(symbol, host, 8, 0, cudaMemcpyHostToHost));
  CALL(to_symbol(symbol, host, 8, 0, cudaMemcpyDeviceToDevice));
  CALL(to_symbol(not_a_symbol, host, 8, 0, cudaMemcpyHostToDevice));
  CALL(to_symbol(not_a_symbol, host, 0, 0, cudaMemcpyHostToDevice));
  CALL(to_symbol(device, host, 8, 0, cudaMemcpyHostToDevice));
  CALL(to_symbol(symbol + 1, host, 4, 0, cudaMemcpyHostToDevice));
  CALL(from_symbol(out, symbol, 0, 0, cudaMemcpyDeviceToHost));
  CALL(from_symbol(out, symbol, 9, 0, cudaMemcpyDeviceToHost));
  CALL(from_symbol(out, symbol, 3, 6, cudaMemcpyDeviceToHost));
  CALL(from_symbol(out, symbol, 8, 0, cudaMemcpyHostToDevice));
  CALL(from_symbol(out, symbol, 8, 0, cudaMemcpyDeviceToDevice));
  CALL(from_symbol(out, not_a_symbol, 8, 0, cudaMemcpyDeviceToHost));
  SHOW(seen_by_a_kernel());
  SHOW(out.text());
}

static void copies(const std::string& name, char (&symbol)[8]) {
  copies(
      "cudaMemcpyTo/FromSymbol on " + name, symbol,
      [](const void* to, const auto&... rest) { return cudaMemcpyToSymbol(to, rest...); },
      [](void* to, const void* from, auto... rest) {
        return cudaMemcpyFromSymbol(to, from, rest...);
      });
  copies(
      "cudaMemcpyTo/FromSymbolAsync on " + name, symbol,
      [](const void* to, const auto&... rest) { return cudaMemcpyToSymbolAsync(to, rest...); },
      [](void* to, const void* from, auto... rest) {
        return cudaMemcpyFromSymbolAsync(to, from, rest...);
      });
}

static void addresses(const std::string& name, char (&symbol)[8]) {
  section("host address of " + name);
  char host[16] = "ABCDEFGHI";
  CALL(cudaMemcpy(symbol, host, 8, cudaMemcpyHostToDevice));
  CALL(cudaMemcpy(host, symbol, 8, cudaMemcpyDeviceToHost));
  CALL(cudaMemset(symbol, 'x', 8));
  SHOW(seen_by_a_kernel());

  section("device address of " + name);
  size_t size = 0;
  void* address = nullptr;
  CALL(cudaGetSymbolSize(&size, symbol));
  SHOW(size);
  CALL(cudaGetSymbolAddress(&address, symbol));
  CALL(cudaMemcpy(address, host, 8, cudaMemcpyHostToDevice));
  CALL(cudaMemset(address, 'x', 3));
  SHOW(seen_by_a_kernel());
}

int main() {
  section("initial values");
  int value = -1;
  CALL(cudaMemcpyFromSymbol(&value, initialized, sizeof value));
  show("initialized", value);
  CALL(cudaMemcpyFromSymbol(&value, global8, sizeof value));
  show("start of global8", value);

  copies("global8", global8);
  copies("constant8", constant8);
  addresses("global8", global8);
  addresses("constant8", constant8);

  section("not a symbol");
  size_t size = 0;
  void* address = nullptr;
  CALL(cudaGetSymbolSize(&size, not_a_symbol));
  CALL(cudaGetSymbolAddress(&address, not_a_symbol));
  CALL(cudaMemcpyToSymbol("initialized", &value, sizeof value));
  CALL(cudaMemcpyToSymbol(&initialized, &value, sizeof value));
}
