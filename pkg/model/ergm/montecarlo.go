package ergm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/internal/optimise"
	"github.com/graphspace/graphspace/internal/parallel"
	"github.com/graphspace/graphspace/pkg/graph"
)

// replicas is fixed, so that threads cannot change the estimate.
const replicas = 4

// shortestTrace is in sweeps.
const shortestTrace = 32

// search is Monte-Carlo maximum likelihood. It draws at one set of coefficients until
// it knows enough either to move on, or to finish by reweighting the draws.
type search struct {
	*problem
	guess     guess
	replicas  []*replica
	reference *replica // holds graphs like the observed ones, to come back to
	theta     []float64
	safe      []float64 // the last coefficients at which no chain ran away
	slope     float64   // of minus the log-likelihood there, along the step from there
	radius    float64   // of the next step, in the pseudo-likelihood's standard errors
	proposal  *proposal
	trace     trace
	length    float64 // the sweeps that each replica's trace is to have
	spent     float64 // sweeps so far

	runaways, boundaryHits int
}

// simulate fits a model in which dyads depend on each other.
func (p *problem) simulate(ctx context.Context) (found solution, err error) {
	s := &search{problem: p, reference: p.newReplica(replicas), length: shortestTrace, radius: 1.5}
	if s.guess, err = p.pseudo(ctx); err != nil {
		return found, err
	}
	if s.guess, err = s.reference.refine(ctx, p.classes, s.guess); err != nil {
		return found, s.describeRunaway(err)
	}
	for i := range replicas {
		s.replicas = append(s.replicas, p.newReplica(i))
	}
	s.restart(s.guess.theta)
	for rounds := 0; found.theta == nil; rounds++ {
		if rounds > 100 || s.spent+s.pendingSweeps() > s.budget() {
			return found, s.degenerate("the estimate does not converge, because the simulated networks swing slowly between very different states")
		}
		err = s.draw(ctx)
		switch {
		case errors.Is(err, errRunaway) && s.runaways < 3:
			s.backtrack()
		case err != nil:
			return found, s.describeRunaway(err)
		default:
			if found, err = s.update(s.trace.summarise()); err != nil {
				return found, err
			}
		}
	}
	found.settings = s.replicas[0].lengthenLegs(ctx, found.settings)
	return found, ctx.Err()
}

func (s *search) describeRunaway(err error) error {
	if errors.Is(err, errRunaway) {
		return s.degenerate(fmt.Sprintf("at the coefficients that match its statistics, simulated networks run away from its %.0f ties to more than %d",
			s.ties, s.reference.limit))
	}
	return err
}

func (s *search) degenerate(symptom string) error {
	if s.guess.separation != nil {
		symptom += ". No single tie makes the network more extreme in " + s.involved(s.guess.separation) + ", so there may be no finite estimate"
	}
	advice := "try a smaller decay, fewer dependent terms, or attributes that explain the clusters"
	if slices.ContainsFunc(s.statistics, func(stat statistic) bool { return stat.explosive }) {
		advice = "in place of triangles and stars, try gwesp and gwdegree, whose effects level off"
	}
	return graph.Invalidf("the model is degenerate%s on this network: %s. No fit can be trusted; %s", s.of(), symptom, advice)
}

// sweepCost is the time of a sweep, in steps on a sparse graph.
func (s *search) sweepCost() float64 {
	return s.reference.sweepSteps() * (1 + s.ties/float64(s.nodes*len(s.panels))/8)
}

// budget is the sweeps after which the search gives up.
func (s *search) budget() float64 {
	steps := 1e8
	if s.refit {
		steps /= 5
	}
	return max(steps/s.sweepCost(), 10_000) * max(float64(len(s.theta))/10, 1)
}

// pendingSweeps is the sweeps that the next draw takes.
func (s *search) pendingSweeps() float64 {
	return replicas * (s.length - float64(len(s.trace.series[0]))*s.trace.interval)
}

// wantedDraws is the effective draws behind an estimate. Its error from simulation is
// one over their root, in standard errors: from 0.02 on small networks to 0.12 on
// huge ones, whose standard errors are tiny.
func (s *search) wantedDraws(sweeps float64) float64 {
	cost := sweeps * s.sweepCost()
	least := max(min(1e8/cost, 150), 80, 10*float64(len(s.theta)))
	if s.refit {
		return least
	}
	return max(min(2e6/cost, 3000), least)
}

func (s *search) restart(theta []float64) {
	for _, r := range s.replicas {
		r.copyFrom(s.reference)
	}
	s.move(theta)
}

func (s *search) move(theta []float64) {
	s.theta, s.proposal = theta, newProposal(s.classes, theta, s.guess.mix)
	s.trace = trace{series: make([][][]float64, replicas), interval: max(1, s.length/256)}
}

// backtrack goes back from coefficients under which a chain ran away.
func (s *search) backtrack() {
	s.runaways++
	if s.safe != nil {
		s.radius, s.slope = s.radius/2, s.slope/2
		s.restart(optimise.Along(s.safe, 0.5, optimise.Along(s.theta, -1, s.safe)))
		return
	}
	// Aim for a little less of every statistic.
	down := s.guess.sensitivity.solve(s.observed)
	s.restart(optimise.Along(s.theta, -0.5/math.Sqrt(floats.Dot(down, s.observed)), down))
}

