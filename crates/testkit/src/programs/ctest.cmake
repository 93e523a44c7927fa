# Tests of every shape that CTest has. CATCH2, GTEST and UNLOADABLE are the paths of those programs.
cmake_minimum_required(VERSION 3.22)
project(programs NONE)
enable_testing()

function(test name)
  cmake_parse_arguments(PARSE_ARGV 1 TEST "" "SHELL" "COMMAND;WITH")
  if(DEFINED TEST_SHELL)
    set(TEST_COMMAND sh -c "${TEST_SHELL}")
  endif()
  add_test(NAME "${name}" COMMAND ${TEST_COMMAND})
  if(TEST_WITH)
    set_tests_properties("${name}" PROPERTIES ${TEST_WITH})
  endif()
endfunction()

test(Unit_Copy_Async COMMAND ${CATCH2} Unit_Copy_Async)
test(Unit_Hidden COMMAND ${CATCH2} Unit_Hidden WITH DISABLED ON)
test(Unit_Hidden_Broken COMMAND ${CATCH2} Unit_Crash)
test("Grid (4, 16)" COMMAND ${GTEST} --gtest_filter=Copy.Basic)
test(Copy.Huge COMMAND ${GTEST} --gtest_filter=Copy.DISABLED_Huge)
test(OwnReporter COMMAND ${CATCH2} Unit_Hidden --reporter junit --out=own.xml)
test(Unit_FourFailures COMMAND ${CATCH2} Unit_FourFailures WITH SKIP_RETURN_CODE 4)
test(Unit_FailThenMarker COMMAND ${CATCH2} Unit_FailThenMarker
     WITH SKIP_REGULAR_EXPRESSION HIP_SKIP_THIS_TEST)
test(Unit_Hang COMMAND ${CATCH2} Unit_Hang WITH TIMEOUT 0.5)

test(Empty_Comma COMMAND ${CATCH2} "Unit_Add - std::pair<int, float>")
test(Empty_Section COMMAND ${CATCH2} Unit_Sections/Good)
test(Empty_Filter COMMAND ${GTEST} --gtest_filter=No.Such)
test(Empty_Launched COMMAND ${CMAKE_COMMAND} -E env ${GTEST} --gtest_filter=No.Such)
test(Empty_Scripted SHELL "${CATCH2} No_Such")
test(UnknownFlag COMMAND ${GTEST} --gtest_filter=Copy.Basic --gtest_no_such_flag)
test(UnknownFlag_Scripted SHELL "${GTEST} --gtest_filter=Copy.Basic --gtest_no_such_flag")
test(ExitZero_Scripted SHELL "${GTEST} --gtest_filter=Die.ExitZero")

# What lit prints before it exits with 0.
set(LIT "echo '-- Testing: 1 tests, 1 workers --' && echo 'Total Discovered Tests: 1' && echo")
test(Lit_Pass SHELL "${LIT} '  Passed: 1 (100.00%)'")
test(Lit_Retried SHELL "${LIT} '  Passed With Retry: 1 (100.00%)'")
test(Lit_Unsupported SHELL "${LIT} '  Unsupported: 1 (100.00%)'")
test(Lit_Xfail SHELL "${LIT} '  Expectedly Failed: 1 (100.00%)'")

test(Plain_Pass SHELL "true")
test(Plain_Fail SHELL "false")
test(Plain_Marker SHELL "echo HIP_SKIP_THIS_TEST")
test(Plain_SkipCode SHELL "exit 77" WITH SKIP_RETURN_CODE 77)
test(Plain_WillFail SHELL "false" WITH WILL_FAIL ON)
test(Plain_WillFailButPasses SHELL "true" WITH WILL_FAIL ON)
test(Plain_Required SHELL "echo 'sum {3}' && false" WITH PASS_REGULAR_EXPRESSION "sum {[0-9]}")
test(Plain_RequiredAbsent SHELL "true" WITH PASS_REGULAR_EXPRESSION "sum")
test(Plain_Forbidden SHELL "echo mismatch" WITH FAIL_REGULAR_EXPRESSION "mis.atch")
test(Plain_Leak SHELL "echo '==7==ERROR: LeakSanitizer: detected memory leaks'")
test(Unloadable COMMAND ${UNLOADABLE})
test(Overridden SHELL "true" WITH ENVIRONMENT HSA_OVERRIDE_GFX_VERSION=9.4.2)
test(Overridden_Launched COMMAND ${CMAKE_COMMAND} -E env HSA_OVERRIDE_GFX_VERSION=9.4.2 true)
test(Overridden_Scripted SHELL "HSA_OVERRIDE_GFX_VERSION=9.4.2 true")
test(Blinded SHELL "true" WITH ENVIRONMENT_MODIFICATION ROCR_VISIBLE_DEVICES=set:)
test(Missing COMMAND ${CMAKE_BINARY_DIR}/absent)

test(SetUp SHELL "touch $STATE_DIR/ready" WITH FIXTURES_SETUP device)
test(NeedsFixture SHELL "test -f $STATE_DIR/ready" WITH FIXTURES_REQUIRED device)
test(CleanUp SHELL "mv $STATE_DIR/ready $STATE_DIR/cleaned" WITH FIXTURES_CLEANUP device)
test(BadSetUp SHELL "false" WITH FIXTURES_SETUP broken)
test(NeedsBadFixture SHELL "true" WITH FIXTURES_REQUIRED broken)

file(MAKE_DIRECTORY "${CMAKE_BINARY_DIR}/own folder")
add_test(NAME Environment COMMAND ${GTEST} --gtest_filter=Copy.Environment)
set_tests_properties(Environment PROPERTIES
  WORKING_DIRECTORY "${CMAKE_BINARY_DIR}/own folder"
  ENVIRONMENT "LEVEL=a=b $HOME;LIST=/middle;KEPT=own;GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=1"
  ENVIRONMENT_MODIFICATION
    "LIST=path_list_prepend:/first;LIST=path_list_append:/last;KEPT=set:lost;KEPT=reset:;GONE=unset:;NEW=cmake_list_append:x;NEW=cmake_list_append:y;NEW=string_prepend:w")
