package ergm

import (
	"fmt"
	"testing"

	"github.com/graphspace/graphspace/internal/random"
)

func BenchmarkStep(b *testing.B) {
	for _, nodes := range []int{200, 10_000} {
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			net, terms, truth := friendships(nodes)
			nodes := must(classify(net, terms))
			c, rng := newChain(newProposal(nodes, truth.Coefficients, nodes.evenMix()), truth.Coefficients), random.For(1, random.Samples, 0)
			c.load(tiesOf(net.Graph))
			for b.Loop() {
				c.run(1000, &rng)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/1000/float64(b.N), "ns/step")
			b.ReportMetric(float64(c.free()), "ties")
		})
	}
}

func BenchmarkFit(b *testing.B) {
	for _, nodes := range []int{200, 10_000} {
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			net, terms, _ := friendships(nodes)
			for b.Loop() {
				must(fit(b.Context(), task(net, terms, 1)))
			}
		})
	}
}
