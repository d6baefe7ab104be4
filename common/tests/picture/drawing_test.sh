#!/usr/bin/env bash
# What a picture shows, which is the same on both back ends. Each draws_* function is one test.
# shellcheck source=../cli/testing.sh
source "$(dirname "$0")/../cli/testing.sh"
backend=$5
drawing=$6

# draw STATUS ARGUMENTS...
draw() {
  local status=0
  "$runner" "${@:2}" --backend "$backend" --output "$scratch/page.html" >"$out" 2>"$err" ||
    status=$?
  if [[ $backend == gpu && $status == 2 ]]; then
    # Only a machine without a GPU is excused. There even an empty program is not judged.
    echo 'int main() {}' >"$scratch/empty.cu"
    if ! "$runner" inspect "$scratch/empty.cu" --backend gpu --json >"$scratch/empty.json"; then
      skip_without_gpu "$("$json_at" /reason <"$scratch/empty.json")"
    fi
  fi
  tally "ran $backend"
  [[ $status == "$1" ]] || die "exit status $status, not $1"
  holds "$scratch/page.html" "\"backend\":\"$backend\""
}

draw_broken() {
  source_file=$(echo "$checkout/lessons/$1"_*/broken.cu)
  draw 1 show "$1" --file "$source_file"
}

draw_fixed() {
  source_file=$(echo "$checkout/solutions/$1"_*/fixed.cu)
  [[ -f $source_file ]] || skip "there are no solutions."
  draw 0 show "$1" --file "$source_file"
}

has_row() { grep -qE -- "$1" "$out" || die "no row matches $1"; }

# The timeline marks the first line of the source that has this text.
fault_is_at() { has_row "^!! +[0-9]+  line $(grep -nF -m1 -- "$1" "$source_file" | cut -d: -f1) "; }

draws_overwritten_pointer() {
  draw_broken 08
  has_row 'readings\.data +\.+ overwritten \.+> \[A\] 4,000 bytes'
  has_row 'readings\.data +-+> \[B\] 6,000 bytes'
  [[ $(grep -c '!! leaked' "$out") == 1 ]] || die "one block is leaked"
  fault_is_at 'cudaMalloc(&readings.data'
}

draws_table_out_of_reach() {
  draw_broken 13
  has_row '  table +-+> \[A\] 24 bytes'
  has_row 'cudaMalloc +=+ writes =+>'
  holds "$out" '[0] is table[y]'
  fault_is_at 'cudaMalloc(&table[y]'
}

draws_table_of_rows() {
  draw_fixed 13
  holds "$out" 'kernel add_light'
  has_row ' {40}table -> \[A\]'
  has_row ' {40}\[0\] -> \[B\]'
  has_row ' {40}\[2\] -> \[D\]'
  has_row 'rows\[1\] +-+> \[C\] 16 bytes'
  lacks "$out" '!!'
}

draws_early_read() {
  draw_broken 26
  has_row '\[B\] 16 bytes, pinned +<\.+ still copying \.+'
  has_row 'host code \((reads|uses) too early\) -> \[B\]'
  has_row 'stream +cudaMemcpyAsync copies 16 bytes from block A to block B \(not waited for yet\)'
  fault_is_at '= counter.host_votes[c]'
  # The check has two blocks and a copy of its own. The answer uses one of the blocks.
  [[ $(grep -c 'from the caller' "$out") == 1 ]] || die "one block is the check's"
  [[ $(grep -c ' copies ' "$out") == 1 ]] || die "the answer makes one copy"
}

draws_stale_member() {
  draw_broken 10
  has_row 'frames\.dark +\.+ dangling \.+> \[A\]'
  has_row 'frames\.data +-+> \[B\]'
  holds "$out" '!! already freed'
  fault_is_at 'subtract<<<'
}

draws_host_pointers_in_struct() {
  draw_broken 18
  holds "$out" 'at byte 8 -> host memory'
  holds "$out" 'at byte 16 -> host memory'
}

# A local `pixels` held the same address, but only the global is left when its destructor runs.
draws_global_after_main() {
  draw_broken 28
  has_row '^  (scratch\.)?data_ +-+> \[B\]'
  lacks "$out" '  pixels  '
  fault_is_at 'status = cudaFree(data_)'
}

# On a GPU only compute-sanitizer sees this, in a run of its own.
draws_overrun() {
  draw_broken 02
  holds "$out" '!! out of bounds'
  fault_is_at '<<<'
}

draws_streams_in_order() {
  draw_fixed 27
  has_row 'copy_stream +cudaEventRecord marks'
  has_row 'compute_stream +cudaStreamWaitEvent makes later work in compute_stream wait'
  grep -q '"waitsFor":[0-9]' "$scratch/page.html" || die "nothing joins the record to the wait"
  lacks "$out" 'still copying'
}

draws_names_from_the_source() {
  draw 0 inspect "$checkout/common/tests/picture/names.cu"
  has_row 'pair\.left +-+>'
  has_row 'pair\.right +-+> \[B\] 4 bytes'
  has_row 'global_copy +-+>'
  lacks "$out" not_this
  # By the launch, a fill has wiped the pointers in `first`. Its copy on the device still has them.
  grep -F read_pair "$scratch/page.html" | grep -F '"label":"kernel"' >"$scratch/launch"
  [[ $(grep -o '\.right`"}' "$scratch/launch" | wc -l) == 2 ]] ||
    die "only pair and second hold pointers at the launch"
}

"draws_$drawing"
