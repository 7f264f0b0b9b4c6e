package shard

import (
	"sync"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/model"
)

// correct settles how the test allows for the fit, and for nodes that the input could not list.
func (j *Job) correct(inner bool) {
	bare := j.Input.Bare && j.Input.Timeline == nil && j.Graph.Isolated() == 0
	switch estimate := j.Spec.Estimate.(type) {
	case ensemble.Conditioned:
		if bare && len(j.chosen.Statistics)+len(j.chosen.Metrics) > 0 && (!j.Given() || j.Spec.Contains(j.Graph)) {
			j.correction = estimate.WithoutIsolatedNodes(j.model)
		}
		j.correction.Closer = j.Given() && !j.Traits.Exact // a model file has the best blocks, not drawn ones
	case ensemble.Correctable:
		if !j.Traits.Exact && len(j.chosen.Names) > 0 {
			edited := j.Given() && j.Spec.FitChecksum != "" && j.Spec.FitChecksum != ensemble.Checksum(j.Spec.Estimate)
			j.correctEstimate(estimate.Correction(j.Spec.Frame(), j.model, edited), edited, bare, inner)
		}
	}
	if j.correction.Listed {
		j.correction.Rules = append(j.correction.Rules, "The input may have left out isolated nodes, so the samples are drawn given that they have none either.")
	}
	// Where it plays no part, it must not set two stored jobs apart.
	j.Input.Bare = bare && (j.unseen || j.ownNull() || j.settings.Refit)
}

// correctEstimate takes as much of the estimate's correction as the test has a use for.
func (j *Job) correctEstimate(c ensemble.Correction, edited, bare, inner bool) {
	switch {
	case edited: // the parameters are a claim of their own, which a regression would undo
		c.Scores, c.Closer = 0, c.Walk == nil
		c.Rules = append(c.Rules, "The file's estimates were edited after the fit, so they are tested as they stand.")
		j.correction, j.unseen = c, c.LosesNodes
	case !j.settings.Refit && !inner:
		j.correction, j.unseen = c, bare && !c.KeepsNodes || c.LosesNodes
	// Refits allow for the fit in their own way, but not for isolated nodes.
	case c.Listed:
		j.correction = ensemble.Correction{Walk: c.Walk, Bytes: c.Bytes, KeepsNodes: true, Listed: true}
	case bare && !inner && !c.KeepsNodes && !c.LosesNodes:
		// Each refit takes up part of its isolated nodes, so they are regressed out at equal scores.
		j.correction, j.unseen = ensemble.Correction{Scores: c.Scores, NewScore: c.NewScore}, true
	}
}

// Correction says how the test allows for the fit.
func (j *Job) Correction() ensemble.Correction { return j.correction }

// ownNull reports whether the samples have another law than the model's.
func (j *Job) ownNull() bool { return j.correction.Law != nil || j.correction.Walk != nil }

// isChain reports whether the samples come from a Markov chain.
func (j *Job) isChain() bool {
	_, chain := j.model.(ensemble.Markov)
	return chain && j.correction.Law == nil || j.correction.Walk != nil
}

// Null returns the law of the test's samples. For a Markov chain, the first call runs the leg to the hub.
func (j *Job) Null() model.Model { return j.null() }

// anchor leaves the legs to the hubs until they are needed.
func (j *Job) anchor() {
	seed := j.settings.Seed
	j.null = sync.OnceValue(func() model.Model {
		switch c := j.correction; {
		case c.Law != nil:
			return c.Law
		case c.Walk != nil:
			return ensemble.Chain{Model: j.model, Walk: c.Walk, Start: j.Graph}.AtHub(seed)
		}
		return j.anchored()
	})
	j.anchored = sync.OnceValue(func() model.Model {
		switch markov, ok := j.model.(ensemble.Markov); {
		case ok && j.correction.Walk != nil:
			// References must be no nearer to the graph than to the samples, so they start at the same hub.
			return ensemble.Chain{Model: markov, Walk: markov, Start: j.null().(ensemble.Chain).Start}
		case ok && (markov.Start() == j.Graph || j.Spec.Contains(j.Graph)):
			return ensemble.Chain{Model: markov, Walk: markov, Start: j.Graph}.AtHub(seed)
		}
		return ensemble.BurnedIn(j.model, seed)
	})
	j.distant = sync.OnceValue(func() model.Model { return j.null().(ensemble.Chain).After(4, random.For(seed, random.Hub, 1)) })
}
