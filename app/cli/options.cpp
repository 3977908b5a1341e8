// Each option is declared once, here: its name, its help, and where its value goes.
#include "app/cli/options.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "app/cli/setup_flags.h"
#include "app/core/demo_instance.h"
#include "app/core/names.h"
#include "app/demos/demo_table.h"
#include "app/demos/plugins.h"
#include "app/report/sweep.h"
#include "kernels/runtime/errors.h"

namespace kernelscope {
namespace {

using Text = const std::string&;

constexpr Range kErrorRange{0, 1e30};

void choose_device(Text device, MachineRequest& request) {
  const bool is_ordinal = device.find_first_not_of("0123456789") == std::string::npos;
  request.ordinal = is_ordinal ? static_cast<int>(parse_integer("device", device, {0, 1e6})) : MachineRequest().ordinal;
  request.processor = static_cast<MachineRequest::Processor>(
      pick_choice("device", is_ordinal ? "cuda" : device, {"auto", "cpu", "cuda", "emulator"}));
}

Size size_of(Text text) {
  const std::size_t times = text.find_first_of("xX");
  if (times == std::string::npos) throw InputError(fmt::format("--size must be like 1280x720, not '{}'", text));
  const auto side = [](std::string_view part) { return static_cast<int>(parse_integer("size", part, {1, 16384})); };
  return {side(text.substr(0, times)), side(text.substr(times + 1))};
}

Setting source_setting(Text assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) throw InputError(fmt::format("--set must be NAME=VALUE, not '{}'", assignment));
  return {source_parameter_name(assignment.substr(0, equals)), assignment.substr(equals + 1)};
}

/// CLI11 would show a space before a value, but a port can follow --serve only after an equals sign.
struct HelpFormatter final : CLI::Formatter {
  std::string make_option_opts(const CLI::Option* option) const override { return option->get_option_text(); }
};

class Parser {
 public:
  Parser() {
    app_.set_help_flag();
    app_.allow_extras();
    app_.formatter(std::make_shared<HelpFormatter>());
    declare_general();
    declare_demo();
    declare_outputs();
    declare_checks();
  }

  Options parse(std::span<const char* const> typed) {
    // CLI11 would take the next argument, such as a demo's name, for the port.
    std::vector<const char*> arguments(typed.begin(), typed.end());
    std::ranges::replace_if(arguments, [](std::string_view word) { return word == "--serve"; }, "--serve=true");
    require_values(arguments);
    try {
      app_.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::RequiresError& error) {
      std::string message = error.what();
      message.replace(message.find("requires"), std::size("requires") - 1, "needs");
      if (!has("help") && !has("version")) throw InputError(message);
    } catch (const CLI::ParseError& error) {
      throw InputError(error.what());
    }
    setup_.leftovers = app_.remaining();
    options_.setup = checked_setup(setup_, declared());
    for (const auto& [name, value] : setup_.overridable) overridable_handlers_.at(name)(value);
    options_.is_live = !options_.setup.demo.empty() && DemoInstance(find_demo(options_.setup.demo)).has_source();
    options_.mode = chosen_mode();
    settle_tolerances();
    if (has("serve-host") && !has("serve")) throw InputError("--serve-host needs --serve");
    if (has("serve") && options_.mode == Mode::kWindow && (has("json") || has("report")))
      throw InputError("--serve cannot be used with --json or --report");
    require_live_for("report");
    require_live_for("sweep");
    options_.has_kernel_flag = has("kernel");
    for (const std::string name : {"--plugin", "--interop", "--ui-scale", "--arch", "--checks", "--timeout"}) {
      for (Text value : app_.get_option(name)->results())
        options_.restart_flags.push_back(fmt::format("{}={}", name, value));
    }
    if (options_.debug) options_.restart_flags.emplace_back("--debug");
    return options_;
  }

