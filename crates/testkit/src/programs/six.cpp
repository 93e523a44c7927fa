// Disabled tests of every fate, as hip-tests has them. The build gives each one its name.
#include <catch2/catch.hpp>

#include <iostream>

#include "behaviour.hpp"

#ifdef WITH_LIBRARY
int runtime();
TEST_CASE(UNLOADABLE, "[disabled]") { REQUIRE(runtime() == 0); }
#else
static bool dirty = false;

TEST_CASE(FLAKY, "[disabled]") { REQUIRE(visit("flaky") % 7 != 0); }
TEST_CASE(BROKEN, "[disabled]") { REQUIRE(1 == 2); }
TEST_CASE(SKIPPING, "[disabled]") { std::cout << "HIP_SKIP_THIS_TEST\n"; }
TEST_CASE("Unit_LeavesStateBehind") { dirty = true; }
TEST_CASE(VICTIM, "[disabled]") { REQUIRE(!dirty); }
TEST_CASE(MENDED, "[disabled]") { REQUIRE(1 + 1 == 2); }
#endif
