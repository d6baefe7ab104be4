#!/usr/bin/env bash
# A small class gets the same grades with the GPU as on the simulator alone. Only what passes on the
# simulator goes on to the card, and no answer here loops or takes much memory.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/classroom.sh"

test_the_gpu_changes_no_grade() {
  need_solutions
  if is_refused "Cannot grade on the GPU" "$scratch/probe" --backend gpu --no-sandbox; then
    skip_without_gpu "$(<"$err")"
  fi
  tally "ran gpu"
  local options=(grade class --lessons "2,8,13" --seed 7 --jobs 4)
  if is_refused "sandbox cannot start" "$scratch/probe"; then
    echo "Without a sandbox: $(<"$err")"
    options+=(--no-sandbox)
  fi
  for id in 02_bytes_not_elements 08_leaky_remalloc 13_pointer_of_pointers; do
    put "class/Student 1/$id.cu" <"$checkout/solutions/$id/fixed.cu"
    { cat "$checkout/lessons/$id/broken.cu" && echo "// I tried."; } | put "class/Student 2/$id.cu"
    put "class/Student 3/$id.cu" <"$checkout/lessons/$id/broken.cu"
  done
  # Only nvcc finds this mistake.
  { lesson_08_with '' && echo 'int on_host(); __global__ void k(int* p) { *p = on_host(); } int on_host() { return 1; }'; } |
    put "class/Student 4/08_leaky_remalloc.cu"

  learn 0 "${options[@]}" --backend sim --out on_sim
  learn 0 "${options[@]}" --out on_both
  holds "$out" "the simulator and the GPU"
  [[ $(grep -cF "PASS   (simulator and GPU)" "on_both/feedback/Student 1.txt") == 3 ]] ||
    die "not every pass came from the GPU: $(<"on_both/feedback/Student 1.txt")"
  row_is on_both/grades.csv "Student 1,,3,3,0,3,pass,pass,pass"
  row_is on_both/grades.csv "Student 2,,0,0,0,3,fail,fail,fail"
  row_is on_both/grades.csv "Student 3,,0,0,0,3,untouched,untouched,untouched"
  row_is on_both/grades.csv "Student 4,,0,0,0,3,missing,fail,missing"
  same on_sim/grades.csv on_both/grades.csv
}

run_tests
