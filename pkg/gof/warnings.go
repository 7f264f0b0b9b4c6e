package gof

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/shard"
)

func (e *Experiment) warn(r *Result, totals *shard.Totals) {
	r.Warnings = e.request.warnings()
	if totals.Surviving != nil {
		var mixed bool
		if r.Mixing, mixed = mixing(totals.Surviving, totals.Distant); !mixed {
			r.Warnings = append(r.Warnings, Warning{"poor-mixing", fmt.Sprintf(
				"The Markov chain mixes poorly: %.4g%% of its starting graph survives in a sample, where the model expects %.4g%%. "+
					"The p-value still holds, but the null values lean towards the graph, and a real difference may be missed.",
				100*r.Mixing.Surviving, 100*r.Mixing.Expected)})
		}
	}
	for _, s := range r.Statistics {
		if s.Undefined > 0 && s.Undefined <= r.Samples {
			r.Warnings = append(r.Warnings, Warning{"undefined-values", fmt.Sprintf(
				"%s is undefined on %d of the %d graphs, which were given the mean of the others.", s.Name, s.Undefined, r.Samples+1)})
		}
	}
	if r.Verdict == Uninformative {
		r.Warnings = append(r.Warnings, Warning{"uninformative", e.advice()})
	}
}

func (r *Request) warnings() []Warning {
	if spec := r.Input.Model; spec == nil || spec.Contains(r.Input.Graph) {
		return nil
	}
	return []Warning{{"outside-model", "The graph lacks the exact edge counts or degrees that this model fixes, so the model could not have drawn it. " +
		"What is measured here is only how much it resembles the graphs that the model does draw."}}
}

// mixing compares what samples share with their start and with a graph far from
// it. Two graphs of one model differ in that by chance, but rarely by five times
// the spread from sample to sample.
func mixing(surviving, distant []float64) (m *Mixing, mixed bool) {
	near, nearSD := meanAndSD(surviving)
	far, farSD := meanAndSD(distant)
	return &Mixing{Surviving: near, Expected: far}, len(surviving) < 8 || near-far <= 5*max(nearSD, farSD)+rounding
}

// advice names statistics that vary under the model, by trying them on a few samples.
func (e *Experiment) advice() string {
	const preface = "No chosen statistic varies under this model, so the test can tell nothing. "
	settings := e.Job.Settings()
	candidates := slices.DeleteFunc(measure.Statistics(), func(s measure.Statistic) bool {
		return s.NeedsBlocks || slices.Contains(settings.Statistics, s.Name)
	})
	if telling := e.Job.Varying(candidates, 4); len(telling) > 0 {
		return preface + "These do vary: try --stat " + strings.Join(telling, ",") + "."
	}
	return preface + "No other statistic varied in a trial either: the model may allow only this graph, up to the names of its nodes. Try one that fixes less."
}
