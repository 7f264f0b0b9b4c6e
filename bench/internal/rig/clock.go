package rig

import (
	"math"
	"runtime"
	"time"
)

// Fastest returns the seconds of one run, from the best of at least three
// batches over at least a second, as the peers' scripts do. It stops early after a minute.
func Fastest(run func()) float64 {
	best := math.Inf(1)
	for batches, start := 0, time.Now(); batches < 3 && time.Since(start) < time.Minute || time.Since(start) < time.Second; batches++ {
		runs, before := 0, time.Now()
		for ; runs == 0 || time.Since(before) < 20*time.Millisecond; runs++ {
			run()
		}
		best = min(best, time.Since(before).Seconds()/float64(runs))
	}
	return best
}

// OneThread is Fastest with the garbage collector kept on the timed thread too.
func OneThread(run func()) float64 {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	runtime.GC()
	return Fastest(run)
}

// Once returns the seconds of a single run.
func Once(run func()) float64 {
	start := time.Now()
	run()
	return time.Since(start).Seconds()
}
