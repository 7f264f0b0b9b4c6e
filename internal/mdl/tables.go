package mdl

import (
	"math"
	"sync"

	"github.com/graphspace/graphspace/internal/random"
)

const (
	tabled      = 1 << 16 // whole numbers with a logarithm and a factorial in the tables
	smallTotal  = 256     // q is tabled below this m,
	smallParts  = 128     // and below this n
	curveSteps  = 32      // of Szekeres's functions, in each unit of u
	curveLength = 24      // the u past which more parts add nothing
)

// tables makes the terms of the description length cheap. All searches share one.
type tables struct {
	factorials, logs [tabled]float64
	small            [smallParts][smallTotal]float32
	// curve holds ln f(u) and g(u) + 2u·ln u, which are smooth at 0.
	curve [curveLength*curveSteps + 2]struct{ logF, h float64 }
}

var sharedTables = sync.OnceValue(func() *tables {
	t := new(tables)
	var factorial sum
	for n := 1; n < tabled; n++ {
		t.logs[n] = math.Log(float64(n))
		factorial.add(t.logs[n])
		t.factorials[n] = factorial.value()
	}
	counts := [smallTotal]float64{1}
	for n := 1; n < smallParts; n++ {
		allowParts(counts[:], n)
		for m, count := range counts {
			t.small[n][m] = float32(math.Log(count))
		}
	}
	t.curve[0].logF = -math.Log(2 * math.Pi)
	for i := 1; i < len(t.curve); i++ {
		u := float64(i) / curveSteps
		logF, g := szekeres(u)
		t.curve[i].logF, t.curve[i].h = logF, g+2*u*math.Log(u)
	}
	return t
})

// log returns ln n, and 0 for 0.
func (t *tables) log(n int64) float64 {
	if uint64(n) < tabled {
		return t.logs[n]
	}
	return math.Log(float64(n))
}

// logRising returns ln((n+d)!/n!).
func (t *tables) logRising(n, d int64) float64 {
	if n+d < tabled {
		return t.factorials[uint16(n+d)] - t.factorials[uint16(n)]
	}
	if d < 64 { // the factors are so alike that the middle one serves, to 10⁻⁵
		return float64(d) * math.Log(float64(n)+float64(d+1)/2)
	}
	return random.LogFactorialRatio(n, d)
}

// partitions returns ln q(m, n), closely enough to steer a search.
func (t *tables) partitions(m, n int64) float64 {
	n = min(m, n)
	if n <= 1 {
		return 0
	}
	if m < smallTotal {
		return float64(t.small[min(n, smallParts-1)][m])
	}
	root := math.Sqrt(float64(m))
	n = min(n, int64(curveLength*root))
	x := float64(n) * curveSteps / root
	below, above := &t.curve[int(x)], &t.curve[int(x)+1]
	share, logM := x-float64(int(x)), t.log(m)
	// The last term is Stirling's error in n!·(n−1)!, which matters for few parts.
	return below.logF + share*(above.logF-below.logF) + root*(below.h+share*(above.h-below.h)) -
		float64(n)*(2*t.log(n)-logM) - logM - 1/float64(6*n)
}
