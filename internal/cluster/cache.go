package cluster

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// Cache shares costly values by key. It never evicts a value that is in use,
// and bounds the rest. Set its fields before the first use.
type Cache[V any] struct {
	Limit   int64         // on the total cost of the values not in use
	Expiry  time.Duration // how long an unused value is kept; 0 is for ever
	Evicted func(V)       // may be nil

	mu       sync.Mutex
	entries  map[string]*entry[V]
	idle     []*entry[V] // least recently used first
	idleCost int64
	evicted  []V // yet to be reported
	closed   bool
}

type entry[V any] struct {
	key     string
	users   int // those waiting for the value included
	dropped bool
	expiry  *time.Timer

	loading *semaphore.Weighted // held to look at loaded, and to load
	loaded  bool
	value   V
	cost    int64
}

// Get returns the value for a key, which is in use until release is called. If
// there is none, it calls load for the value and its cost. Other callers wait
// for that, and if it fails the next one calls its own load.
func (c *Cache[V]) Get(ctx context.Context, key string, load func() (V, int64, error)) (value V, release func(), err error) {
	e := c.acquire(key)
	// Deferred, so that a panic in load leaves nobody waiting.
	defer func() {
		if release == nil {
			c.release(e)
		}
	}()
	if err := e.loading.Acquire(ctx, 1); err != nil {
		return value, nil, err
	}
	defer e.loading.Release(1)
	if !e.loaded {
		if e.value, e.cost, err = load(); err != nil {
			return value, nil, err
		}
		e.loaded = true
	}
	return e.value, sync.OnceFunc(func() { c.release(e) }), nil
}

// acquire counts the caller as a user of the key's entry.
func (c *Cache[V]) acquire(key string) *entry[V] {
	c.mu.Lock()
	defer c.unlock()
	if c.entries == nil {
		c.entries = make(map[string]*entry[V])
	}
	e := c.entries[key]
	if e == nil {
		e = &entry[V]{key: key, loading: semaphore.NewWeighted(1)}
		c.entries[key] = e
	}
	c.removeIdle(e)
	e.users++
	e.dropped = false
	return e
}

func (c *Cache[V]) release(e *entry[V]) {
	c.mu.Lock()
	defer c.unlock()
	e.users--
	if e.users > 0 {
		return
	}
	if !e.loaded || e.dropped || c.closed {
		c.evict(e)
		return
	}
	c.idle = append(c.idle, e)
	c.idleCost += e.cost
	if c.Expiry > 0 {
		key := e.key // the runtime keeps a stopped timer for a while, which must not keep the value
		e.expiry = time.AfterFunc(c.Expiry, func() { c.Drop(key) })
	}
	for c.idleCost > c.Limit {
		c.evict(c.idle[0])
	}
}

// Drop evicts a key's value as soon as it is not in use, unless Get asks for it first.
func (c *Cache[V]) Drop(key string) {
	c.mu.Lock()
	defer c.unlock()
	if e, ok := c.entries[key]; ok {
		e.dropped = true
		if e.users == 0 {
			c.evict(e)
		}
	}
}

// Shrink evicts the value unused for longest, and reports whether there was one.
func (c *Cache[V]) Shrink() bool {
	c.mu.Lock()
	defer c.unlock()
	if len(c.idle) == 0 {
		return false
	}
	c.evict(c.idle[0])
	return true
}

// Close evicts every value, each as soon as it is not in use.
func (c *Cache[V]) Close() {
	c.mu.Lock()
	defer c.unlock()
	c.closed = true
	for len(c.idle) > 0 {
		c.evict(c.idle[0])
	}
}

// removeIdle does nothing to an entry that is not idle.
func (c *Cache[V]) removeIdle(e *entry[V]) {
	if i := slices.Index(c.idle, e); i >= 0 {
		c.idle = slices.Delete(c.idle, i, i+1)
		c.idleCost -= e.cost
		if e.expiry != nil {
			e.expiry.Stop()
		}
	}
}

func (c *Cache[V]) evict(e *entry[V]) {
	c.removeIdle(e)
	delete(c.entries, e.key)
	if e.loaded && c.Evicted != nil {
		c.evicted = append(c.evicted, e.value)
	}
}

// unlock reports evictions outside the lock, since freeing a value may be slow.
func (c *Cache[V]) unlock() {
	evicted := c.evicted
	c.evicted = nil
	c.mu.Unlock()
	for _, value := range evicted {
		c.Evicted(value)
	}
}