  [[nodiscard]] std::vector<OptionInfo> declared() const {
    std::vector<OptionInfo> all;
    for (const CLI::Option* option : app_.get_options()) {
      Text name = option->get_lnames().front();
      all.push_back({name, "--" + name + option->get_option_text(), option->get_description(),
                     overridable_handlers_.contains(name)});
    }
    return all;
  }

  [[nodiscard]] std::string help() const { return app_.help(); }

 private:
  void declare_general() {
    app_.option_defaults()->group("General");
    flag("help", "This text; after a demo's name, its parameters");
    flag("version", "The version");
    selects(Mode::kList, flag("list", "The demos"));
    selects(Mode::kInfo, flag("info", "Devices, OpenGL, and the route between them"));
    option("device", "auto|cpu|cuda|emulator|N", "Where kernels run; cuda and N never fall back to the CPU",
           [this](Text text) { choose_device(text, options_.machine); });
    option("interop", "auto|on|off", "Whether kernels write GL buffers directly; on never falls back",
           [this](Text text) { pick(options_.machine.interop, "interop", text, {"auto", "on", "off"}); });
    option("kernel", "tuned|simple", "The fast kernels, or the plain ones",
           [this](Text text) { pick(options_.kernel, "kernel", text, {"tuned", "simple"}); });
    selects(Mode::kWindow,
            overridable_option(
                "serve", "PORT", "Show the window in a browser, with no display; with no PORT, on a free one",
                [this](Text text) {
                  options_.serve_port = text == "true" ? 0 : static_cast<int>(parse_integer("serve", text, {0, 65535}));
                })
                ->option_text("[=PORT]"));
    overridable_option("serve-host", "NAME",
                       "With --serve: the host name of a proxy to accept, such as JupyterHub's; may be repeated",
                       [this](Text text) { options_.serve_hosts.push_back(text); });
    overridable_option("arch", "sm_XY", "The card that the emulator stands for (this machine's, or else sm_89)",
                       [this](Text text) { options_.emulator.set_architecture(text); });
    overridable_option("checks", "on|off",
                       "Off looks for no races or uninitialized reads and counts nothing, for speed",
                       [this](Text text) { options_.emulator.set_checks(text); });
    overridable_option("timeout", "S",
                       "Stop a launch of yours that takes longer (60, or 2 on a GPU in a window); 0 for never",
                       [this](Text text) { options_.emulator.set_timeout(text); });
  }

  void declare_demo() {
    app_.option_defaults()->group("Input");
    option("file", "PATH", "The demo's input; the filters take several, or a folder",
           [this](Text path) { setup_.files.emplace_back(path); });
    option("input", "F", "live: an image or .npy for the kernels to read", into(setup_.kernel.input));
    option("set", "NAME=VALUE", "live: one of the file's own parameters; may be repeated",
           [this](Text text) { setup_.source_settings.push_back(source_setting(text)); });
    option("define", "NAME=VALUE", "live: a macro; may be repeated",
           [this](Text text) { setup_.kernel.defines.push_back(text); });
    flag("fast-math", "live: quicker and less exact arithmetic", &setup_.kernel.fast_math);
    flag("watch", "live: repeat a headless run at each save", &options_.watch);
    option("held", "WHY", "live: show this message and wait for a save, as the window does after a fault",
           into(options_.held));
    option("plugin", "F.so", "Load demos built outside the tree; may be repeated", load_plugin);
    option("frames", "N", "How many frames to run; headless, frame k has time T + k/60",
           [this](Text text) { options_.frames = static_cast<int>(parse_integer("frames", text, {1, 1e9})); });
    option("size", "WxH", "The size of the window or the picture (1280x720)",
           [this](Text text) { options_.size = size_of(text); });
    option("seed", "N", "The seed of everything random (1)",
           [this](Text text) { setup_.seed = parse_integer("seed", text, kSeedRange); });
    option("time", "T", "The time of the first frame, in seconds (0)",
           [this](Text text) { options_.time = parse_number("time", text, {-1e9, 1e9}); });
    option("preset", "F.json", "Load a demo, parameters and camera; flags win over it", into(setup_.preset));
  }

