#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "app/core/console.h"
#include "app/demos/demo_table.h"
#include "app/modes/batch_workers.h"
#include "app/modes/file_costs.h"
#include "app/modes/headless.h"
#include "app/modes/modes.h"
#include "app/os/file.h"
#include "app/os/inputs.h"

namespace kernelscope {
namespace {

namespace fs = std::filesystem;

using Item = BatchWorkers::Item;

/// A folder stands for the files directly in it, hidden ones aside.
std::vector<fs::path> inputs_in(const std::vector<fs::path>& paths) {
  std::vector<fs::path> inputs;
  for (const fs::path& path : paths) {
    std::error_code error;
    if (!fs::is_directory(path, error)) {
      inputs.push_back(path);
      continue;
    }
    std::set<fs::path> sorted;
    for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
      std::error_code ignored;  // a broken link is kept, and reported when it is read
      const bool is_skipped =
          entry.path().filename().string().starts_with('.') || entry.is_directory(ignored) || entry.is_other(ignored);
      if (!is_skipped) sorted.insert(entry.path());
    }
    if (sorted.empty()) throw InputError(about_file(path, error ? error.message() : "holds no files"));
    inputs.insert(inputs.end(), sorted.begin(), sorted.end());
  }
  return inputs;
}

/// Names the output files. An image keeps its name if the demo can write that format. Any other file gets the extension
/// of the demo's first format, which replaces its own or, if two names would then be the same, is appended.
std::vector<Item> items_for(const std::vector<fs::path>& inputs, const fs::path& folder, const DemoInfo& demo) {
  const std::string& usual = demo.formats.front();
  const auto plain_name = [&](const fs::path& input) {
    const bool is_kept = usual == ".png" && std::ranges::count(demo.formats, extension_of(input)) != 0;
    return is_kept ? input.filename() : input.filename().replace_extension(usual);
  };
  std::multiset<fs::path> plain_names;
  for (const fs::path& input : inputs) plain_names.insert(plain_name(input));
  std::vector<Item> items;
  for (const fs::path& input : inputs) {
    fs::path name = plain_name(input);
    if (plain_names.count(name) > 1 && name != input.filename()) name = input.filename() += usual;
    items.push_back({input, folder / name});
  }
  return items;
}

/// Throws if an output would overwrite an input or another output. Symbolic links are resolved, since writing follows
/// them.
void require_distinct(const std::vector<Item>& items) {
  for (const Item& item : items) note_input(item.input);
  std::map<fs::path, const Item*> outputs;
  for (const Item& item : items) {
    require_not_input(item.output);
    if (const auto [earlier, is_new] = outputs.emplace(resolved(item.output), &item); !is_new) {
      throw InputError(fmt::format("'{}' and '{}' would both be written to '{}'", earlier->second->input.string(),
                                   item.input.string(), item.output.string()));
    }
  }
}

void require_only_output(const Options& options) {
  std::error_code ignored;
  const std::string extension = extension_of(options.output);
  if (options.output.empty() || (std::ranges::count(find_demo(options.setup.demo).formats, extension) != 0 &&
                                 !fs::is_directory(options.output, ignored))) {
    const std::vector<fs::path>& files = options.setup.files;
    throw InputError(files.size() > 1 ? "several files need --output=FOLDER"
                                      : about_file(files.front(), "is a folder, so it needs --output=FOLDER"));
  }
  for (const fs::path* other : {&options.screenshot, &options.record, &options.expect, &options.save_preset}) {
    if (!other->empty()) throw InputError("--screenshot, --record, --expect and --save-preset take one --file");
  }
}

}  // namespace

bool is_batch(const Options& options) {
  const std::vector<fs::path>& files = options.setup.files;
  if (files.empty() || DemoInstance(find_demo(options.setup.demo)).file_filter() == nullptr) return false;
  std::error_code ignored;
  return files.size() > 1 || fs::is_directory(files.front(), ignored) || fs::is_directory(options.output, ignored) ||
         options.output.string().ends_with('/');
}

ExitStatus run_batch(Options options) {
  const DemoInfo& demo = find_demo(options.setup.demo);
  require_only_output(options);
  const std::vector<fs::path> inputs = inputs_in(options.setup.files);
  std::vector<Item> items = items_for(inputs, options.output, demo);
  require_distinct(items);
  options.setup.files.clear();
  const std::optional<FileCost> cost = cost_of_files(options, inputs);
  if (cost) avoid_slow_start(*cost, options.machine);

  // The workers read their first files while CUDA starts.
  BatchWorkers workers(options, items, cost.value_or(FileCost()).bytes);
  const Headless headless(options, GlNeed::kNone);
  require_folder(options.output);
  workers.finish_on(headless.machine().device);

  Json files = Json::array();
  int failed = 0;
  for (const auto& [input, output, error] : items) {
    files.push_back({{"input", input.string()}});
    files.back()[error.empty() ? "output" : "error"] = error.empty() ? output.string() : error;
    failed += error.empty() ? 0 : 1;
  }
  if (failed > 0) say(fmt::format("{} of {} files failed", failed, items.size()));
  Json json{{"demo", demo.name}};
  json.update(headless.json());
  json["files"] = files;
  if (options.json) fmt::print("{}", text_of(json));
  return failed > 0 ? kBadInput : kSuccess;
}

}  // namespace kernelscope
