package shard

import (
	"fmt"
	"testing"

	"github.com/graphspace/graphspace/bench/workload"
	"github.com/graphspace/graphspace/pkg/graph"
)

// BenchmarkMonteCarlo times whole jobs on one thread, for each edge of the 1,199 graphs.
func BenchmarkMonteCarlo(b *testing.B) {
	for _, edges := range []int{1e3, 1e5, 1e6} {
		b.Run(fmt.Sprint(edges), func(b *testing.B) {
			g := workload.Graph(workload.Planted(edges), graph.Space{Directed: true, Multi: true, Loops: true})
			for b.Loop() {
				j, err := fitJob(Input{Graph: g, Blocks: workload.Blocks(edges)}, Settings{Model: "sbm", Method: MonteCarlo, Samples: 999, References: 200})
				if err == nil {
					_, err = Local{Threads: 1}.Run(b.Context(), j)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*1199*edges), "ns/edge")
		})
	}
}
