#ifdef CATCH2_V2
#include <catch2/catch.hpp>
#else
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#endif

#include <iostream>
#include <utility>

#include "behaviour.hpp"

TEST_CASE("Unit_Copy") { REQUIRE(true); }
TEST_CASE("Unit_Copy_Async") { REQUIRE(1 == 2); }
TEST_CASE("UNIT_COPY") { REQUIRE(1 == 3); }
TEST_CASE("Unit_Hidden", "[.]") { REQUIRE(true); }
TEST_CASE("-Unit (4, 16) [odd", "[.]") { REQUIRE(true); }
TEST_CASE("Unit_Flaky") { REQUIRE(visit("flaky") != 2); }
TEST_CASE("Unit_Crash") { std::abort(); }
TEST_CASE("Unit_ExitZero") { std::exit(0); }
TEST_CASE("Unit_Environment") { note_environment(); }
TEST_CASE("Unit_Leak") { start_stubborn_child("child", false); }
TEST_CASE("Unit_Left") { REQUIRE(meet("left", "right")); }
TEST_CASE("Unit_Right") { REQUIRE(meet("right", "left")); }
TEST_CASE("Unit_Peer", "[multigpu]") { note_gpus("peer"); }

TEMPLATE_TEST_CASE("Unit_Add", "", int, (std::pair<int, float>)) { REQUIRE(sizeof(TestType) > 0); }

TEST_CASE("Unit_Hang") {
  if (!std::getenv("HANG_AFTER") || visit("hang") > std::atol(std::getenv("HANG_AFTER"))) hang();
}

TEST_CASE("Unit_Sections") {
  SECTION("Good") { REQUIRE(true); }
  SECTION("Bad") { REQUIRE(false); }
}

TEST_CASE("Unit_FourFailures") {
  for (int count = 0; count < 4; ++count) CHECK(count < 0);
}

TEST_CASE("Unit_Marker") { std::cout << "HIP_SKIP_THIS_TEST\n"; }

TEST_CASE("Unit_FailThenMarker") {
  CHECK(false);
  std::cout << "HIP_SKIP_THIS_TEST\n";
}

TEST_CASE("Unit_MarkerInFlood") {
  flood();
  std::puts("HIP_SKIP_THIS_TEST");
  flood();
}

TEST_CASE("Unit_NoDevice") { FAIL("hipErrorNoDevice"); }

TEST_CASE("Unit_WantsNoDevice") {
  const int got = 0, hipErrorNoDevice = 100;
  REQUIRE(got == hipErrorNoDevice);
}

#ifndef CATCH2_V2
TEST_CASE("Unit_Skip") { SKIP("it needs a second GPU"); }

TEST_CASE("Unit_PartlySkipped") {
  SECTION("Runs") { REQUIRE(true); }
  SECTION("Skips") { SKIP("it needs images"); }
}
#endif