  void declare_outputs() {
    using enum Mode;
    app_.option_defaults()->group("Output");
    selects(kCapture, option("save-preset", "F.json", "Headless: save the demo, parameters and camera",
                             into(options_.save_preset)));
    selects(kCapture, option("screenshot", "F.png", "Headless: the last frame as drawn", into(options_.screenshot)));
    selects(kCapture, option("record", "F.mp4|DIR", "Headless: every frame, through ffmpeg or as numbered PNGs",
                             into(options_.record)));
    flag("panels", "With --screenshot: the panels too", &options_.panels)->needs("--screenshot");
    option("ui-scale", "S", "The size of the panels, in place of the display's own scale",
           [this](Text text) { options_.ui_scale = static_cast<float>(parse_number("ui-scale", text, {0.5, 8})); });
    selects(kGallery, option("gallery", "DIR", "Headless: a picture of every demo, and one of the window",
                             into(options_.gallery)));
    selects(kCapture, option("output", "F",
                             "Headless: the demo's data; the extension picks the format. For several images, a folder",
                             into(options_.output)));
  }

  void declare_checks() {
    using enum Mode;
    app_.option_defaults()->group("Checks and times");
    CLI::Option* expect =
        option("expect", "F",
               "Headless: compare that data with a stored file; with --benchmark, the times with its earlier JSON",
               into(options_.expect));
    selects(kCapture, expect);
    option("epsilon", "E", "With --expect: the difference that a value may have (0)", [this](Text text) {
      options_.tolerances.epsilon = parse_number("epsilon", text, kErrorRange);
    })->needs(expect);
    option("threshold", "P",
           "With --expect: the fraction of values that may exceed it (0), or that a time may grow by (0.1)",
           [this](Text text) {
             options_.tolerances.threshold = parse_number("threshold", text, {0, has("benchmark") ? 1000.0 : 1.0});
           })
        ->needs(expect);
    option("l2", "L", "With --expect, in place of those two: the largest relative L2 error", [this](Text text) {
      options_.tolerances.l2 = parse_number("l2", text, kErrorRange);
    })->needs(expect);
    selects(kAutotest, flag("autotest", "Headless: check one demo, or all, against the references"));
    option("artifacts", "DIR", "With --autotest: where a failure's actual, expected and difference go",
           into(options_.artifacts))
        ->needs("--autotest");
    selects(kBenchmark, flag("benchmark", "Time the cases of one demo or all, or the work that the flags describe"));
    option("case", "GLOB", "With --benchmark: only these cases", into(options_.case_glob))->needs("--benchmark");
    overridable_option("report", "F.html",
                       "live, headless: the source with its findings and counters; with --sweep, a folder",
                       into(options_.report));
    selects(kSweep, overridable_option("sweep", "NAME=A,B,C",
                                       "live, headless: compare the values of a parameter or a macro; may be repeated",
                                       [this](Text text) { add_sweep(options_.variants, text); }));
    flag("json", "Print one JSON document; with only a demo, its readouts", &options_.json);
    flag("markdown", "With --list: every option and parameter, as a reference page", &options_.markdown)
        ->needs("--list");
    flag("debug", "Wait after each launch, so that an error names its kernel; GL debug output", &options_.debug);
  }

  CLI::Option* flag(Text name, const char* help, bool* member = nullptr) {
    const auto set = [member] {
      if (member != nullptr) *member = true;
    };
    return app_.add_flag_callback((name == "help" ? "-h,--" : "--") + name, set, help);
  }

  /// `take` gets each value in turn, so the last one wins unless it collects them.
  CLI::Option* option(Text name, const char* value, const char* help, const std::function<void(Text)>& take) {
    return app_.add_option("--" + name)
        ->description(help)
        ->option_text(std::string("=") + value)
        ->take_all()
        ->each(take);
  }

