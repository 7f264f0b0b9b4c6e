package growth

import (
	"math"

	"github.com/graphspace/graphspace/pkg/graph"
)

var attachments = []Attachment{Degree, DegreePlusOne, InDegreePlusOne}

// likeliestAttachment returns Barabási and Albert's rule, unless g has the counts of a
// graph from igraph's generator, and its degrees are likelier under one of igraph's. All go
// by the model's name, and a large graph from one is rejected under another. Direction does
// not tell which: a list of arcs with no pair both ways is read as undirected.
func likeliestAttachment(s schedule, g *graph.Graph) Attachment {
	if !s.likeIgraph() {
		return Degree
	}
	out, in := g.Degrees()
	best, highest := Degree, math.Inf(-1)
	for _, rule := range attachments {
		var logLikelihood float64
		for u, degree := range in {
			if g.Space.Directed {
				degree += out[u]
			}
			logLikelihood += logWaring(float64(max(degree-s.each, 0)), float64(rule.initial(s.each)), float64(s.each))
		}
		if logLikelihood > highest {
			best, highest = rule, logLikelihood
		}
	}
	return best
}

// logWaring is the log-probability that a node of a large graph has received so many edges, if
// each starts with the initial weight and brings k edges (Dorogovtsev, Mendes and Samukhin 2000).
func logWaring(received, initial, k float64) float64 {
	logGamma := func(x float64) float64 {
		y, _ := math.Lgamma(x)
		return y
	}
	tail := 1 + initial/k
	return math.Log(tail) + logGamma(initial+tail) - logGamma(initial) + logGamma(received+initial) - logGamma(received+initial+tail+1)
}
