#include <algorithm>
#include <cstdlib>
#include <functional>
#include <numeric>

#include "core/Error.h"
#include "io/containers/Torch.h"

/// Any pickle gives an `Error`, or tensors that stay within their extent and lists that fill their shape.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace coppice;
  TorchContents contents;
  try {
    contents = parseTorchPickle({reinterpret_cast<const char*>(bytes), size});
  } catch (const Error&) {
    return 0;
  }
  for (const SavedTensor& tensor : contents.tensors) {
    const auto& [shape, steps, offset] = tensor.strides;
    if (!tensor.type.isNumber() || shape.size() != steps.size() || offset < 0) std::abort();
    // No storage is this large, so such a tensor is refused.
    if (tensor.extent > std::int64_t{1} << 50 || std::ranges::count(shape, 0) > 0) continue;
    std::int64_t last = offset;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) last += (shape[axis] - 1) * steps[axis];
    if (last + 1 != tensor.extent) std::abort();
  }
  for (const SavedList& list : contents.lists) {
    const std::int64_t count = std::visit([](const auto& values) { return std::ssize(values); }, list.values);
    if (count != std::reduce(list.shape.begin(), list.shape.end(), std::int64_t{1}, std::multiplies())) std::abort();
  }
  return 0;
}
