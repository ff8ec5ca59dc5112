#include "ward/cuda/Group.h"

#include <algorithm>

#include "ward/cuda/CentroidWard.h"
#include "ward/cuda/MatrixWard.h"
#include "ward/cuda/Measuring.h"
#include "ward/cuda/RowProducts.h"
#include "ward/cuda/Scaling.h"

namespace coppice::cuda {
namespace {

/// The steps that a group takes, each with its share of the scratch memory.
class Steps {
public:
  Steps(const Group& group, const Tuning& tuning, Carver& memory)
      : group_(group),
        tuning_(tuning),
        largest_(group.members.front().set),
        sets_(std::ssize(group.members)),
        capacity_(std::max(group.members.front().leaves, 1)),
        measuring_{.scalar = largest_.scalar,
                   .normalize = normalizesRows(group.metric),
                   .mostRows = largest_.rows,
                   .measures = memory.take<RowMeasure>(sets_ * largest_.rows)} {
    if (usesTensorCores()) {
      carveHalves(memory);
    } else {
      carvePoints(memory);
      carveLinking(memory);
    }
  }

  void queue(Batch batch, cudaStream_t stream, const Progress& progress) const {
    batch.sets = sets_;
    batch.capacity = capacity_;
    batch.leastLeaves = group_.members.back().leaves;
    batch.members += group_.first;
    batch.heightFactors = heightFactors_;
    const auto isSquare = [](const Member& member) { return member.set.rows == member.set.columns; };
    measureGroup(batch, measuring_, std::ranges::any_of(group_.members, isSquare), stream);
    if (usesTensorCores()) return linkHalfRows(batch, measuring_.halves, matrixWork_, tuning_, stream, progress);

    if (comparesRowsOfProducts(group_.metric) && largest_.columns > 0) writeRowProducts(batch, products_, stream);
    if (geometry() != Geometry::Cosine) writeScaled(batch, scaling_, points_, stream);
    if (group_.isMatrixFree(tuning_)) return linkCentroids(batch, points_, centroidWork_, tuning_, stream, progress);
    if (geometry() != Geometry::Matrix) computeDistances(batch, points_, geometry(), distances_, stream);
    linkMatrices(batch, {distances_, paddedWidth(capacity_)}, matrixWork_, tuning_, stream, progress);
  }

private:
  [[nodiscard]] Geometry geometry() const { return geometryOf(group_.metric); }
  [[nodiscard]] bool usesTensorCores() const { return geometry() == Geometry::Cosine && bytesOf(largest_.scalar) == 2; }

  void carveHalves(Carver& memory) {
    measuring_.halves = HalfRows::carve(memory, sets_, capacity_, largest_.columns);
    matrixWork_ = carveTensorWorkspace(memory, sets_, capacity_, measuring_.halves, tuning_, Card::current());
  }

  void carvePoints(Carver& memory) {
    const Metric metric = group_.metric;
    const std::int32_t columns = geometry() == Geometry::Matrix ? capacity_ : largest_.columns;
    const std::int32_t width = preparedColumns(capacity_, columns, metric);
    const std::int64_t rows = sets_ * capacity_;
    points_ = {memory.take<float>(rows * paddedWidth(width)), paddedWidth(width)};
    if (geometry() == Geometry::Cosine) {
      measuring_.floats = points_;
      return;
    }
    heightFactors_ = memory.take<double>(sets_);
    scaling_ = {largest_.scalar, metric, nullptr, width, memory.take<unsigned long long>(sets_)};
    if (metric == Metric::Euclidean || metric == Metric::Precomputed) return;

    // These stay in float64 until centred: vectors that point nearly the same way differ in their last digits only.
    scaling_.doubles = measuring_.doubles = memory.take<double>(rows * columns);
    if (!comparesRowsOfProducts(metric)) return;
    products_ = {measuring_.doubles, columns, memory.take<double>(capacity_ > columns ? sets_ * columns * columns : 0),
                 memory.take<double>(rows * width)};
    scaling_.doubles = products_.points;
  }

  void carveLinking(Carver& memory) {
    if (group_.isMatrixFree(tuning_)) {
      centroidWork_ = carveCentroidWorkspace(memory, capacity_);
      return;
    }
    const std::int64_t entries = sets_ * capacity_ * paddedWidth(capacity_);
    distances_ = geometry() == Geometry::Matrix ? points_.values : memory.take<float>(entries);
    matrixWork_ = carveMatrixWorkspace(memory, sets_, capacity_, tuning_, distances_);
  }

  const Group& group_;
  const Tuning& tuning_;
  SetView largest_;
  std::int64_t sets_;
  std::int32_t capacity_;

  Measuring measuring_;
  RowProducts products_;
  Scaling scaling_;
  Points points_;
  double* heightFactors_ = nullptr;
  float* distances_ = nullptr;
  Workspace matrixWork_;
  CentroidWorkspace centroidWork_;
};

}  // namespace

bool Group::isMatrixFree(const Tuning& tuning) const {
  return geometryOf(metric) == Geometry::Euclidean && members.front().leaves > std::max(tuning.matrixRows, 1);
}

std::size_t Group::scratchBytes(const Tuning& tuning) const {
  Carver measure;
  const Steps steps(*this, tuning, measure);
  return measure.bytes();
}

void Group::link(const Batch& all, void* scratch, const Tuning& tuning, cudaStream_t stream,
                 const Progress& progress) const {
  Carver memory(scratch);
  Steps(*this, tuning, memory).queue(all, stream, progress);
}

}  // namespace coppice::cuda
