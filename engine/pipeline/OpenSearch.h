#pragma once

#include "io/Source.h"
#include "score/Search.h"

namespace coppice {

/// The message of an error from opening the queries, with a note if it names an option that has another name for them.
[[nodiscard]] std::string messageAboutQueries(const Error& error);

/// Reads the queries and, unless the path is empty, the judgements. Throws `Cancelled`, or an `Error` that names the
/// file and the place: another width, a repeated name, an empty query, a NaN, judgements that match nothing.
[[nodiscard]] Search openSearch(const Source& documents, const Source& queries, const std::filesystem::path& judgements,
                                const Progress& progress = {});

/// A search in which probes from the documents stand in for queries. Throws `Error` if there are too few documents.
[[nodiscard]] Search openProbeSearch(const Source& documents, const Progress& progress = {});

}  // namespace coppice
