#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/Error.h"
#include "core/Progress.h"
#include "core/SetIndex.h"
#include "io/Array.h"
#include "io/Buffer.h"

namespace coppice {

struct InputOptions {
  /// The dataset, or group of datasets, that holds the vectors; empty to have it found.
  std::string dataset;
  /// A .npy or JSON list of the rows in each set.
  std::filesystem::path lengths;
  bool keepPadding = false;

  bool operator==(const InputOptions&) const = default;
};

/// One way to read a file.
struct Candidate {
  /// What to pass as `InputOptions::dataset`.
  std::string dataset;
  /// Such as "[3, 30, 24] float32" or "120 datasets [n, 128] float16".
  std::string shape;
};

class AmbiguousInput : public Error {
public:
  AmbiguousInput(const std::filesystem::path& path, std::vector<Candidate> candidates);
  [[nodiscard]] const std::vector<Candidate>& candidates() const { return *candidates_; }

private:
  std::shared_ptr<const std::vector<Candidate>> candidates_;
};

/// Where a set's patches lie: `height * width` rows from `firstRow`, row by row. Padding is not counted.
struct PatchGrid {
  std::int32_t firstRow = 0;
  std::int32_t height = 0;
  std::int32_t width = 0;
};

/// Sets that have been read, padding left out. Reading into the same batch again reuses its memory.
struct SetBatch {
  std::vector<SetView> sets;
  Buffer<std::byte> memory;
};

/// Enough to open an input again and to notice that it has changed.
struct Origin {
  std::filesystem::path path;
  InputOptions options;
  /// Of the sets' sizes and a sample of the bytes, so it holds for a copy of the file.
  std::string fingerprint;
  /// Seconds since 1970. A later time with the same fingerprint means a copy, or an edit that the sample missed.
  std::int64_t modified = 0;
};

/// Throws if `output` is the input or its file of lengths.
void refuseToOverwrite(const Origin& input, const std::filesystem::path& output);

/// "1 set" or "12,000 sets".
[[nodiscard]] std::string countOf(std::int64_t count, std::string_view noun);

class Layout;

/// A file of embedding sets, in any layout that Coppice knows. Vectors stay on disk until they are asked for.
/// Any thread may call any function. The file stays open as long as this lives.
class Source {
public:
  /// Throws `AmbiguousInput` where the user must choose, `Cancelled`, and `Error` for any other fault.
  explicit Source(const std::filesystem::path& path, const InputOptions& options = {}, const Progress& progress = {});
  ~Source();

  // These touch no file.

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// With absolute paths, and the dataset that was taken.
  [[nodiscard]] const Origin& origin() const { return origin_; }
  /// How the file was understood, in a sentence.
  [[nodiscard]] std::string reading() const;
  [[nodiscard]] SetIndex size() const;
  /// Padding left out. It may exceed `maxRows`; `Linker::refusal` says so.
  [[nodiscard]] std::int64_t rows(SetIndex set) const;
  [[nodiscard]] std::int64_t totalRows() const;
  [[nodiscard]] std::int64_t dimensions() const;
  /// The set's width as `read` gives it: `dimensions`, but a padded matrix of distances loses columns with its rows.
  [[nodiscard]] std::int64_t columns(SetIndex set, Metric metric) const;
  [[nodiscard]] ElementType storedType() const;
  [[nodiscard]] std::string name(SetIndex set) const;
  /// The start of a message: `docs.h5: set 41 ("faq/returns")`.
  [[nodiscard]] std::string placeOf(SetIndex set) const;
  [[nodiscard]] bool hasTokens() const;
  [[nodiscard]] std::optional<PatchGrid> grid(SetIndex set) const;

  // These read the file.

  void read(std::span<const SetIndex> sets, Metric metric, SetBatch& batch) const;
  /// One set, as `sets[0]`.
  [[nodiscard]] SetBatch read(SetIndex set, Metric metric = Metric::Cosine) const;
  /// One for each row, or none.
  [[nodiscard]] std::vector<std::string> tokens(SetIndex set) const;
  /// The PNG or JPEG file under the set's grid, or nothing.
  [[nodiscard]] std::vector<std::uint8_t> image(SetIndex set) const;
  /// x and y for each row where the file has `coords`, or none.
  [[nodiscard]] std::vector<double> coordinates(SetIndex set) const;

private:
  void requireWithinLimit(SetIndex set) const;

  std::filesystem::path path_;
  Origin origin_;
  std::unique_ptr<const Layout> layout_;
};

}  // namespace coppice
