#pragma once

#include <functional>
#include <map>

#include "io/containers/Container.h"
#include "io/layout/Layout.h"

namespace coppice {

/// What one file of a folder holds.
struct Look {
  bool isHdf5 = false;
  Maker maker = Maker::Unknown;
  Contents contents;
  /// One for each set.
  std::vector<Scalar> scalars;
  std::optional<FilePosition> storedAt;
  /// Why it cannot be read, or empty. It then has one set without rows.
  std::string fault;
};

/// Finds the sets in each of a folder's files, and leaves none of them open.
class FileInspector {
public:
  FileInspector(InputOptions options, Progress progress)
      : options_(std::move(options)), progress_(std::move(progress)) {}

  /// Throws only `AmbiguousInput` and `Cancelled`.
  [[nodiscard]] std::vector<Look> lookAtEach(std::span<const FileStamp> files);

private:
  /// An HDF5 file that has been opened, and its frame: all its bytes but the vectors.
  struct Model {
    Look look;
    std::string frame;
  };

  /// These fill in `look` as they go, so that its `maker` is known even if they throw.
  void lookAt(const std::shared_ptr<const InputFile>& file, Look& look) const;
  void lookAtHdf5(const std::shared_ptr<const InputFile>& file, Look& look);

  InputOptions options_;
  Progress progress_;
  /// By the size of the file.
  std::map<std::int64_t, Model> models_;
};

/// Calls `work(i)` for each i in 0..count, on so few threads that only a dozen files are being read at once.
///
/// The files for which `usesHdf5` holds come last, on the calling thread. That library lets in one thread at a time,
/// and threads that take turns in it need twice as long as one does alone.
void forEachFile(std::int64_t count, const std::function<bool(std::int64_t)>& usesHdf5,
                 const std::function<void(std::int64_t)>& work);

}  // namespace coppice
