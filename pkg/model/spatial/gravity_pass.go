package spatial

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// The Hessian is a sum over the pairs. A fit keeps all of them up to exactPairs, and otherwise a
// sample of about keptPerEnd for each end. That can slow Newton's method, but not move the optimum.
const (
	exactPairs = 1 << 19
	keptPerEnd = 64
)

// keptPair is a pair's part in minus the Hessian. Its weight is the variance of its edges, over its chance to be kept.
type keptPair struct {
	from, to  uint32 // ends
	weight, x float32
}

// pass is what a sweep over all pairs finds at some values.
type pass struct {
	expected []float64 // the sufficient statistics
	// logPartition is the log-normaliser: Σ rate, or in a simple space Σ ln(1 + rate).
	logPartition float64
	kept         [][]keptPair // by part of the sweep
	diagonal     []float64    // of minus the Hessian
	truncated    bool         // the rates are so high that too many pairs were to be kept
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

// keepRates returns a number for each end. A pair's chance to be kept is its variance times the sum of those of its ends.
func (r *regression) keepRates() []float64 {
	if r.pairs <= exactPairs {
		return slices.Repeat([]float64{1e200}, r.ends)
	}
	rates, wanted := make([]float64, r.ends), float64(max(keptPerEnd, exactPairs/r.ends))
	for end, strength := range r.observed[:r.ends] {
		if r.columns != nil {
			strength = 2 * r.edges / float64(r.ends)
		}
		if r.live[end] {
			rates[end] = wanted / strength
		}
	}
	return rates
}

// evaluate sweeps over the pairs. If keepRates is nil, it keeps no pairs.
func (r *regression) evaluate(ctx context.Context, values, keepRates []float64) (*pass, error) {
	n, factors, covariates := r.frame.Nodes, r.factors(values), r.covariates()
	rates := newRates(r.geometry, r.link, r.fading(values), factors[:n], factors[r.inAt:][:n])
	parts := make([]*partialPass, r.parts())
	err := r.sweep(ctx, r.threads, rates.under(1e-9), func(i int) visitor {
		part := &partialPass{regression: r, factors: factors, keepRates: keepRates, expected: make([]float64, len(values)), product: 1}
		part.limit = max(8*keptPerEnd*r.ends/len(parts), 2*exactPairs)
		parts[i] = part
		return func(u, lo uint32, keys []float64) {
			covariates.fill(part.x[:], keys)
			rates.curve.fill(keys, keys)
			part.add(int(u), r.inAt+int(lo), keys)
			if r.mirrored() {
				part.add(r.inAt+int(u), int(lo), keys)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	p := &pass{expected: make([]float64, len(values)), diagonal: make([]float64, len(values))}
	for _, part := range parts {
		floats.Add(p.expected, part.expected)
		p.logPartition += part.logPartition + math.Log(part.product)
		p.kept, p.truncated = append(p.kept, part.kept), p.truncated || len(part.kept) >= part.limit
		for _, pair := range part.kept {
			term, factor := r.term(float64(pair.x))
			p.diagonal[pair.from] += float64(pair.weight)
			p.diagonal[pair.to] += float64(pair.weight)
			p.diagonal[term] += float64(pair.weight) * factor * factor
		}
	}
	if !r.link.simple() {
		p.logPartition = sum(p.expected[:r.ends]) / 2
	}
	return p, nil
}

// partialPass is the sums over one part of a sweep.
type partialPass struct {
	*regression
	factors, keepRates, expected []float64
	logPartition, product        float64 // the product has yet to join the logarithms
	kept                         []keptPair
	limit                        int     // of the pairs kept
	credit                       float64 // towards keeping the next pair

	x, means, weights [stripWidth]float64
}

// add takes the pairs between one end and those from first on.
func (part *partialPass) add(end, first int, fadings []float64) {
	own, n := part.factors[end], len(fadings)
	if own == 0 {
		return
	}
	others, expected, x, means, weights := part.factors[first:][:n], part.expected[first:][:n], part.x[:n], part.means[:n], part.means[:n]
	var total, moment float64
	if part.link.simple() {
		weights = part.weights[:n]
		part.probabilities(own, others, fadings)
		for i, mean := range means {
			total, moment, expected[i] = total+mean, moment+mean*x[i], expected[i]+mean
		}
	} else {
		for i, fading := range fadings {
			mean := own * fading * others[i]
			total, moment, expected[i], means[i] = total+mean, moment+mean*x[i], expected[i]+mean, mean
		}
	}
	part.expected[end] += total
	if levels := part.expected[part.ends:]; part.binned {
		for i, mean := range means {
			levels[int(x[i])] += mean
		}
	} else {
		levels[0] += moment
	}
	if part.keepRates != nil && len(part.kept) < part.limit {
		part.keep(end, first, weights)
	}
}

// probabilities finds those of the pairs of a simple graph, and their variances.
func (part *partialPass) probabilities(own float64, others, fadings []float64) {
	means, weights, product := part.means[:len(fadings)], part.weights[:len(fadings)], part.product
	for i, fading := range fadings {
		odds := own * fading * others[i]
		absent := 1 / (1 + odds)
		means[i], weights[i] = odds*absent, odds*absent*absent
		product *= 1 + odds
		if product > 1e50 {
			part.logPartition, product = part.logPartition+math.Log(product), 1
		}
	}
	part.product = product
}

// keep samples the pairs systematically, each in proportion to its variance.
func (part *partialPass) keep(end, first int, weights []float64) {
	own, others, credit := part.keepRates[end], part.keepRates[first:][:len(weights)], part.credit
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
		part.kept = append(part.kept, keptPair{uint32(end), uint32(first + i), float32(weight), float32(part.x[i])})
	}
	part.credit = credit
}

// addHessianProduct adds to dst the product of minus the Hessian and a direction.
func (r *regression) addHessianProduct(dst []float64, p *pass, direction []float64) {
	for _, kept := range p.kept {
		if r.binned {
			for _, pair := range kept {
				term := r.ends + int(pair.x)
				change := float64(pair.weight) * (direction[pair.from] + direction[pair.to] + direction[term])
				dst[pair.from] += change
				dst[pair.to] += change
				dst[term] += change
			}
			continue
		}
		slope, moment := direction[r.ends], 0.0
		for _, pair := range kept {
			change := float64(pair.weight) * (direction[pair.from] + direction[pair.to] + slope*float64(pair.x))
			dst[pair.from] += change
			dst[pair.to] += change
			moment += change * float64(pair.x)
		}
		dst[r.ends] += moment
	}
}
