#include "io/OutputFile.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>
#include <utility>

#include "core/Error.h"

namespace coppice {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void failToWrite(const fs::path& target) {
  const int cause = errno;
  throw Error("{} cannot be written: {}.", target.string(), std::generic_category().message(cause));
}

fs::path resolved(fs::path path) {
  std::error_code error;
  // weakly_canonical stops at a link to a file that is yet to be written.
  constexpr int mostLinks = 40;
  for (int link = 0; link < mostLinks && fs::is_symlink(path, error); ++link) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  const fs::path whole = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : whole;
}

/// A hidden name with another ending, so that "*.h5" never picks up a draft that a kill left behind.
std::string draftPrefix(const fs::path& destination) {
  constexpr std::size_t longestName = 200;
  const std::string name = destination.filename().string();
  if (name.size() > longestName) return fmt::format(".{:x}.coppice-", std::hash<std::string>()(name));
  return fmt::format(".{}.coppice-", name);
}

/// Drafts can be large, so those of killed runs go when the same output is written again.
void removeOldDrafts(const fs::path& destination) {
  const std::string prefix = draftPrefix(destination);
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(destination.parent_path(), ignored)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with(prefix) && name.ends_with(".part")) fs::remove(entry.path(), ignored);
  }
}

}  // namespace

OutputFile::OutputFile(fs::path target) : target_(std::move(target)), destination_(resolved(target_)) {
  struct stat old {};
  const bool replaces = ::stat(destination_.c_str(), &old) == 0;
  if (!replaces && errno != ENOENT) failToWrite(target_);
  if (!target_.has_filename() || (replaces && !S_ISREG(old.st_mode))) {
    throw Error("\"{}\" cannot be written: it is not a plain file.", target_.string());
  }
  if (replaces && ::access(destination_.c_str(), W_OK) != 0) failToWrite(target_);

  removeOldDrafts(destination_);
  draft_ = destination_.parent_path() / fmt::format("{}{:08x}.part", draftPrefix(destination_), std::random_device()());
  descriptor_ = ::open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) failToWrite(target_);
  if (replaces) ::fchmod(descriptor_, old.st_mode);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!draft_.empty()) ::unlink(draft_.c_str());
}

void OutputFile::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) failToWrite(target_);
    if (written > 0) bytes.remove_prefix(written);
  }
}

void OutputFile::close() {
  if (descriptor_ >= 0 && ::close(std::exchange(descriptor_, -1)) != 0) failToWrite(target_);
}

void OutputFile::commit() {
  close();
  if (::rename(draft_.c_str(), destination_.c_str()) != 0) {
    if (errno == ENOENT)
      throw Error("{} cannot be written: its draft is gone. Is another run writing it?", target_.string());
    failToWrite(target_);
  }
  draft_.clear();
}

bool isSameFile(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing) || (!a.empty() && resolved(a) == resolved(b));
}

void refuseToOverwrite(const fs::path& input, const fs::path& output) {
  if (isSameFile(input, output)) {
    throw Error("{} is an input, and is never overwritten. Choose another output.", output.string());
  }
}

}  // namespace coppice
