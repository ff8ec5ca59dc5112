#include "pipeline/LinkSets.h"

#include <array>
#include <thread>

#include "core/Amounts.h"
#include "pipeline/BatchBudget.h"
#include "pipeline/Channel.h"

namespace coppice {
namespace {

std::string memoryFault(std::int64_t rows) {
  return fmt::format("there is not enough memory for its {}", countOf(rows, "row"));
}

/// A batch with its memory, which goes round from reading to linking to delivery and back.
struct Slot {
  LinkedBatch batch;
  /// The sets that were read, and their places in the batch.
  SetBatch read;
  std::vector<std::size_t> places;
};

/// Reading, linking and delivery each have a plain thread. They mostly wait, and on the threads of the parallel loops
/// they would keep cores from the linker.
class Stages {
public:
  Stages(const Source& source, SetQueue& queue, Linker& linker, const LinkJob& job, const Progress& progress)
      : source_(source), queue_(queue), linker_(linker), job_(job), progress_(progress) {
    for (Slot& slot : slots_) empty_.push(&slot);
  }

  void run(const std::function<void(LinkedBatch&)>& deliver) {
    const std::stop_callback forward(progress_.stop, [this] { stop_.request_stop(); });
    {
      std::jthread reader;
      std::jthread linker;
      // Started under guard: if the second cannot start, the first must be stopped before it is joined.
      guarded([&] {
        reader = std::jthread([this] { guarded([this] { readAll(); }); });
        linker = std::jthread([this] { guarded([this] { linkAll(); }); });
        while (Slot* slot = linked_.pop(stop_.get_token())) {
          deliver(slot->batch);
          empty_.push(slot);
        }
      });
    }
    if (failure_) std::rethrow_exception(failure_);
    progress_.throwIfCancelled();
  }

private:
  /// The first failure stops every stage, and is the one that the caller gets.
  void guarded(const std::function<void()>& stage) {
    try {
      stage();
    } catch (...) {
      if (stop_.request_stop()) failure_ = std::current_exception();
    }
  }

  void readAll() {
    // On a few cores, smaller batches link as fast, and a promoted set waits less.
    const double perCore = 2 << 20;
    const double most =
        onGpu_ ? BatchBudget::mostBytes
               : std::min(BatchBudget::mostBytes, perCore * std::max(2U, std::thread::hardware_concurrency()));
    for (double bytes = 0;; bytes = std::clamp(4 * bytes, most / 16, most)) {
      Slot* slot = empty_.pop(stop_.get_token());
      slot->batch.sets = queue_.take(BatchBudget(source_, bytes));
      if (slot->batch.sets.empty()) return read_.push(nullptr);
      read(*slot);
      read_.push(slot);
    }
  }

  void read(Slot& slot) const {
    LinkedBatch& batch = slot.batch;
    batch.results.assign(batch.sets.size(), {});
    for (std::size_t i = 0; i < batch.sets.size(); ++i) {
      batch.results[i].fault = refusalOf(source_, batch.sets[i], linker_, job_.recipe).value_or("");
    }
    try {
      readSound(slot);
    } catch (const Error&) {
      markUnreadable(slot);
      readSound(slot);
    } catch (const std::bad_alloc&) {
      markUnreadable(slot);
      readSound(slot);
    }
  }

  void readSound(Slot& slot) const {
    std::vector<SetIndex> sets;
    slot.places.clear();
    for (std::size_t i = 0; i < slot.batch.sets.size(); ++i) {
      if (!slot.batch.results[i].fault.empty()) continue;
      sets.push_back(slot.batch.sets[i]);
      slot.places.push_back(i);
    }
    source_.read(sets, job_.recipe.metric, slot.read);
  }

  /// A damaged chunk or a broken link spoils only the sets that lie in it.
  void markUnreadable(Slot& slot) const {
    for (const std::size_t i : slot.places) {
      if (stop_.stop_requested()) throw Cancelled();
      try {
        source_.read({&slot.batch.sets[i], 1}, job_.recipe.metric, slot.read);
      } catch (const Error& error) {
        std::string_view cause = error.what();
        if (cause.ends_with('.')) cause.remove_suffix(1);
        slot.batch.results[i].fault = fmt::format("it cannot be read ({})", cause);
      } catch (const std::bad_alloc&) {
        slot.batch.results[i].fault = memoryFault(source_.rows(slot.batch.sets[i]));
      }
    }
  }

  /// The check of a set's shape cannot foresee all memory, such as what threads take under `ulimit -v`. If it runs out
  /// all the same, the sets go one by one, to find those that are too large.
  [[nodiscard]] std::vector<LinkedSet> link(std::span<const SetView> sets, const Progress& progress) {
    try {
      return linker_.link(sets, job_.recipe, job_.cut, progress);
    } catch (const std::bad_alloc&) {
      if (sets.size() == 1) return {{.fault = memoryFault(sets.front().rows)}};
    }
    std::vector<LinkedSet> results;
    for (const SetView& set : sets) results.push_back(std::move(link({&set, 1}, {progress.stop}).front()));
    return results;
  }

  void linkAll() {
    const auto total = static_cast<double>(queue_.total());
    double done = 0;
    while (Slot* slot = read_.pop(stop_.get_token())) {
      LinkedBatch& batch = slot->batch;
      const auto size = static_cast<double>(batch.sets.size());
      const Progress within{stop_.get_token(), [&](double share) { progress_.report((done + share * size) / total); }};
      std::vector<LinkedSet> results = link(slot->read.sets, within);
      within.report(1);
      done += size;

      batch.vectors.assign(batch.sets.size(), {});
      for (std::size_t i = 0; i < results.size(); ++i) {
        batch.results[slot->places[i]] = std::move(results[i]);
        batch.vectors[slot->places[i]] = slot->read.sets[i];
      }
      batch.engine = linker_.status();
      linked_.push(slot);
    }
    linked_.push(nullptr);
  }

  const Source& source_;
  SetQueue& queue_;
  Linker& linker_;
  const LinkJob& job_;
  const Progress& progress_;
  const bool onGpu_ = linker_.status().onGpu;

  std::array<Slot, 3> slots_;
  Channel<Slot*> empty_;
  /// A null slot ends each of these.
  Channel<Slot*> read_;
  Channel<Slot*> linked_;
  std::stop_source stop_;
  std::exception_ptr failure_;
};

}  // namespace

Workload workloadOf(const Source& source, Metric metric) {
  Workload workload;
  for (SetIndex set = 0; set < source.size(); ++set) workload.add(source.rows(set), source.dimensions(), metric);
  return workload;
}

std::optional<std::string> refusalOf(const Source& source, SetIndex set, const Linker& linker, const Recipe& recipe) {
  return linker.refusal(source.rows(set), source.columns(set, recipe.metric), recipe);
}

void linkSets(const Source& source, SetQueue& queue, Linker& linker, const LinkJob& job,
              const std::function<void(LinkedBatch&)>& deliver, const Progress& progress) {
  Stages(source, queue, linker, job, progress).run(deliver);
}

}  // namespace coppice
