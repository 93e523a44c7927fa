// Tests whose order matters, for any framework. $EARLIER says what the neighbour does, $OWN what the
// victim does. Each test adds its name to the note `order`.
#if defined(GOOGLETEST)
#include <gtest/gtest.h>
#define CASE(name) TEST(Gpu, name)
#define OFF_CASE(name) TEST(Gpu, DISABLED_##name)
#define EXPECT EXPECT_TRUE
#else
#ifdef CATCH2_V2
#include <catch2/catch.hpp>
#else
#include <catch2/catch_test_macros.hpp>
#endif
#define CASE(name) TEST_CASE("Gpu." #name)
#define OFF_CASE(name) TEST_CASE("Gpu.DISABLED_" #name, "[.]")
#define EXPECT CHECK
#endif

#include "behaviour.hpp"

static bool dirty = false;

static void note(const char *test) { std::ofstream(state("order"), std::ios::app) << test << ' '; }

static void act(const char *variable) {
  const std::string what = std::getenv(variable) ? std::getenv(variable) : "";
  if (what == "pollute") dirty = true;
  if (what == "fail") EXPECT(what.empty());
  if (what == "crash") std::abort();
  if (what == "exit") std::fflush(stdout), _exit(0);
  if (what == "hang") sleep(300);
  if (what == "slow") usleep(1200000);
  if (what == "skip") std::puts("HIP_SKIP_THIS_TEST");
  if (what == "skip-on-stderr") std::fputs("HIP_SKIP_THIS_TEST\n", stderr);
  if (what == "name-an-error") std::puts("hipErrorNoDevice");
  if (what == "print-markup") std::printf("<vector<int>> a && b --> \"c\">");
  if (what == "exit-badly") std::atexit([] { std::fflush(stdout), _exit(23); });
  if (what == "crash-at-exit") std::atexit([] { std::abort(); });
  if (what == "leak") std::atexit([] { std::puts("==7==ERROR: LeakSanitizer: detected memory leaks"); });
}

#if defined(GOOGLETEST)
TEST(Whole, First) { note("First"); }
#else
TEST_CASE("#First <a, \"b\"> [c] & d") { note("First"); }
TEST_CASE("Tagged", "[disabled]") { note("Tagged"); }
#endif
OFF_CASE(Early) { note("Early"); }
CASE(Neighbour) { note("Neighbour"), act("EARLIER"); }
CASE(Victim) {
  note("Victim"), act("OWN");
  EXPECT(!dirty);
}
OFF_CASE(Late) { note("Late"); }
CASE(After) { note("After"); }
