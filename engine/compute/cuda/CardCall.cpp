#include "compute/cuda/CardCall.h"

#include <algorithm>
#include <cstring>
#include <list>
#include <mutex>

#include "compute/Parallel.h"
#include "compute/cuda/CardMemory.h"
#include "core/Error.h"

namespace coppice {
namespace {

using namespace cuda;

/// CUDA may read the source of a queued copy at any time until the stream gets there. So the bytes travel in pinned
/// parcels of our own, each of which is used again once its copy has arrived.
class Parcels {
public:
  /// Never destroyed, as CUDA may have shut down by the time that would happen.
  static Parcels& forMessageOf(std::size_t bytes) {
    static auto* small = new Parcels(smallBytes, 32);
    static auto* large = new Parcels(32 * smallBytes, 1);
    return bytes < longMessageBytes ? *small : *large;
  }

  void send(std::byte* to, std::span<const std::byte> bytes, cudaStream_t stream) {
    for (std::size_t sent = 0; sent < bytes.size(); sent += parcelBytes_) {
      sendParcel(to + sent, bytes.subspan(sent, std::min(parcelBytes_, bytes.size() - sent)), stream);
    }
  }

private:
  static constexpr std::size_t smallBytes = 1 << 20;
  /// Threads fill one large parcel with such a message. For 29 MB of queries, an H200 then waits 1 ms and not 4.
  static constexpr std::size_t longMessageBytes = 8 << 20;

  struct Parcel {
    int device = 0;
    Buffer memory{Buffer::Place::PinnedHost};
    Event arrived = newEvent();
  };

  Parcels(std::size_t parcelBytes, int mostParcels) : parcelBytes_(parcelBytes), mostParcels_(mostParcels) {}

  void sendParcel(std::byte* to, std::span<const std::byte> bytes, cudaStream_t stream) {
    std::list<Parcel> held = take();
    Parcel& parcel = held.front();
    check(cudaEventSynchronize(parcel.arrived.get()), "copy to the card");
    std::byte* pinned = parcel.memory.reserve(std::max(bytes.size(), smallBytes));
    forRuns(std::ssize(bytes), smallBytes,
            [&](std::int64_t first, std::int64_t last) { std::memcpy(pinned + first, &bytes[first], last - first); });
    copyAsync(to, pinned, std::ssize(bytes), stream);
    check(cudaEventRecord(parcel.arrived.get(), stream), "copy to the card");
    const std::scoped_lock lock(mutex_);
    sent_.splice(sent_.end(), held);
  }

  std::list<Parcel> take() {
    int device = 0;
    check(cudaGetDevice(&device), "find the card");
    std::list<Parcel> held;
    const std::scoped_lock lock(mutex_);
    auto found = std::ranges::find_if(sent_, [&](const Parcel& parcel) {
      return parcel.device == device && cudaEventQuery(parcel.arrived.get()) == cudaSuccess;
    });
    if (found == sent_.end() && std::ranges::count(sent_, device, &Parcel::device) >= mostParcels_) {
      found = std::ranges::find(sent_, device, &Parcel::device);
    }
    if (found == sent_.end()) {
      held.push_back({device});
    } else {
      held.splice(held.end(), sent_, found);
    }
    return held;
  }

  std::size_t parcelBytes_;
  /// With this many of a card's parcels on their way, the sender waits for the oldest.
  int mostParcels_;
  std::mutex mutex_;
  /// Oldest first.
  std::list<Parcel> sent_;
};

}  // namespace

void sendBytes(void* to, const void* from, std::size_t bytes, const CardCall& call) {
  Parcels::forMessageOf(bytes).send(static_cast<std::byte*>(to), {static_cast<const std::byte*>(from), bytes},
                                    streamOf(call));
}

void fetchBytes(void* to, const void* from, std::size_t bytes, const CardCall& call) {
  if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, streamOf(call)), "copy from the card");
  check(cudaStreamSynchronize(streamOf(call)), "finish its work");
}

void requireOnCard(const char* name, const void* array) {
  const Card card = Card::current();
  // A fresh thread is bound to no card yet, and would be told that no pointer is in reach.
  check(cudaSetDevice(card.device), "select the card");
  cudaPointerAttributes memory{};
  check(cudaPointerGetAttributes(&memory, array), "look up a pointer");
  if (!card.reaches(memory)) throw Error("{} is not in the memory of the current card, number {}", name, card.device);
}

}  // namespace coppice
