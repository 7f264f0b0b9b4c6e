package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/bench/internal/rig"
)

// printLargest runs one test of a large graph in each way, and checks that all give the same.
func printLargest() {
	table := rig.NewTable("The largest graphs", "`test --model sbm --blocks FILE --stat edev`", "Edges", "Time", "Peak memory, MiB")
	for _, edges := range []int{1e7, 1e8} {
		if !rig.Wanted("Cluster: the largest graphs", edges) {
			continue
		}
		dir := rig.Path(fmt.Sprint("largest", edges))
		test, want := largeTest(dir, edges), ""
		run := func(args ...string) (took float64, peak int) {
			var result strings.Builder
			cmd := rig.Process(args...)
			cmd.Stdout = &result
			took = rig.Once(func() { rig.Run(cmd) })
			if want == "" {
				want = result.String()
			} else if result.Len() > 0 && result.String() != want {
				panic(fmt.Sprint(args, " gave another result"))
			}
			return took, rig.Used(cmd).MiB
		}
		row := func(name string, args ...string) {
			took, peak := run(args...)
			table.Row(name, rig.Power(edges), seconds(took), fmt.Sprint(peak))
		}
		row("Locally", slices.Concat([]string{"test"}, test)...)

		h := startHead(true)
		defer h.stop()
		stopWorker := h.addWorker()
		took, peak := run(slices.Concat([]string{"test", "--coordinator", h.address}, test)...)
		table.Row("On a cluster of one worker", rig.Power(edges), seconds(took),
			fmt.Sprintf("client %d, worker %d, coordinator %d", peak, stopWorker().MiB, h.stop().MiB))

		row("`plan`", slices.Concat([]string{"plan", "--shards 1 -o", dir + "/job"}, test)...)
		row("`shard`", "shard", dir+"/job", "--index 0")
		row("`merge`", "merge", dir+"/job")
		rig.Check(os.RemoveAll(dir))
	}
}

// largeTest has the program draw the graph, so that this process stays small. Ten
// equal blocks hold 55% of the edges.
func largeTest(dir string, edges int) (args []string) {
	const blocks = 10
	size, between := edges/10/blocks, make([][]int, blocks)
	for r := range between {
		between[r] = slices.Repeat([]int{edges / 200}, blocks)
		between[r][r] = edges / 200 * 11
	}
	model := rig.File(fmt.Sprint("model", edges, ".json"), func(w *bufio.Writer) {
		rig.Check(json.NewEncoder(w).Encode(map[string]any{
			"format_version": 1, "model": "sbm", "directed": true, "multi": true, "loops": true,
			"block_sizes": slices.Repeat([]int{size}, blocks), "block_edges": between,
		}))
	})
	rig.Command("sample", model, "--count 1 --seed 1 -o", dir)()
	partition := rig.File(fmt.Sprint("blocks", edges, ".csv"), func(w *bufio.Writer) {
		fmt.Fprintln(w, "id,block")
		for u := range blocks * size {
			fmt.Fprintf(w, "%d,%d\n", u, u/size)
		}
	})
	return []string{dir + "/sample-0001.txt", "--model sbm --stat edev --blocks", partition}
}
