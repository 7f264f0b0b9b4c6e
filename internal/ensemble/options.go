package ensemble

import "slices"

// Options say how to fit. Each is a flag, and its zero value the default.
type Options struct {
	BlockCount int    // --block-count: 0 lets the data choose
	Infer      string // --infer: how blocks are found
	Deterrence string // --deterrence: how flows fade with distance
	Mass       string // --mass: the attribute with each node's mass
	Arrival    string // --arrival: the attribute with the order in which nodes arrived
	Attachment string // --attachment: what draws a newcomer to a node; empty lets the data choose
	Terms      string // --terms: an ERGM's statistics, as statnet spells them
}

// For returns the options that the family takes, and names the others that are set.
func (o Options) For(f Family) (taken Options, unheeded []string) {
	keep := func(flag string, set bool) bool {
		takes := slices.Contains(f.Takes, flag)
		if set && !takes {
			unheeded = append(unheeded, flag)
		}
		return takes
	}
	if !keep("block-count", o.BlockCount != 0) {
		o.BlockCount = 0
	}
	for _, text := range []struct {
		flag  string
		value *string
	}{{"infer", &o.Infer}, {"deterrence", &o.Deterrence}, {"mass", &o.Mass}, {"arrival", &o.Arrival}, {"attachment", &o.Attachment}, {"terms", &o.Terms}} {
		if !keep(text.flag, *text.value != "") {
			*text.value = ""
		}
	}
	return o, unheeded
}
