package counts

import (
	"fmt"
	"testing"

	"github.com/graphspace/graphspace/bench/workload"
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

func fitWorkload(t testing.TB, family ensemble.Family, m int, space graph.Space) ensemble.Model {
	pairs := workload.Planted
	if kinds[family.Name].degrees {
		pairs = workload.Skewed
	}
	return mustNew(t, mustFit(t, family.Name, workload.Graph(pairs(m), space), nil, workload.Blocks(m)))
}

// benchmarkEach times a step for every model, space and size. Choose with -bench.
func benchmarkEach(b *testing.B, prepare func(ensemble.Model) func(*random.Stream)) {
	for _, family := range Families {
		for _, space := range graph.Spaces() {
			for _, m := range []int{1e3, 1e5, 1e6, 1e7} {
				b.Run(fmt.Sprintf("%s/%s/%d", family.Name, spaceName(space), m), func(b *testing.B) {
					step, rng := prepare(fitWorkload(b, family, m, space)), random.For(1, random.Samples, 0)
					if step == nil {
						b.Skip("EDEV is not exact here")
					}
					for step(&rng); b.Loop(); {
						step(&rng)
					}
					b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(m), "ns/edge")
				})
			}
		}
	}
}

func BenchmarkSample(b *testing.B) {
	benchmarkEach(b, func(m ensemble.Model) func(*random.Stream) {
		sampler, g := m.Sampler(), new(graph.Graph)
		return func(rng *random.Stream) { sampler.Sample(g, rng) }
	})
}

func BenchmarkOverlap(b *testing.B) {
	benchmarkEach(b, func(m ensemble.Model) func(*random.Stream) {
		solved, ok := m.(ensemble.Solved)
		if !ok {
			return nil
		}
		scorer := solved.Scorer()
		return func(rng *random.Stream) { scorer.SampleOverlap(nil, rng) }
	})
}
