// --serve, as programs other than a browser meet it.
#include <fmt/core.h>

#include "tests/serve/served.h"

namespace kernelscope {
namespace {

using testing::HasSubstr;

bool is_frame(const PageSocket::Message& message) { return message.description.at("type") == "frame"; }

auto has_title(const std::string& part) {
  return [part](const PageSocket::Message& message) {
    return message.description.at("type") == "title" &&
           message.description.at("text").get<std::string>().find(part) != std::string::npos;
  };
}

void press_key(const PageSocket& page, int key) {
  for (const bool is_down : {true, false})
    page.send({{"type", "key"}, {"key", key}, {"down", is_down}, {"modifiers", 0}});
}

Json file_message(const std::string& name, double bytes) {
  return {{"type", "file"}, {"name", name}, {"bytes", bytes}, {"first", true}, {"open", true}};
}

TEST_F(Served, RefusesAStrangerThePageAndTheSocket) {
  ASSERT_NO_FATAL_FAILURE(serve({"sine", "--serve-host=Hub.example"}));
  const std::string own = "/?token=" + token();
  struct Attempt {
    std::string target;
    Words headers;
    int refusal;
  };
  for (const auto& [target, headers, refusal] : std::vector<Attempt>{
           {own, {"Host: 127.0.0.1:1234"}, 0},
           {"/user/me/proxy/1234/?a=b&token=" + token(), {"Host: hub.example", "Origin: https://hub.example"}, 0},
           {own, {"Host: localhost:9", "Origin: http://localhost:9"}, 0},
           {own, {"Host: [::1]:9"}, 0},
           {"/", {"Host: localhost"}, 401},
           {"/?token=", {"Host: localhost"}, 401},
           {own.substr(0, own.size() - 1), {"Host: localhost"}, 401},
           {own + "0", {"Host: localhost"}, 401},
           {"/?token=" + std::string(48, '0'), {"Host: localhost"}, 401},
           {own, {"Host: other.example"}, 403},
           {own, {"Host: localhost.other.example"}, 403},
           {own, {"Host: localhost", "Origin: http://other.example"}, 403},
           {own, {"Host: localhost:9", "Origin: http://localhost:10"}, 403},
           {own, {"Host: localhost", "Origin: null"}, 403}}) {
    SCOPED_TRACE(target + " " + testing::PrintToString(headers));
    EXPECT_EQ(Connection(port()).ask(target, headers), refusal != 0 ? refusal : 200);
    EXPECT_EQ(Connection(port()).ask(target, headers + upgrade_headers()), refusal != 0 ? refusal : 101);
  }
}

TEST_F(Served, ListensOnOneLoopbackAddressAndGivesNoFile) {
  write_file(at("secret.txt"), "a secret");
  ASSERT_NO_FATAL_FAILURE(serve());
  EXPECT_FALSE(Connection(port(), "127.0.0.2").is_connected());
  EXPECT_THAT(server().err(), HasSubstr(fmt::format("ssh -N -L {0}:127.0.0.1:{0} ", port())));
  EXPECT_THAT(server().err(), testing::Not(HasSubstr(token())));
  for (const std::string& path : {std::string("/secret.txt"), at("secret.txt").string()}) {
    const Connection connection(port());
    EXPECT_EQ(connection.ask(path + "?token=" + token(), {"Host: localhost"}), 200);
    EXPECT_THAT(connection.read(kMebibyte),
                testing::AllOf(testing::StartsWith("<!DOCTYPE html>"), testing::EndsWith("</html>\n")));
  }
  expect_refusal({fmt::format("--serve={}", port()), "sine"}, 3, "cannot listen on port");
  expect_refusal({"--serve=70000"}, 2, "65535");
  expect_refusal({"--serve", "--autotest"}, 2, "cannot be used together");
  expect_refusal({"--serve-host=a"}, 2, "needs --serve");
}

TEST_F(Served, AStalledPageGetsTwoFramesAndHoldsUpNoOther) {
  ASSERT_NO_FATAL_FAILURE(serve());
  const Connection silent(port());
  PageSocket stalled = open_page();
  PageSocket lively = open_page();
  int frames = 0;
  EXPECT_TRUE(lively.waits_for([&](const auto& message) { return is_frame(message) && ++frames == 20; }));
  stalled.send({{"type", "rubbish"}});
  frames = 0;
  while (const auto message = stalled.receive()) frames += is_frame(*message) ? 1 : 0;
  EXPECT_EQ(frames, 2);
}

TEST_F(Served, DrawsNothingWhileNobodyWatches) {
  ASSERT_NO_FATAL_FAILURE(serve({"sine", "--grid=8", "--frames=3"}));
  EXPECT_FALSE(server().ends_within(1));
  PageSocket page = open_page();
  page.waits_for([](const auto& /*message*/) { return false; });
  EXPECT_EQ(server().wait(), 0);
}

TEST_F(Served, RubbishClosesOnlyItsOwnSocketAndTheStateStays) {
  ASSERT_NO_FATAL_FAILURE(serve());
  {
    PageSocket first = open_page();
    press_key(first, ' ');
    ASSERT_TRUE(first.waits_for(has_title("paused")));
  }
  for (const std::string& rubbish :
       Words{"", "{", "[]", "7", std::string(100'000, '['), std::string(kMebibyte + 1, ' '), R"({"type": "move"})",
             R"({"type": "move", "x": 1e300, "y": 0})", R"({"type": "button", "button": 99, "down": true})",
             R"({"type": "key", "key": 100000, "down": true, "modifiers": 0})", R"({"type": "character", "code": -1})",
             R"({"type": "screen", "width": 99999, "height": 9, "scale": 1})", R"({"type": "drawn"})",
             file_message("../outside", 1).dump(), file_message("..", 1).dump(), file_message("large", 1e10).dump()}) {
    PageSocket page(port(), token());
    page.send_frame(rubbish, false);
    EXPECT_FALSE(page.receive().has_value()) << rubbish.substr(0, 80);
  }
  PageSocket boastful(port(), token());
  boastful.send(file_message("short", 1));
  boastful.send_frame("two", true);
  EXPECT_THAT(boastful.reason_for_closing(), HasSubstr("longer than"));
  Connection(port()).write(std::string(5000, '\xFF'));
  EXPECT_TRUE(open_page().waits_for(has_title("paused")));
}

TEST_F(Served, EndsWithStatus0AndRemovesWhatWasDropped) {
  ASSERT_NO_FATAL_FAILURE(serve());
  PageSocket page = open_page();
  const std::string picture = "P2 2 1 255 0 255\n";
  page.send(file_message("tiny.pgm", static_cast<double>(picture.size())));
  page.send_frame(picture.substr(0, 5), true);
  page.send_frame(picture.substr(5), true);
  EXPECT_TRUE(
      page.waits_for([&](const auto& /*message*/) { return server().err().find("Opened") != std::string::npos; }));
  server().terminate();
  EXPECT_EQ(server().wait(), 0);
  EXPECT_TRUE(std::filesystem::is_empty(folder()));
}

TEST_F(Served, EachRunHasANewTokenUnlessItIsARestart) {
  ASSERT_NO_FATAL_FAILURE(serve());
  const std::string first = token();
  ASSERT_NO_FATAL_FAILURE(serve());
  EXPECT_NE(token(), first);
  ASSERT_NO_FATAL_FAILURE(serve({"sine"}, {"KERNELSCOPE_SERVE_TOKEN=" + first}));
  EXPECT_EQ(token(), first);
}

}  // namespace
}  // namespace kernelscope
