#include "ward/cuda/GroupStream.h"

#include <utility>

#include "compute/Parallel.h"
#include "ward/cuda/CentroidWard.h"
#include "ward/cuda/MatrixWard.h"

namespace coppice::cuda {
namespace {

bool isPrecomputed(const GroupShape& shape) {
  return geometryOf(shape.metric) == Geometry::Matrix;
}

std::int32_t widthOf(const GroupShape& shape) {
  return paddedWidth(preparedColumns(shape.capacity, shape.columns, shape.metric));
}

std::int64_t preparedNumbers(const GroupShape& shape) {
  return (isPrecomputed(shape) ? shape.sets * shape.capacity : shape.totalRows) * widthOf(shape);
}

/// The arrays that cross the bus, laid out alike on both sides so that each direction is one copy.
struct Transfer {
  std::int32_t* rows;
  std::int64_t* starts;
  double* heightFactors;
  float* prepared;
  double* trees;
  std::int32_t* labels;
  std::int32_t* counts;

  Transfer(Carver& memory, const GroupShape& shape)
      : rows(memory.take<std::int32_t>(shape.sets)),
        starts(memory.take<std::int64_t>(shape.sets)),
        heightFactors(memory.take<double>(shape.sets)),
        prepared(memory.take<float>(preparedNumbers(shape))),
        trees(memory.take<double>(shape.sets * (shape.capacity - 1) * 4)),
        labels(memory.take<std::int32_t>(shape.sets * shape.capacity)),
        counts(memory.take<std::int32_t>(shape.sets)) {}
};

struct OnCard {
  Transfer transfer;
  float* distances = nullptr;
  Workspace matrixWork;
  CentroidWorkspace centroidWork;

  OnCard(Carver& memory, const GroupShape& shape, const Tuning& tuning) : transfer(memory, shape) {
    if (shape.isMatrixFree(tuning)) {
      centroidWork = carveCentroidWorkspace(memory, shape.capacity);
      return;
    }
    const std::int64_t entries = shape.sets * shape.capacity * paddedWidth(shape.capacity);
    distances = isPrecomputed(shape) ? transfer.prepared : memory.take<float>(entries);
    matrixWork = carveMatrixWorkspace(memory, shape.sets, shape.capacity, tuning, distances);
  }
};

void copySpan(void* to, const void* from, const void* fromEnd, cudaStream_t stream) {
  const auto* start = static_cast<const std::byte*>(from);
  copyAsync(static_cast<std::byte*>(to), start, static_cast<const std::byte*>(fromEnd) - start, stream);
}

void prepareGroup(const Group& group, const Transfer& host) {
  std::int64_t start = 0;
  for (std::int64_t set = 0; set < group.shape.sets; ++set) {
    host.rows[set] = group.sets[set].rows;
    host.starts[set] = start;
    start += isPrecomputed(group.shape) ? group.shape.capacity : group.sets[set].rows;
  }
  const std::int32_t width = widthOf(group.shape);
  forEach(group.shape.sets, 1, [&](std::int64_t set) {
    float* out = host.prepared + host.starts[set] * width;
    host.heightFactors[set] = prepare(group.sets[set], group.shape.metric, out, width);
  });
}

cudaStream_t newStream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return stream;
}

}  // namespace

bool GroupShape::isMatrixFree(const Tuning& tuning) const {
  return geometryOf(metric) == Geometry::Euclidean && capacity > tuning.matrixRows;
}

std::size_t GroupShape::uploadBytes() const {
  return preparedNumbers(*this) * sizeof(float);
}

std::size_t GroupShape::cardBytes(const Tuning& tuning) const {
  Carver measure;
  const OnCard arrays(measure, *this, tuning);
  return measure.bytes();
}

GroupStream::GroupStream(const Tuning& tuning) : tuning_(tuning), stream_(newStream(), cudaStreamDestroy) {}

void GroupStream::submit(Group group, const std::optional<CutRule>& cut, const Progress& progress) {
  const GroupShape shape = group.shape;
  Carver measure;
  const Transfer measured(measure, shape);
  Carver cardMemory(card_.reserve(shape.cardBytes(tuning_)));
  Carver hostMemory(host_.reserve(measure.bytes()));
  const OnCard card(cardMemory, shape, tuning_);
  const Transfer host(hostMemory, shape);
  const Transfer& onCard = card.transfer;
  cudaStream_t stream = stream_.get();

  prepareGroup(group, host);
  copySpan(onCard.rows, host.rows, host.prepared + preparedNumbers(shape), stream);
  const Batch batch{.sets = shape.sets,
                    .capacity = shape.capacity,
                    .rows = onCard.rows,
                    .heightFactors = onCard.heightFactors,
                    .cut = cut.value_or(CutRule{}),
                    .trees = onCard.trees,
                    .labels = cut ? onCard.labels : nullptr,
                    .counts = onCard.counts};
  const Points points{onCard.prepared, onCard.starts, widthOf(shape)};
  if (shape.isMatrixFree(tuning_)) {
    linkCentroids(batch, points, card.centroidWork, tuning_, stream, progress);
  } else {
    if (!isPrecomputed(shape)) computeDistances(batch, points, geometryOf(shape.metric), card.distances, stream);
    linkMatrices(batch, {card.distances, paddedWidth(shape.capacity)}, card.matrixWork, tuning_, stream, progress);
  }
  copySpan(host.trees, onCard.trees, onCard.counts + shape.sets, stream);
  inFlight_ = std::move(group);
  hasLabels_ = cut.has_value();
}

void GroupStream::collect() {
  const Group group = std::exchange(inFlight_, {});
  if (group.sets.empty()) return;
  check(cudaStreamSynchronize(stream_.get()), "link the sets");
  Carver hostMemory(host_.reserve(0));
  const Transfer host(hostMemory, group.shape);
  forEach(group.shape.sets, 1, [&](std::int64_t set) {
    Clustering& result = *group.results[set];
    result.tree = readMatrix(host.rows[set], host.trees + set * (group.shape.capacity - 1) * 4);
    if (!hasLabels_) return;
    const std::int32_t* labels = host.labels + set * group.shape.capacity;
    result.labels.assign(labels, labels + host.rows[set]);
    result.count = host.counts[set];
  });
}

void GroupStream::abandon() noexcept {
  cudaStreamSynchronize(stream_.get());
  inFlight_ = {};
}

bool GroupStream::release() {
  const bool held = card_.bytes() > 0;
  card_.release();
  host_.release();
  return held;
}

}  // namespace coppice::cuda
