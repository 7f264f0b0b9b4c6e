package gof

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/measure"
)

// samplesPerScore keeps the noise of a regression from costing much power.
const samplesPerScore = 5

func (e *Experiment) warn(r *Result, table *shard.Table, scoresMatch bool) {
	var caveats []Warning
	r.Mixing, caveats = mixing(table.Surviving, table.Distant)
	r.Warnings = append(inputWarnings(e.Job), caveats...)
	for _, s := range r.Statistics {
		if s.Undefined > 0 && s.Undefined <= r.Samples {
			r.Warnings = append(r.Warnings, Warning{"undefined-values", fmt.Sprintf(
				"%s is undefined on %d of the %d graphs, which were given the mean of the others.", s.Name, s.Undefined, r.Samples+1)})
		}
	}
	if unfitted := len(slices.DeleteFunc(table.Unfitted, func(failed bool) bool { return !failed })); unfitted > 0 {
		r.Warnings = append(r.Warnings, Warning{"failed-refits", fmt.Sprintf(
			"The model could not be fitted to %d of the %d samples. They were set against the graph's own fit, which makes p a little high.",
			unfitted, r.Samples)})
	}
	if !scoresMatch {
		r.Warnings = append(r.Warnings, Warning{"unmatched-fit",
			"The samples do not reproduce the statistics that the model was fitted to, so they are compared as they are. " +
				"The model may be nearly degenerate."})
	} else if scores := e.Job.Correction().Scores; r.Samples < samplesPerScore*scores {
		r.Warnings = append(r.Warnings, Warning{"few-samples", fmt.Sprintf(
			"Allowing for the fit takes %d regressors, and with so few samples that costs power; use `samples` %d or more.", scores, samplesPerScore*scores)})
	}
	if r.WeightsDiffer() {
		r.Warnings = append(r.Warnings, Warning{"distinct-pairs",
			"The graph's edges lie on another number of pairs than the samples' do. Statistics of the simplified graph, such as transitivity " +
				"and distances, follow from that, so do not read them as structure; to test the structure alone, use `simple`."})
	}
	if count := r.Model.BlockCount(); r.Verdict == Rejected && count > 0 && e.Job.Input.Fitted {
		r.Warnings = append(r.Warnings, Warning{"more-blocks", fmt.Sprintf(
			"The verdict is about this number of blocks, and the graph may have fainter ones besides. "+
				"'compare `model` %s `block-count` %s' tests each number, and names the least that stands.", r.Model.Name, countsAround(count, r.Graph))})
	}
	switch traits := e.Job.Traits; {
	case traits.NoVerdict != "":
		r.Warnings = append(r.Warnings, Warning{"no-verdict", traits.NoVerdict})
	case r.Verdict == Uninformative:
		r.Warnings = append(r.Warnings, Warning{"uninformative", e.advice()})
	case !r.Exact && !r.Refit:
		r.Warnings = append(r.Warnings, Warning{"approximate", e.approximation()})
	}
}

// WeightsDiffer reports whether the number of distinct pairs rejects the model by itself.
func (r *Result) WeightsDiffer() bool {
	return slices.ContainsFunc(r.Statistics, func(s Statistic) bool {
		return s.Name == shard.DistinctPairs && min(s.PValue, s.AdjustedPValue) <= r.Alpha
	})
}

// countsAround spells a range of numbers of blocks that goes beyond the given one.
func countsAround(count int, g GraphSummary) string {
	first := 1
	if count > 8 {
		first = count
	} else if g.Bipartite {
		first = 2
	}
	return fmt.Sprintf("%d:%d", first, min(count+7, g.Nodes))
}

// approximation says why p is not exact.
func (e *Experiment) approximation() string {
	what, remedy := "model's parameters were estimated", "`refit` checks"
	if in := e.Job.Input; in.Model == nil {
		what = "blocks were inferred"
	} else if !in.Fitted {
		what, remedy = "model file was made", "Naming the model, with `refit`, checks"
	}
	return "p is approximate, because the " + what + " from the same graph. " + remedy + " it, by fitting again on every sample."
}

