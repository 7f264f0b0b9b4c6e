package spatial

import (
	"iter"
	"math"
	"sync"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/pairlaw"
	"github.com/graphspace/graphspace/internal/random"
)

// radiationModel is ensemble.Solved. Each origin lists its nearest destinations,
// which take nearly all its flow, and searches the tree for the rest.
type radiationModel struct {
	*geometry
	origins         []origin  // by node
	masses          []float64 // by slot
	weights         []weight  // by cell
	coincidentPairs int64     // the pairs at one position
	lists           func() []nearestList
	classes         func() *classTable
}

type origin struct {
	slot, root uint32  // the root is the cell of its destinations
	own, rest  float64 // its mass, and theirs
	outflow    int64
}

// survival is the chance that an edge gets past nodes of so much mass.
func (o *origin) survival(passed float64) float64 {
	if passed == 0 {
		return 1
	}
	return o.own / (o.own + passed) * max(o.rest-passed, 0) / o.rest
}

// massAtSurvival is the inverse of survival.
func (o *origin) massAtSurvival(chance float64) float64 {
	return o.own * o.rest * (1 - chance) / (o.own + chance*o.rest)
}

// chance is that of stopping at a node of some mass, in a shell of nodes at one distance.
func (o *origin) chance(mass float64, s shell) float64 {
	reaching := 1.0
	if mass == 0 {
		return 0
	} else if s.inside > 0 {
		reaching = o.own / (o.own + s.inside)
	}
	return min(reaching*mass/(o.own+s.inside+s.mass)*(o.own+o.rest)/o.rest, 1)
}

// nearestList is an origin's nearest destinations, in order. Edges get past the first i
// of them with the chance survival[i].
type nearestList struct {
	nodes    []uint32
	survival []float64
	slope    float64 // their mass over the last one's key
}

func newRadiationModel(g *geometry, m *Radiation) *radiationModel {
	f := &radiationModel{geometry: g, masses: g.bySlot(m.Masses), origins: make([]origin, len(m.Masses)), coincidentPairs: m.coincidentPairs()}
	f.weights = g.weigh(f.masses)
	// Sums from both ends, since the total less one large mass could be all rounding.
	after := make([]float64, len(f.masses)+1)
	for u := len(f.masses) - 1; u >= 0; u-- {
		after[u] = after[u+1] + f.masses[u]
	}
	before := 0.0
	for u, node := range g.node {
		o := origin{slot: uint32(u), own: f.masses[u], rest: before + after[u+1], outflow: m.Outflows[node]}
		before += o.own
		if g.frame.Sides != nil {
			o.root = g.cells[0].left + 1 - uint32(g.frame.Sides[node])
			o.rest = f.weights[o.root].total
		}
		f.origins[node] = o
	}
	f.lists, f.classes = sync.OnceValue(f.makeNearestLists), sync.OnceValue(f.classify)
	return f
}

// expectedTargets is about how many destinations expect an edge from the origin, if their masses are even.
func (f *radiationModel) expectedTargets(o *origin) float64 {
	if o.outflow == 0 {
		return 0
	}
	destinations := float64(f.cells[o.root].size())
	return min(math.Sqrt(float64(o.outflow)*o.own/o.rest*destinations), destinations)
}

func (f *radiationModel) MaxPairs() int64 {
	var pairs float64
	for _, o := range f.origins {
		pairs += min(2*f.expectedTargets(&o)+2, float64(o.outflow), float64(f.cells[o.root].size()))
	}
	return int64(min(pairs, f.pairs))
}

// listCapacity is about how many destinations the lists hold in all, unless heavy flows need more.
const listCapacity = 32 << 20

// listLength returns a list's length over its origin's expectedTargets, and the sum of those.
func (f *radiationModel) listLength() (length, expectedTargets float64) {
	for _, o := range f.origins {
		expectedTargets += f.expectedTargets(&o)
	}
	return min(max(listCapacity/expectedTargets, 4), 400), expectedTargets
}

// Memory estimates the bytes of the model's own tables.
func (f *radiationModel) Memory() int64 {
	length, expectedTargets := f.listLength()
	return int64(16*min(length*expectedTargets+float64(f.coincidentPairs), f.pairs)) + 512*int64(f.frame.Nodes)
}

// makeNearestLists weighs an entry of a list against the searches that it saves.
func (f *radiationModel) makeNearestLists() []nearestList {
	length, _ := f.listLength()
	lists, s := make([]nearestList, len(f.origins)), search{radiationModel: f}
	for u := range lists {
		o := &f.origins[u]
		if o.outflow == 0 {
			continue
		}
		reach, slope := math.Inf(1), 0.0
		for left := min(1.1*f.expectedTargets(o)/length/float64(o.outflow), 0.5); f.pairs > 1<<16; left /= 2 {
			at := s.shellAfter(o, o.massAtSurvival(left), slope)
			reach, slope = at.key, at.inside/at.key
			if o.survival(at.inside+at.mass)*float64(o.outflow)*length*length <= 2*float64(at.within) || left < 1e-30 {
				break
			}
		}
		lists[u] = s.listNearest(o, reach)
	}
	return lists
}

func (f *radiationModel) Sampler() ensemble.Sampler {
	return &radiationSampler{search: search{radiationModel: f}}
}
func (f *radiationModel) Scorer() ensemble.Scorer {
	return &radiationSampler{search: search{radiationModel: f}}
}

var searches = sync.Pool{New: func() any { return new(search) }}

func (f *radiationModel) PairLaw(u, v uint32) random.Law {
	o := &f.origins[u]
	if !f.possible(u, v) || o.outflow == 0 {
		return random.BinomialLaw(0, 0)
	}
	s := searches.Get().(*search)
	defer searches.Put(s)
	s.radiationModel = f
	chance := s.chanceOf(o, f.slot[v])
	s.radiationModel = nil
	return random.BinomialLaw(o.outflow, chance)
}

func (f *radiationModel) classify() *classTable {
	var most int64
	for _, o := range f.origins {
		most = max(most, o.outflow)
	}
	c, s := newClassTable(f.pairs, most), search{radiationModel: f}
	for u := range f.origins {
		if o := &f.origins[u]; o.outflow > 0 {
			s.eachNearest(o, math.Inf(1), func(v uint32, at shell) { c.add(o.outflow, o.chance(f.masses[v], at)) })
		}
	}
	return c
}

func (f *radiationModel) Classes() iter.Seq[ensemble.PairClass] { return f.classes().all }

func (f *radiationModel) Entropy() float64 {
	entropy := pairlaw.LogFactorialExcess(f.Classes())
	for _, o := range f.origins {
		entropy -= random.LogFactorialRemainder(float64(o.outflow))
	}
	return max(entropy, 0)
}
