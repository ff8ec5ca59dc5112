#pragma once

#include "cli/Command.h"
#include "pipeline/LinkFile.h"

/// What `link` and `pool` have in common.
namespace coppice {

struct FileRequest {
  std::string input;
  std::string output;
  std::string labels;
  Shard shard;
  /// Even one of one.
  bool isShard = false;
  bool verify = false;
  Settings settings;
};

/// All but the plan's options.
void addFileOptions(CLI::App& parser, FileRequest& request, const char* outputHelp);

/// A kind of output that a command writes.
struct Ending {
  std::string_view ending;
  OutputFormat format;
};

/// The format that the output's name asks for. A name of no known kind gets the first one, which is HDF5.
/// Throws for the name of a kind that is not offered.
[[nodiscard]] OutputFormat formatOf(const std::string& output, std::initializer_list<Ending> offered);

[[nodiscard]] FileJob jobOf(const FileRequest& request, OutputFormat format);

/// Such as "Linked 25 sets: 4,607 rows into 2,295 clusters in 0.28 s on CPU, 2 threads."
[[nodiscard]] std::string closingLine(const FileJob& job, const FileSummary& summary);

}  // namespace coppice
