package ergm

// survey tunes the search to the graphs that the chains are at. A model has a tie as
// often as it wants one, so their ties can stand for all the pairs. On a small graph
// the stiffness stays near the given one, and the mix near the even one.
func (r *replica) survey(stiffness []float64) (*spectrum, mix) {
	p := r.chains[0].proposal
	information := newCurve(len(p.statistics))
	var x []entry
	var offers []offer
	var ties float64
	for _, c := range r.chains {
		for _, a := range c.net.ties[c.fixed:] {
			c.visitTie(a)
			x = changes(changes(x[:0], p.plain, &c.site), p.dependent, &c.site)
			_, absent, _ := logistic(weigh(c.theta, x))
			if information.bend(absent, x, x); c.within == nil {
				byAttributes, closing, returning := p.chances(&c.site)
				offers = append(offers, offer{absent, ways{byAttributes, closing, returning}})
			}
		}
		ties += float64(c.free())
	}
	trust := ties / (ties + 200*float64(len(p.statistics)))
	return newSpectrum(along(stiffness, trust, along(information.information, -1, stiffness))), likeliestMix(offers, p.evenMix())
}

// offer is how likely each way is to propose a tie, and how much that tie comes and goes.
type offer struct {
	weight  float64
	chances ways
}

// likeliestMix finds by EM the mix under which the proposals are most like the ties.
func likeliestMix(offers []offer, even mix) mix {
	const (
		imagined = 20   // ties, proposed by the even mix
		reserve  = 0.15 // the share of the proposals that is left to it
	)
	prior, shares := even.shares(), even.shares()
	for range 20 {
		var credit ways
		total := float64(imagined)
		for _, o := range offers {
			scale := o.weight / dot(shares[:], o.chances[:])
			for way, chance := range o.chances {
				credit[way] += scale * shares[way] * chance
			}
			total += o.weight
		}
		for way := range shares {
			shares[way] = (credit[way] + imagined*prior[way]) / total
		}
	}
	return mix{(1-reserve)*shares[1] + reserve*prior[1], (1-reserve)*shares[2] + reserve*prior[2]}
}
