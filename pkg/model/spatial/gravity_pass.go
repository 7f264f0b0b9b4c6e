package spatial

import (
	"context"
	"math"
	"slices"
)

// A fit keeps every pair's curvature up to exactPairs pairs, and otherwise about
// keptPerEnd for each end. That can slow Newton's method, but not move its end.
const (
	exactPairs = 1 << 19
	keptPerEnd = 64
)

// bend is the curvature of the likelihood along the rate of a pair, or of several that it stands for.
type bend struct {
	from, to  uint32 // ends
	weight, x float32
}

// pass is what a sweep over all pairs finds at some values.
type pass struct {
	expected []float64 // the sufficient statistics
	// partition is the log-normaliser: Σ rate, or in a simple space Σ ln(1 + rate).
	partition float64
	bends     [][]bend // by lane
	diagonal  []float64
	flooded   bool // the rates are so high that there was no room for all bends
}

// factors returns the exponentials of the values, with 0 for those that are not live.
func (r *regression) factors(values []float64) []float64 {
	factors := make([]float64, len(values))
	for i, x := range values {
		if r.live[i] {
			factors[i] = math.Exp(x)
		}
	}
	return factors
}

func (r *regression) fading(values []float64) fading {
	if r.binned {
		levels := r.factors(values)[r.ends:]
		return fading{func(d float64) float64 { return levels[binOf(r.bins, d)] }, r.bins}
	}
	slope := values[r.ends]
	return fading{at: func(d float64) float64 { return math.Exp(slope * r.covariate(d)) }}
}

// keenness returns, for each end, what turns a pair's curvature into its share in the chance to be kept.
func (r *regression) keenness() []float64 {
	if r.pairs <= exactPairs {
		return slices.Repeat([]float64{1e200}, r.ends)
	}
	keen, kept := make([]float64, r.ends), float64(max(keptPerEnd, exactPairs/r.ends))
	for end, strength := range r.observed[:r.ends] {
		if r.columns != nil {
			strength = 2 * r.edges / float64(r.ends)
		}
		if r.live[end] {
			keen[end] = kept / strength
		}
	}
	return keen
}

// evaluate sweeps over the pairs. If keen is nil, it keeps no bends.
func (r *regression) evaluate(ctx context.Context, values, keen []float64) (*pass, error) {
	n, factors := r.frame.Nodes, r.factors(values)
	rates := newRates(r.geometry, r.link, r.fading(values), factors[:n], factors[r.inAt:][:n])
	lanes := make([]*lane, r.lanes())
	err := r.sweep(ctx, r.threads, rates.under(1e-9), func(i int) visitor {
		l := &lane{regression: r, factors: factors, keen: keen, expected: make([]float64, len(values)), product: 1}
		l.room = max(8*keptPerEnd*r.ends/len(lanes), 2*exactPairs)
		lanes[i] = l
		return func(u, lo uint32, keys []float64) {
			r.covariates.fill(l.x[:], keys)
			rates.curve.fill(keys, keys)
			l.add(int(u), r.inAt+int(lo), keys)
			if r.mirrored() {
				l.add(r.inAt+int(u), int(lo), keys)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	p := &pass{expected: make([]float64, len(values)), diagonal: make([]float64, len(values))}
	for _, l := range lanes {
		addScaled(p.expected, 1, l.expected)
		p.partition += l.partition + math.Log(l.product)
		p.bends, p.flooded = append(p.bends, l.bends), p.flooded || len(l.bends) >= l.room
		for _, b := range l.bends {
			term, factor := r.term(float64(b.x))
			p.diagonal[b.from] += float64(b.weight)
			p.diagonal[b.to] += float64(b.weight)
			p.diagonal[term] += float64(b.weight) * factor * factor
		}
	}
	if !r.link.simple() {
		p.partition = sum(p.expected[:r.ends]) / 2
	}
	return p, nil
}

// lane is one part of a pass.
type lane struct {
	*regression
	factors, keen, expected []float64
	partition, product      float64 // the product has yet to join the logarithms
	bends                   []bend
	room                    int
	credit                  float64 // towards keeping the next pair

	x, means, weights [stripWidth]float64
}

// add takes the pairs between one end and those from first on.
func (l *lane) add(end, first int, fadings []float64) {
	own, n := l.factors[end], len(fadings)
	if own == 0 {
		return
	}
	others, expected, x, means, weights := l.factors[first:][:n], l.expected[first:][:n], l.x[:n], l.means[:n], l.means[:n]
	var total, moment float64
	if l.link.simple() {
		weights = l.weights[:n]
		l.saturate(own, others, fadings)
		for i, mean := range means {
			total, moment, expected[i] = total+mean, moment+mean*x[i], expected[i]+mean
		}
	} else {
		for i, fading := range fadings {
			mean := own * fading * others[i]
			total, moment, expected[i], means[i] = total+mean, moment+mean*x[i], expected[i]+mean, mean
		}
	}
	l.expected[end] += total
	if levels := l.expected[l.ends:]; l.binned {
		for i, mean := range means {
			levels[int(x[i])] += mean
		}
	} else {
		levels[0] += moment
	}
	if l.keen != nil && len(l.bends) < l.room {
		l.keep(end, first, weights)
	}
}

// saturate turns odds into chances and their variances.
func (l *lane) saturate(own float64, others, fadings []float64) {
	means, weights, product := l.means[:len(fadings)], l.weights[:len(fadings)], l.product
	for i, fading := range fadings {
		odds := own * fading * others[i]
		absent := 1 / (1 + odds)
		means[i], weights[i] = odds*absent, odds*absent*absent
		product *= 1 + odds
		if product > 1e50 {
			l.partition, product = l.partition+math.Log(product), 1
		}
	}
	l.product = product
}

// keep samples the pairs systematically, each in proportion to its curvature.
func (l *lane) keep(end, first int, weights []float64) {
	own, others, credit := l.keen[end], l.keen[first:][:len(weights)], l.credit
	for i := 0; i < len(weights); i++ {
		// The inner loop has no call, so that it keeps everything in registers.
		for ; i < len(weights); i++ {
			next := credit + weights[i]*(own+others[i])
			if next >= 1 {
				break
			}
			credit = next
		}
		if i == len(weights) {
			break
		}
		weight := weights[i]
		if chance := weight * (own + others[i]); chance < 1 {
			weight, credit = weight/chance, credit+chance-1
		}
		l.bends = append(l.bends, bend{uint32(end), uint32(first + i), float32(weight), float32(l.x[i])})
	}
	l.credit = credit
}

// bendAlong adds to dst the product of minus the Hessian and a direction.
func (r *regression) bendAlong(dst []float64, p *pass, direction []float64) {
	for _, bends := range p.bends {
		if r.binned {
			for _, b := range bends {
				term := r.ends + int(b.x)
				change := float64(b.weight) * (direction[b.from] + direction[b.to] + direction[term])
				dst[b.from] += change
				dst[b.to] += change
				dst[term] += change
			}
			continue
		}
		slope, moment := direction[r.ends], 0.0
		for _, b := range bends {
			change := float64(b.weight) * (direction[b.from] + direction[b.to] + slope*float64(b.x))
			dst[b.from] += change
			dst[b.to] += change
			moment += change * float64(b.x)
		}
		dst[r.ends] += moment
	}
}
