#pragma once

#include <cstddef>
#include <cstdint>

#include "ward/MatrixBatch.h"

namespace coppice {

[[nodiscard]] std::size_t deviceWorkspaceBytes(std::int64_t sets, std::int32_t rows);

/// Links and cuts a batch in card memory, in the order of `stream`. The caller has checked the sizes. Throws `Error`.
void linkOnDevice(const MatrixBatch& batch, void* workspace, void* stream);

}  // namespace coppice
