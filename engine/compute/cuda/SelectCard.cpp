#include <unistd.h>

#include <atomic>
#include <map>
#include <mutex>

#include "compute/cuda/Runtime.h"
#include "core/Error.h"

namespace coppice::cuda {
namespace {

/// CUDA does not survive a fork, and neither would the locks that guard what we keep between calls.
void refuseForkedChild() {
  static std::atomic<pid_t> owner = 0;
  pid_t first = 0;
  if (!owner.compare_exchange_strong(first, getpid()) && first != getpid()) {
    throw Error("this process was forked from one that had already asked for CUDA");
  }
}

std::string usableCardName(int device) {
  int devices = 0;
  const cudaError_t status = cudaGetDeviceCount(&devices);
  if (status == cudaErrorInsufficientDriver) {
    throw Error("there is no NVIDIA driver, or it is too old for CUDA {}", CUDART_VERSION / 1000);
  }
  if (status == cudaErrorNoDevice) throw Error("there is no NVIDIA card");
  check(status, "start");
  if (device < 0 || device >= devices) throw Error("there is no card {}: they count from 0 to {}", device, devices - 1);

  cudaDeviceProp card{};
  check(cudaGetDeviceProperties(&card, device), "query the card");
  if (card.major * 10 + card.minor < 75) {
    throw Error("the {} has compute capability {}.{}, and Coppice needs 7.5 or later", card.name, card.major,
                card.minor);
  }
  return card.name;
}

}  // namespace

std::string selectCard(int device) {
  refuseForkedChild();
  // Asking a card for its properties takes longer than a small call.
  static std::mutex mutex;
  static std::map<int, std::string> names;
  const std::scoped_lock lock(mutex);
  if (!names.contains(device)) names.emplace(device, usableCardName(device));
  check(cudaSetDevice(device), "select the card");
  return names.at(device);
}

}  // namespace coppice::cuda
