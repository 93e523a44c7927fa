// A small GoogleTest program to try `unskip run` on an NVIDIA GPU. See docs/local-trials.md.
//
//   nvcc tests.cu -o cuda_tests -lgtest_main -lgtest

#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <chrono>
#include <thread>

#define ASSERT_CUDA(call)                                          \
  do {                                                             \
    const cudaError_t status = (call);                             \
    ASSERT_EQ(status, cudaSuccess) << cudaGetErrorString(status);  \
  } while (0)

constexpr int kThreads = 256;

__global__ void count_atomically(int *total) { atomicAdd(total, 1); }

// Every thread reads the total before any of them writes it.
__global__ void count_carelessly(int *total) {
  const int seen = *total;
  __syncthreads();
  *total = seen + 1;
}

__global__ void read_clock(int *value) { *value = static_cast<int>(clock64() / 64 % 4); }

class Gpu : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_CUDA(cudaMalloc(&value_, sizeof(int)));
    ASSERT_CUDA(cudaMemset(value_, 0, sizeof(int)));
  }

  void TearDown() override { cudaFree(value_); }

  void Fetch(int *value) {
    ASSERT_CUDA(cudaGetLastError());
    ASSERT_CUDA(cudaMemcpy(value, value_, sizeof(int), cudaMemcpyDeviceToHost));
  }

  int *value_ = nullptr;
};

TEST_F(Gpu, DISABLED_Mended) {
  int total = 0;
  count_atomically<<<1, kThreads>>>(value_);
  ASSERT_NO_FATAL_FAILURE(Fetch(&total));
  EXPECT_EQ(total, kThreads);
}

TEST_F(Gpu, WrongResult) {
  int total = 0;
  count_carelessly<<<1, kThreads>>>(value_);
  ASSERT_NO_FATAL_FAILURE(Fetch(&total));
  EXPECT_EQ(total, kThreads);
}

// It depends on the GPU's clock, and fails about one time in four.
TEST_F(Gpu, Intermittent) {
  int phase = 0;
  read_clock<<<1, 1>>>(value_);
  ASSERT_NO_FATAL_FAILURE(Fetch(&phase));
  EXPECT_NE(phase, 0);
}

TEST_F(Gpu, NeedsTwoDevices) {
  int devices = 0, reachable = 0;
  ASSERT_CUDA(cudaGetDeviceCount(&devices));
  if (devices < 2) GTEST_SKIP() << "it needs a second GPU";
  ASSERT_CUDA(cudaDeviceCanAccessPeer(&reachable, 0, 1));
  EXPECT_TRUE(reachable);
}

// The kernel ends at once. The host then waits for a value that nothing will write.
TEST_F(Gpu, HostHang) {
  count_atomically<<<1, kThreads>>>(value_);
  int total = 0;
  ASSERT_NO_FATAL_FAILURE(Fetch(&total));
  while (total != kThreads + 1) std::this_thread::sleep_for(std::chrono::seconds(1));
}
