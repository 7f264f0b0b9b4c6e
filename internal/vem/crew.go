package vem

import (
	"context"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/graphspace/graphspace/internal/random"
)

// crewSize bounds the nodes and pairs that all threads together keep memory for.
const crewSize = 20_000_000

// outcome is the best candidate that an attempt has met, and the one with the most evidence.
type outcome struct {
	found, rival candidate
	err          error
}

// tryEach yields the outcomes of the attempts in order, while threads run ahead. Each has
// a stream of its own, so how far they get is of no account. If the first is expected
// to be the last, they wait for it. The search itself is left in no particular state.
func (s *search) tryEach(ctx context.Context, from candidate, list []attempt, expected bool) iter.Seq[outcome] {
	return func(yield func(outcome) bool) {
		seed := s.rng.Uint64()
		try := func(ctx context.Context, member *search, i int) outcome {
			member.plain, member.rng = s.plain, random.For(seed, random.Fitting, i)
			return member.try(ctx, from, list[i])
		}
		threads := max(min(s.Threads, len(list), crewSize/(len(s.idle)+s.Graph.Pairs())), 1)
		if s.crew == nil {
			s.crew = []*search{newSearch(s.fit)}
		}
		done := 0
		for ; done < len(list) && (threads == 1 || expected && done == 0); done++ {
			if !yield(try(ctx, s.crew[0], done)) {
				return
			}
		}
		for len(s.crew) < threads {
			s.crew = append(s.crew, newSearch(newFit(s.data)))
		}
		outcomes := make([]chan outcome, len(list))
		for i := range outcomes {
			outcomes[i] = make(chan outcome, 1)
		}
		var running sync.WaitGroup
		var begun atomic.Int64
		ahead, stop := context.WithCancel(ctx)
		defer running.Wait()
		defer stop()
		for _, member := range s.crew[:threads] {
			running.Go(func() {
				for i := done + int(begun.Add(1)) - 1; i < len(list); i = done + int(begun.Add(1)) - 1 {
					outcomes[i] <- try(ahead, member, i)
				}
			})
		}
		for _, next := range outcomes[done:] {
			if !yield(<-next) {
				return
			}
		}
	}
}
