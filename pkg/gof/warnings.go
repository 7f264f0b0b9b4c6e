package gof

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/shard"
)

func (e *Experiment) warn(r *Result, totals *shard.Totals) {
	var caveats []Warning
	r.Mixing, caveats = mixing(totals.Surviving, totals.Distant)
	r.Warnings = append(e.request.warnings(e.Job), caveats...)
	for _, s := range r.Statistics {
		if s.Undefined > 0 && s.Undefined <= r.Samples {
			r.Warnings = append(r.Warnings, Warning{"undefined-values", fmt.Sprintf(
				"%s is undefined on %d of the %d graphs, which were given the mean of the others.", s.Name, s.Undefined, r.Samples+1)})
		}
	}
	if unfitted := len(slices.DeleteFunc(totals.Unfitted, func(failed bool) bool { return !failed })); unfitted > 0 {
		r.Warnings = append(r.Warnings, Warning{"failed-refits", fmt.Sprintf(
			"The model could not be fitted to %d of the %d samples. They were set against the graph's own fit, which makes p a little high.",
			unfitted, r.Samples)})
	}
	switch traits := e.Job.Traits(); {
	case traits.NoVerdict != "":
		r.Warnings = append(r.Warnings, Warning{"no-verdict", traits.NoVerdict})
	case r.Verdict == Uninformative:
		r.Warnings = append(r.Warnings, Warning{"uninformative", e.advice()})
	case !r.Exact && !r.Refit:
		r.Warnings = append(r.Warnings, Warning{"approximate", e.approximation()})
	}
}

// approximation says why p is not exact.
func (e *Experiment) approximation() string {
	what, remedy := "model's parameters were estimated", "--refit allows"
	if in := e.request.Input; in.Model == nil {
		what = "blocks were inferred"
	} else if !in.Fitted {
		what, remedy = "model file was made", "Naming the model, with --refit, allows"
	}
	text := "p is approximate, because the " + what + " from the same graph, which pulls the model towards it. " +
		remedy + " for that, by fitting again on every sample."
	if pull := e.Job.Traits().Pull; pull >= 0.1 {
		text += fmt.Sprintf(" Without it, a statistic other than EDEV counts only as far as its z is beyond what the fit alone could cause, which is up to %.1f.", pull)
	}
	return text
}

func (r *Request) warnings(job *shard.Job) (warnings []Warning) {
	given := r.Input.Model
	if given != nil && !r.Input.Fitted && !given.Contains(job.Graph()) {
		warnings = append(warnings, Warning{"outside-model",
			"The graph lacks the exact edge counts or degrees that this model fixes, so the model could not have drawn it. " +
				"What is measured here is only how much it resembles the graphs that the model does draw."})
	}
	measured := slices.ContainsFunc(job.Settings().Statistics, func(name string) bool {
		s, _ := measure.Lookup(name)
		return s.NeedsBlocks
	})
	if r.Input.Blocks != nil && !measured && (given != nil || job.Spec().Blocks == nil) {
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
		return s.NeedsBlocks || s.NeedsTime && e.request.Input.Timeline == nil || leftOut(s.Name, e.Job.Traits()) != "" ||
			slices.Contains(settings.Statistics, s.Name)
	})
	// A coordinator runs this too, and has no memory set aside for whole samples.
	if e.Job.DrawCost() > trialPairs {
		likely := slices.DeleteFunc([]string{"transitivity", "assortativity", "four-cycles"}, func(name string) bool {
			return !slices.ContainsFunc(candidates, func(s measure.Statistic) bool { return s.Name == name })
		})
		if len(likely) == 0 {
			return preface + "Others may; --help lists them."
		}
		return preface + "These usually do: try --stat " + strings.Join(likely, ",") + "."
	}
	if telling := e.Job.Varying(candidates, 4); len(telling) > 0 {
		return preface + "These do vary: try --stat " + strings.Join(telling, ",") + "."
	}
	if in := e.request.Input; in.Fitted && in.Model == nil && slices.Max(in.Blocks) >= uint32(len(in.Blocks)/2) {
		return preface + "Inference gave most nodes a block of their own, as it does under heavy weights. Ask for fewer with --block-count, or try --simple."
	}
	return preface + "No other statistic varied in a trial either: the model may allow only one graph, up to the names of its nodes, or nearly always draw the same one."
}
