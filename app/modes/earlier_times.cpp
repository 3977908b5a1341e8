#include "app/modes/earlier_times.h"

#include "app/core/json.h"
#include "app/os/file.h"

namespace kernelscope {

EarlierTimes read_earlier_times(const std::filesystem::path& path) {
  return decode_file(path, kMebibyte, [](std::string_view text) {
    EarlierTimes earlier;
    try {
      const Json json = parse_json(text);
      earlier.device = json.value("device", "");
      for (const Json& result : json.at("results")) {
        if (result.at("median_ms").is_null()) continue;
        const double median = result.at("median_ms");
        if (median <= 0) throw InputError("holds a time that is not above 0");
        earlier.cases[result.at("case")] = {median, result.value("lower_quartile_ms", median),
                                            result.value("upper_quartile_ms", median)};
      }
    } catch (const Json::exception& error) {
      throw InputError("is not what --benchmark --json prints: " + reason_in(error));
    }
    return earlier;
  });
}

bool is_slower(const Timing& now, const Timing& earlier, double allowed) {
  return now.median_ms > (1 + allowed) * earlier.median_ms && now.lower_quartile_ms > earlier.upper_quartile_ms;
}

}  // namespace kernelscope
