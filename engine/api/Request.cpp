#include "Request.h"

#include <algorithm>
#include <chrono>
#include <future>
#include <sstream>

#include "compute/Parallel.h"
#include "compute/cuda/CardCall.h"
#include "core/Error.h"
#include "plan/PlanText.h"

namespace coppice::api {
namespace {

BackendChoice checkedBackend(std::string_view name) {
  if (name == "auto") return BackendChoice::Auto;
  if (name == "cpu") return BackendChoice::Cpu;
  if (name == "cuda") return BackendChoice::Cuda;
  throw Error("there is no backend \"{}\"; choose from auto, cpu, cuda", name);
}

Setting settingIn(std::string_view word) {
  const std::size_t equals = word.find('=');
  return {std::string(word.substr(0, equals)), equals < word.size() ? std::string(word.substr(equals + 1)) : "true"};
}

Aim checkedAim(const coppice_options& options, std::span<const SetView> sets) {
  std::vector<Setting> settings;
  std::istringstream words(options.pooling != nullptr ? options.pooling : "");
  for (std::string word; words >> word;) settings.push_back(settingIn(word));
  const auto lacks = [&](const char* name) { return std::ranges::count(settings, name, &Setting::name) == 0; };
  if (options.metric != nullptr) settings.push_back({"metric", options.metric});
  if (options.cut != nullptr) settings.push_back(settingIn(options.cut));
  if (options.protect != 0) settings.push_back({"protect", std::to_string(options.protect)});
  const bool isPlanned = options.plan != nullptr;
  if (options.length_power != 0 || (!isPlanned && lacks("length-power") && lacks("normalize"))) {
    settings.push_back({"length-power", fmt::format("{}", options.length_power)});
  }
  if (isPlanned) return aimOf(settings, planOfJson(options.plan, "the plan"), "the plan");
  // A caller who names no form can only take the vectors for the sets' own type.
  if (lacks("dtype") && !sets.empty()) settings.push_back({"dtype", std::string(nameOf(formOf(sets[0].scalar)))});
  return aimOf(settings);
}

}  // namespace

Request::Request(std::vector<SetView> givenSets, const coppice_options* given)
    : sets(std::move(givenSets)), options(grownStruct("options", given)), aim(checkedAim(options, sets)) {
  requireRange("device", options.device, 0);
  requireRange("threads", options.threads, 0);
  engine = {checkedBackend(options.backend != nullptr ? options.backend : "auto"), options.device, options.threads};
}

void Request::requireLinkable() const {
  for (std::size_t i = 0; i < sets.size(); ++i) {
    if (const auto fault = shapeFault(sets[i].rows, sets[i].columns, aim.recipe.metric)) {
      throw Error("set {}: {}", i, *fault);
    }
  }
  // Asking about every set's rows would take longer than linking them.
  const auto first = std::ranges::find_if(sets, &SetView::rows);
  if (options.on_card != 0 && first != sets.end()) requireOnCard("the first set", first->data);
}

void Request::requireAlike() const {
  const auto first = std::ranges::find_if(sets, &SetView::rows);
  for (auto set = first; set != sets.end(); ++set) {
    if (set->rows == 0) continue;
    if (set->columns != first->columns) {
      throw Error("set {} has {} dimensions, but set {} has {}", set - sets.begin(), set->columns, first - sets.begin(),
                  first->columns);
    }
    if (set->scalar != first->scalar) {
      throw Error("set {} is {}, but set {} is {}", set - sets.begin(), nameOf(formOf(set->scalar)),
                  first - sets.begin(), nameOf(formOf(first->scalar)));
    }
  }
}

Workload Request::workload() const {
  Workload total;
  for (const SetView& set : sets) total.add(set.rows, set.columns, aim.recipe.metric);
  return total;
}

void Request::run(const Workload& workload, const std::function<void(const Progress&)>& work) const {
  using namespace std::chrono_literals;
  const auto onThreads = [&](const Progress& progress) { withThreads(engine.threads, [&] { work(progress); }); };
  const bool watched = options.interrupted != nullptr && workload.secondsOnOneThread() > 0.1;
  // Selecting a card binds the thread to it, for torch as well, so that too is done on a thread of our own.
  if (!watched && !triesCuda(engine.backend, workload)) return onThreads({});
  std::stop_source stop;
  std::future<void> done = std::async(std::launch::async, [&] { onThreads({stop.get_token()}); });
  while (done.wait_for(50ms) != std::future_status::ready) {
    if (!stop.stop_requested() && isInterrupted()) stop.request_stop();
  }
  done.get();
  if (stop.stop_requested()) throw Cancelled();
}

void Request::drive(const Workload& workload, MemoryOptions memory,
                    const std::function<void(Driver&, const MemoryCorpus&, const Progress&)>& work) const {
  std::vector<std::string> warnings;
  const auto withDriver = [&](const Progress& progress) {
    const MemoryCorpus corpus(sets, std::move(memory));
    Driver driver(corpus, {engine, BadSets::Fail, [&](const std::string& warning) { warnings.push_back(warning); }});
    work(driver, corpus, progress);
  };
  // Work on the card stays on the caller's thread, which has selected it.
  options.on_card != 0 ? withThreads(engine.threads, [&] { withDriver({}); }) : run(workload, withDriver);
  warn(warnings);
}

MemoryOptions Request::memoryOptions() const {
  return {.dropsZeroRows = options.keep_padding == 0 && aim.recipe.metric != Metric::Euclidean,
          .card = options.on_card != 0 ? std::optional(cardCall()) : std::nullopt};
}

CardCall Request::cardCall() const {
  // Work on the card reports from the calling thread only.
  const auto askNowAndThen = [this, last = std::chrono::steady_clock::now()](double /*share*/) mutable {
    const auto now = std::chrono::steady_clock::now();
    if (now - last < std::chrono::milliseconds(50)) return;
    last = now;
    if (isInterrupted()) throw Cancelled();
  };
  return {options.stream, [this](std::size_t bytes) { return allocate(bytes); }, {.listener = askNowAndThen}};
}

void* Request::allocate(std::size_t bytes) const {
  if (options.allocate == nullptr) throw Error("options.allocate is a null pointer");
  void* memory = options.allocate(std::max<std::size_t>(bytes, 1), options.context);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

bool Request::isInterrupted() const {
  return options.interrupted != nullptr && options.interrupted(options.context) != 0;
}

}  // namespace coppice::api
