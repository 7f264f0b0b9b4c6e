package cluster

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"
	"weak"
)

// watchedCache holds each key as its own value, and has room for two.
type watchedCache struct {
	Cache[string]
	loads int
	gone  chan string
}

func newWatchedCache() *watchedCache {
	c := &watchedCache{gone: make(chan string, 10)}
	c.Limit, c.Evicted = 2, func(value string) { c.gone <- value }
	return c
}

func (c *watchedCache) use(t *testing.T, key string) (release func()) {
	t.Helper()
	value, release, err := c.Get(t.Context(), key, func() (string, int64, error) {
		c.loads++
		return key, 1, nil
	})
	if err != nil || value != key {
		t.Errorf("Get(%q) = %q, %v", key, value, err)
	}
	return release
}

func (c *watchedCache) wantEvicted(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for len(c.gone) > 0 {
		got = append(got, <-c.gone)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("evicted %q, want %q", got, want)
	}
}

func TestCacheEvictsTheLeastRecentlyUsed(t *testing.T) {
	c := newWatchedCache()
	releaseHeld := c.use(t, "held")
	for _, key := range []string{"held", "a", "b", "a", "c"} {
		c.use(t, key)()
	}
	c.wantEvicted(t, "b")
	if c.loads != 4 {
		t.Errorf("%d loads of 4 keys", c.loads)
	}
	c.Close()
	c.wantEvicted(t, "a", "c")
	releaseHeld()
	c.wantEvicted(t, "held")
}

func TestCacheDropWaitsForTheLastUser(t *testing.T) {
	c := newWatchedCache()
	first, second := c.use(t, "a"), c.use(t, "a")
	c.Drop("a")
	first()
	first()
	c.wantEvicted(t)
	second()
	c.wantEvicted(t, "a")
}

func TestCacheExpiry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newWatchedCache()
		c.Expiry = time.Minute
		c.use(t, "a")()
		release := c.use(t, "a")
		time.Sleep(time.Hour) // on synctest's clock
		release()
		released := time.Now()
		<-c.gone
		if time.Since(released) != c.Expiry {
			t.Errorf("evicted %v after its last use", time.Since(released))
		}
	})
}

func TestCacheWaitersOutliveAFailedLoad(t *testing.T) {
	for _, fail := range []func() error{
		func() error { return errors.New("no") },
		func() error { panic("no") },
	} {
		synctest.Test(t, func(t *testing.T) {
			c, proceed := newWatchedCache(), make(chan struct{})
			go func() {
				defer Recover(quiet, new(error))
				_, _, _ = c.Get(t.Context(), "a", func() (string, int64, error) {
					<-proceed
					return "", 0, fail()
				})
			}()
			synctest.Wait()
			for range 3 {
				go c.use(t, "a")
			}
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			if _, _, err := c.Get(ctx, "a", nil); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("a waiter that gave up got %v", err)
			}
			close(proceed)
			synctest.Wait()
			if c.loads != 1 {
				t.Errorf("%d waiters loaded the value, want 1", c.loads)
			}
		})
	}
}

func TestDroppedValuesAreGarbageAtOnce(t *testing.T) {
	c := Cache[*[1024]byte]{Limit: 1000, Expiry: time.Hour}
	var values []weak.Pointer[[1024]byte]
	for i := range 100 {
		value, release, _ := c.Get(t.Context(), strconv.Itoa(i), func() (*[1024]byte, int64, error) { return new([1024]byte), 1, nil })
		values = append(values, weak.Make(value))
		release()
	}
	defer c.Close()
	// The runtime is in no hurry to clear a few stopped timers from among many.
	c.Drop("50")
	runtime.GC()
	if values[50].Value() != nil {
		t.Error("the value is still held")
	}
}
