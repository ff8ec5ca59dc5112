#include "jobs/OpenFile.h"

#include <QDir>
#include <QFile>
#include <QStandardPaths>

#include "io/OutputFile.h"

namespace coppice {
namespace {

QByteArray contentsOf(const QString& path) {
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// HDF5 wants a file. It stays in the cache, so that commands and result files that name it go on working.
std::filesystem::path unpackSample() {
  const QDir cache(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/coppice");
  const QByteArray sample = contentsOf(":/sample/sample.h5");
  std::filesystem::path path = cache.filesystemAbsolutePath() / "sample.h5";
  if (contentsOf(cache.filePath("sample.h5")) != sample) {
    cache.mkpath(".");
    OutputFile file(path);
    file.append({sample.constData(), static_cast<std::size_t>(sample.size())});
    file.commit();
  }
  return path;
}

std::shared_ptr<const SetList> listSets(const Source& source) {
  auto list = std::make_shared<SetList>();
  for (SetIndex set = 0; set < source.size(); ++set) {
    list->names.push_back(source.name(set));
    list->rows.push_back(source.rows(set));
  }
  return list;
}

ForestPtr forestOf(StoredResult& stored, const Source& source) {
  std::vector<SetResult> results;
  results.reserve(stored.sets.size());
  for (std::size_t index = 0; index < stored.sets.size(); ++index) {
    const SetIndex set = stored.sets[index];
    results.push_back({set, source.rows(set), std::move(stored.trees[index])});
  }
  return Forest(source.size()).with(std::move(results));
}

}  // namespace

OpenedFile openFile(const OpenRequest& request, const Progress& progress) {
  const std::filesystem::path path = request.path.empty() ? unpackSample() : request.path;
  OpenedFile file{request};
  if (isResultFile(path)) {
    StoredResult stored = readResult(path, progress);
    file.source = openSourceOf(stored, path, progress);
    file.provenance = stored.provenance;
    file.forest = forestOf(stored, *file.source);
    // A shard's trees may begin anywhere.
    if (request.firstSet == 0 && !stored.sets.empty()) file.request.firstSet = stored.sets.front();
  } else {
    file.source = std::make_shared<Source>(path, request.input, progress);
    file.forest = std::make_shared<Forest>(file.source->size());
  }
  if (file.source->size() == 0) throw Error("{}: it holds no sets.", path.string());
  if (request.firstSet >= file.source->size()) {
    throw Error("{}: there is no set {}; its sets are 0 to {}.", path.string(), request.firstSet,
                file.source->size() - 1);
  }
  file.sets = listSets(*file.source);
  return file;
}

}  // namespace coppice