// measuresBlocks reports whether a statistic needs blocks.
func measuresBlocks(job *shard.Job) bool {
	chosen, _ := job.Settings().Resolve(true, true)
	return slices.ContainsFunc(chosen.Statistics, func(s measure.Statistic) bool { return s.NeedsBlocks })
}

// usesGivenBlocks reports whether the caller's blocks shape the model or a statistic.
func usesGivenBlocks(job *shard.Job) bool {
	in := job.Input
	given := in.Blocks != nil && (!in.Fitted || in.Model != nil)
	return given && (measuresBlocks(job) || in.Model == nil && job.Spec.Family().Blocks)
}

func inputWarnings(job *shard.Job) (warnings []Warning) {
	if job.Given() && !job.Spec.Contains(job.Graph) {
		warnings = append(warnings, Warning{"outside-model",
			"The graph lacks the exact edge counts or degrees that this model fixes, so the model could not have drawn it. " +
				"What is measured here is only how much it resembles the graphs that the model does draw."})
	}
	if job.Input.Blocks != nil && !measuresBlocks(job) && (job.Input.Model != nil || !job.Spec.Family().Blocks) {
		warnings = append(warnings, Warning{"unused-blocks",
			"The given blocks were not used. They serve to fit sbm or dcsbm, and for the statistic modularity; a model file has its own."})
	}
	return warnings
}

// mixing compares how much of the observed graph is found in the samples, and
// in graphs much further along the chain. Both are nil if there is no chain.
func mixing(surviving, distant []float64) (*Mixing, []Warning) {
	if surviving == nil {
		return nil, nil
	}
	m := new(Mixing)
	m.Surviving, _ = meanAndSD(surviving)
	m.Expected, _ = meanAndSD(distant)
	if len(surviving) < 8 || m.Surviving-m.Expected <= 5*math.Hypot(standardError(surviving), standardError(distant)) {
		return m, nil
	}
	return m, []Warning{{"poor-mixing", fmt.Sprintf(
		"The Markov chain mixes poorly: %.6g%% of the graph survives in a sample, where the model expects %.6g%%. "+
			"A p-value still holds, but the model's values lean towards the graph's, and a real difference may be missed.",
		100*m.Surviving, 100*m.Expected)}}
}

const trialPairs = 1_000_000

// advice names statistics that vary under the model, by trying them on a few samples.
func (e *Experiment) advice() string {
	const preface = "No chosen statistic that counts varied from graph to graph, so the test can tell nothing. "
	settings := e.Job.Settings()
	candidates := slices.DeleteFunc(measure.Statistics(), func(s measure.Statistic) bool {
		return s.Searches || s.NeedsBlocks || s.NeedsTime && e.Job.Input.Timeline == nil || e.Job.LeftOut(s.Name) != "" ||
			slices.Contains(settings.Statistics, s.Name)
	})
	// A coordinator runs this too, and has no memory set aside for whole samples.
	if e.Job.DrawCost() > trialPairs {
		likely := slices.DeleteFunc([]string{"transitivity", "assortativity", "four-cycles"}, func(name string) bool {
			return !slices.ContainsFunc(candidates, func(s measure.Statistic) bool { return s.Name == name })
		})
		if len(likely) == 0 {
			return preface + "Others may; `help` lists them."
		}
		return preface + "These usually do: try `stat` " + strings.Join(likely, ",") + "."
	}
	if telling := e.Job.Varying(candidates, 4); len(telling) > 0 {
		return preface + "These do vary: try `stat` " + strings.Join(telling, ",") + "."
	}
	if in := e.Job.Input; in.Fitted && in.Model == nil && slices.Max(in.Blocks) >= uint32(len(in.Blocks)/2) {
		return preface + "Inference gave most nodes a block of their own, as it does under heavy weights. Ask for fewer with `block-count`, or try `simple`."
	}
	return preface + "No other statistic varied in a trial either: the model may allow only one graph, up to the names of its nodes, or nearly always draw the same one."
}
