// Every parameter at both ends of its range, and the memory that demos say they need.
#include <gmock/gmock.h>

#include "kernels/runtime/errors.h"
#include "tests/support/devices.h"

namespace kernelscope {
namespace {

constexpr Size kExtremesView{64, 48};

std::vector<Value> ends_of(const Parameter& parameter) {
  const auto [least, most] = parameter.range;
  switch (parameter.type) {
    case Parameter::Type::kChoice: return {parameter.choices.begin(), parameter.choices.end()};
    case Parameter::Type::kText: return {};
    case Parameter::Type::kInterval: return {Range{least, least}, Range{least, most}, Range{most, most}};
    case Parameter::Type::kVector:
    case Parameter::Type::kColor: return {Vec3d{least, least, least}, Vec3d{most, most, most}};
    default: return {least, most};
  }
}

/// At the other defaults these two ends stop with a message: the bodies fly past the largest float, and the steps are
/// more than a billion.
std::vector<Setting> company_for(const DemoInfo& demo, const Parameter& parameter) {
  if (parameter.name != "dt") return {};
  return {demo.name == "ode" ? Setting{"duration", "1e-6"} : Setting{"gravity", "0"}};
}

class Extremes : public OnEachDevice {
 protected:
  Extremes() { setenv("KERNELSCOPE_MEMORY_MIB", "256", 0); }
  ~Extremes() override { unsetenv("KERNELSCOPE_MEMORY_MIB"); }

  static std::unique_ptr<Runner> as_in_window(const DemoInfo& demo) {
    auto runner = std::make_unique<Runner>(demo, std::make_unique<DeviceStorage>(device()), kernelscope::Setup{},
                                           Sizes::kToSuitDevice);
    runner->pace();
    runner->compile();
    return runner;
  }

  static void expect_to_work(Runner& runner) {
    runner.demo().restart();
    runner.pace();
    for (int frame = 1; frame <= 3; ++frame) runner.step(kExtremesView, frame);
    for (const Readout& readout : runner.report(runner.rate())) {
      const auto* number = std::get_if<double>(&readout.value);
      EXPECT_TRUE(number == nullptr || !std::isnan(*number)) << readout.key;
    }
    Checks checks(Checks::Coverage::kSample);
    runner.verify(checks);
    for (const Check& check : checks.results()) EXPECT_TRUE(check.passed()) << check.text();
  }
};

TEST_P(Extremes, EachEndWorksOrIsRefusedBeforeTheWork) {
  for (const DemoInfo& demo : all_demos()) {
    const std::unique_ptr<Runner> runner = as_in_window(demo);
    // Not references, since another example of live has other parameters.
    for (const Parameter& parameter : std::deque(runner->parameters().all())) {
      for (const Value& end : ends_of(parameter)) {
        SCOPED_TRACE(demo.name + " --" + parameter.name + "=" + to_text(end));
        if (end == Value("file") || end == parameter.default_value()) continue;
        // The course's own tests run its ladders, and its kernels with a bug.
        if (parameter.name == "example" && to_text(end).find('-') != std::string::npos) continue;
        try {
          runner->restore(company_for(demo, parameter));
          runner->compile();
          runner->parameters().set(parameter.name, end);
          runner->compile();
          runner->require_memory();
        } catch (const Unavailable& error) {
          EXPECT_THAT(error.what(), testing::ContainsRegex("too little memory: .* with these settings|needs? a GPU"));
          continue;
        }
        EXPECT_NO_THROW(expect_to_work(*runner));
      }
    }
  }
}

TEST_P(Extremes, AFootprintCoversWhatIsAllocatedAndIsNotFarAbove) {
  const std::vector<kernelscope::Setup> setups{
      {"nbody", {{"bodies", "100000"}, {"theta", "1"}}},
      {"nbody", {{"bodies", "100000"}, {"theta", "1"}, {"precision", "fp64"}}},
      {"nbody", {{"bodies", "100000"}, {"solver", "direct"}, {"compare", "on"}}},
      {"lyapunov", {{"resolution", "200"}}},
      {"isosurface", {{"field", "sphere"}, {"resolution", "200"}}},
      {"isosurface", {{"resolution", "100"}, {"octaves", "2"}}},
      {"ode", {{"count", "4000000"}, {"solver", "bs23"}}},
      {"ode", {{"count", "400000"}, {"model", "cable"}, {"precision", "fp64"}}},
      {"align", {{"length", "200000"}}},
      {"sort", {{"count", "2000000"}, {"keys", "float64"}}},
      {"reduce", {{"count", "4000000"}}}};
  for (const kernelscope::Setup& setup : setups) {
    SCOPED_TRACE(testing::PrintToString(setup.settings));
    const std::size_t before = allocated_bytes();
    const std::unique_ptr<Runner> runner = as_in_window(find_demo(setup.demo));
    runner->restore(setup.settings);
    runner->step(kExtremesView, 0);
    const auto allocated = static_cast<double>(allocated_bytes() - before);
    EXPECT_THAT(runner->demo().footprint(runner->frame()).on_device / allocated,
                testing::AllOf(testing::Ge(0.85), testing::Le(2.5)));
  }
}

TEST_P(Extremes, TheNoisiestSensorVerifiesAtFullSize) {
  const std::unique_ptr<Runner> runner = as_in_window(*std::ranges::find(all_demos(), "fusion", &DemoInfo::name));
  runner->restore({{"noise", "0.01"}, {"pixels", "640"}});
  expect_to_work(*runner);
}

TEST_P(Extremes, ARefusalKeepsTheState) {
  const std::unique_ptr<Runner> runner = as_in_window(find_demo("nbody"));
  runner->restore({{"bodies", "10"}});
  const auto time = [&] {
    runner->step(kExtremesView, 0);
    const Readouts readouts = runner->report(0);
    return std::get<double>(std::ranges::find(readouts, "time", &Readout::key)->value);
  };
  time();
  const double before = time();
  runner->restore({{"bodies", "30000000"}});
  EXPECT_THROW(time(), Unavailable);
  runner->restore({{"bodies", "10"}});
  EXPECT_GT(time(), before);
}

ON_EACH_DEVICE(Extremes);

}  // namespace
}  // namespace kernelscope