// draw extends the trace to its length.
func (s *search) draw(ctx context.Context) error {
	s.spent += s.pendingSweeps()
	for s.length > 4096*s.trace.interval && len(s.trace.series[0]) > 1 {
		s.trace.halve()
	}
	// One replica's failure must not stop the others, or their streams would depend on the threads.
	failures := make([]error, replicas)
	parallel.For(s.threads, replicas, func(_, i int) {
		r := s.replicas[i]
		r.use(s.proposal, s.theta)
		for failures[i] == nil && float64(len(s.trace.series[i]))*s.trace.interval < s.length {
			failures[i] = r.run(ctx, s.trace.interval)
			s.trace.series[i] = append(s.trace.series[i], slices.Clone(r.deviation))
		}
	})
	return cmp.Or(ctx.Err(), errors.Join(failures...))
}

// update moves the search on, in the light of its draws. It returns a solution when there is no more to do.
func (s *search) update(sum summary) (solution, error) {
	p := len(s.theta)
	for k, x := range s.observed {
		if sum.covariance[k*p+k] < 1e-18*x*x {
			sum.covariance[k*p+k] = 0 // it is rounding
		}
	}
	covariance, enough := newCovariance(sum.covariance), 16+4*float64(p)
	lengthFor := func(draws float64) float64 { return draws * sum.sweeps / replicas / (1 - burnInShare) }
	if direction := covariance.nullDirection(1e-11); direction != nil {
		return solution{}, s.onBoundary(direction)
	}
	distance := floats.Dot(covariance.solve(sum.mean), sum.mean) // the squared distance from the estimate, in standard errors
	// Reweighting cannot see a runaway that lies beyond the draws.
	tolerance := 0.4/math.Pow(3, float64(s.runaways)) + 1.5*float64(p)/sum.effective
	switch wanted := s.wantedDraws(sum.sweeps); {
	case sum.effective < enough && distance < 4*tolerance:
		s.length *= 2
	case distance > tolerance:
		s.length = max(min(lengthFor(1.25*enough), 2*s.length), shortestTrace)
		return solution{}, s.step(sum, distance)
	case s.guess.separation != nil && sum.recession() != nil:
		return solution{}, s.onBoundary(sum.recession())
	case distance > 0.1+2*float64(p)/sum.effective && sum.effective < wanted/8: // it is cheap to come nearer
		return solution{}, s.step(sum, distance)
	case sum.effective < 0.8*wanted:
		s.length = min(lengthFor(wanted), 8*s.length)
	default:
		return s.finish(sum)
	}
	return solution{}, nil
}

// step takes Newton's step, within a trust region that shrinks when steps overshoot. Draws
// far from the observed graph say little about the way back, so there the step turns
// towards the one that the graph's own sensitivity gives.
func (s *search) step(sum summary, distance float64) error {
	sensitivity := s.guess.sensitivity
	if s.safe != nil {
		switch last := optimise.Along(s.theta, -1, s.safe); {
		case floats.Dot(last, sum.mean) > 0 && distance > 1:
			s.radius = math.Sqrt(sensitivity.variance(last)) / 2
		case floats.Dot(last, sum.mean) < s.slope/2:
			s.radius *= 1.5
		}
	}
	if s.radius < 0.01 {
		return s.degenerate("as the coefficients change, simulated networks jump from well below its statistics to well above them")
	}
	step := newCovariance(sum.covariance).solve(sum.mean)
	for damping := 0.1; sensitivity.variance(step) > s.radius*s.radius; damping *= 1.5 {
		step = newCovariance(optimise.Along(sum.covariance, damping, sensitivity.matrix)).solve(sum.mean)
	}
	s.safe, s.slope = s.theta, -floats.Dot(step, sum.mean)
	if distance > 4 {
		s.restart(optimise.Along(s.theta, -1, step))
	} else {
		s.move(optimise.Along(s.theta, -1, step))
	}
	return nil
}

// onBoundary is for draws that all lie to one side of the observed statistics, or level
// with them. If that goes on as the draws multiply, the network is an extreme one.
func (s *search) onBoundary(direction []float64) error {
	s.boundaryHits++
	switch {
	case s.boundaryHits < 5:
		s.length *= 2
		return nil
	case s.guess.separation != nil:
		return s.infinite(direction)
	}
	return s.degenerate("the simulated networks never surround it in " + s.involved(direction))
}

// recession returns a direction in which no draw exceeds the observed statistics, or nil.
func (s *summary) recession() []float64 {
	o, _ := maximise(s.likelihood, make([]float64, len(s.mean)))
	return o.recession
}

func (s *search) finish(sum summary) (solution, error) {
	o, _ := maximise(sum.likelihood, make([]float64, len(s.theta)))
	if direction := slices.Concat(o.flat, o.recession); direction != nil {
		return solution{}, s.onBoundary(direction)
	}
	// A mean can also be matched by two kinds of graph, neither of them like the observed one.
	for k, scale := range o.information.scales {
		alike := 0.0
		for _, row := range sum.rows {
			alike += indicator(math.Abs(row[k]) <= scale/2)
		}
		if alike < 0.05*float64(len(sum.rows)) && !s.statistics[k].ofNodes && s.ties > 20 {
			return solution{}, s.degenerate("simulated networks have either far more or far less " + s.statistics[k].name + " than it has")
		}
	}
	settings := chainSettings{min(sum.sweeps, maxSweeps), s.guess.mix}
	return solution{optimise.Along(s.theta, 1, o.theta), o.information, sum.jeffreys(), settings}, nil
}