  /// Declares an option that a demo can override: if the demo has a parameter of the same name, the flag sets that
  /// parameter instead. So `take` is called only once the demo is known.
  CLI::Option* overridable_option(Text name, const char* value, const char* help,
                                  const std::function<void(Text)>& take) {
    overridable_handlers_[name] = take;
    return option(name, value, help, [this, name](Text text) { setup_.overridable.emplace_back(name, text); });
  }

  static std::function<void(Text)> into(auto& member) {
    return [&member](Text text) { member = text; };
  }

  template <typename Enum>
  static void pick(Enum& member, const char* name, Text text, const std::vector<std::string>& choices) {
    member = static_cast<Enum>(pick_choice(name, text, choices));
  }

  void selects(Mode mode, const CLI::Option* selector) { selectors_.emplace_back(selector, mode); }
  [[nodiscard]] bool has(Text name) const {
    return overridable_handlers_.contains(name) ? std::ranges::count(setup_.overridable, name, &Setting::first) > 0
                                                : app_.count("--" + name) > 0;
  }

  /// CLI11 would take the next argument, even another option, in place of a value that was left out.
  void require_values(std::span<const char* const> arguments) const {
    for (const OptionInfo& info : declared()) {
      const std::string bare = "--" + info.name;
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        const std::string_view word = arguments[i];
        const std::string_view next = i + 1 < arguments.size() ? arguments[i + 1] : "";
        const bool lacks_value = word == bare + "=" || (word == bare && (next.empty() || next.starts_with("--")));
        if (info.usage == bare && word.starts_with(bare + "=")) throw InputError(bare + " takes no value");
        if (info.usage != bare && lacks_value) throw InputError(fmt::format("{} needs a value: {}", bare, info.usage));
      }
    }
  }

  [[nodiscard]] Mode chosen_mode() const {
    if (has("help")) return Mode::kHelp;
    if (has("version")) return Mode::kVersion;
    const CLI::Option* earlier = nullptr;
    Mode chosen = options_.json || has("report") ? Mode::kCapture : Mode::kWindow;
    for (const auto& [selector, mode] : selectors_) {
      if (!has(selector->get_name().substr(2)) || (selector->get_name() == "--expect" && has("benchmark"))) continue;
      if (mode == Mode::kBenchmark && has("sweep") && !has("expect")) continue;  // a sweep times its runs anyway
      if (earlier != nullptr && chosen != mode)
        throw InputError(fmt::format("{} and {} cannot be used together", earlier->get_name(), selector->get_name()));
      earlier = selector;
      chosen = mode;
    }
    return chosen;
  }

  void require_live_for(Text name) const {
    if (!has(name) || options_.mode == Mode::kHelp || options_.mode == Mode::kVersion) return;
    if (!options_.is_live) throw InputError(fmt::format("--{} needs 'kernelscope live' or 'kernelscope check'", name));
    if (options_.mode == Mode::kList || options_.mode == Mode::kInfo || options_.mode == Mode::kGallery)
      throw InputError(fmt::format("--{} cannot be used with --list, --info or --gallery", name));
  }

  void settle_tolerances() {
    if (has("benchmark") && (has("epsilon") || has("l2"))) throw InputError("times are compared by --threshold alone");
    if (has("l2") && (has("epsilon") || has("threshold"))) throw InputError("--l2 replaces --epsilon and --threshold");
    if (has("benchmark") && !has("threshold")) options_.tolerances.threshold = 0.1;
  }

  CLI::App app_{"Watch, check and time CUDA kernels live.", "kernelscope [DEMO] [--PARAMETER=VALUE ...]"};
  std::vector<std::pair<const CLI::Option*, Mode>> selectors_;
  std::map<std::string, std::function<void(Text)>> overridable_handlers_;
  SetupFlags setup_;
  Options options_;
};

}  // namespace

std::vector<OptionInfo> all_options() { return Parser().declared(); }

std::string options_help() { return Parser().help(); }

Options parse_options(std::span<const char* const> arguments) { return Parser().parse(arguments); }

}  // namespace kernelscope
