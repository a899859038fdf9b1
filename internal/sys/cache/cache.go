// Package cache keeps computed values in memory within a budget of bytes.
package cache

import (
	"container/list"
	"sync"
)

// A Cache is shared by all threads of a worker. It computes each value once, however many
// threads want it, and forgets the least recently used values first.
type Cache struct {
	mu      sync.Mutex
	budget  int64
	used    int64
	entries map[any]*entry
	recent  list.List // of loaded entries, the most recently used first
}

type entry struct {
	key     any
	version string
	loading sync.WaitGroup
	place   *list.Element // nil until loaded
	value   any
	size    int64
}

// New returns an empty cache that holds at most budget bytes.
func New(budget int64) *Cache {
	return &Cache{budget: budget, entries: map[any]*entry{}}
}

// Budget returns the most bytes that the cache holds.
func (c *Cache) Budget() int64 { return c.budget }

// Used returns the bytes that the cache holds now.
func (c *Cache) Used() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.used
}

// Loading reports whether a thread is computing key, so that Get would wait for it.
func (c *Cache) Loading(key any) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	e, ok := c.entries[key]
	return ok && e.place == nil
}

// Lookup returns the value that Get has loaded for a key, if it is there. It never waits for one.
func Lookup[T any](c *Cache, key any) (value T, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[key]
	if e == nil || e.place == nil {
		return value, false
	}
	c.recent.MoveToFront(e.place)
	return e.value.(T), true
}

// Get returns the value of a comparable key. If need be it calls load, which returns the
// value and its size. Errors are not kept.
func Get[T any](c *Cache, key any, load func() (T, int64, error)) (T, error) {
	return GetVersion(c, key, "", load)
}

// GetVersion is Get for a value that goes out of date: a key holds one version, so the
// last step's values make room for this step's instead of filling the budget.
func GetVersion[T any](c *Cache, key any, version string, load func() (T, int64, error)) (T, error) {
	e, loaded := c.claim(key, version)
	if loaded {
		return e.value.(T), nil
	}
	defer c.settle(e)
	value, size, err := load()
	if err == nil {
		e.value = value
		e.size = size
	}
	return value, err
}

// claim returns a loaded entry, or a new one that the caller must settle.
func (c *Cache) claim(key any, version string) (e *entry, loaded bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e = c.entries[key]
	for e != nil && e.place == nil { // another thread is loading it, and may fail
		c.mu.Unlock()
		e.loading.Wait()
		c.mu.Lock()
		e = c.entries[key]
	}
	if e != nil && e.version == version {
		c.recent.MoveToFront(e.place)
		return e, true
	}
	if e != nil {
		c.drop(e)
	}
	e = &entry{key: key, version: version}
	e.loading.Add(1)
	c.entries[key] = e
	return e, false
}

func (c *Cache) settle(e *entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer e.loading.Done()
	if e.value == nil || e.size > c.budget {
		delete(c.entries, e.key)
		return
	}
	e.place = c.recent.PushFront(e)
	c.used += e.size
	for c.used > c.budget {
		c.drop(c.recent.Back().Value.(*entry))
	}
}

func (c *Cache) drop(e *entry) {
	c.recent.Remove(e.place)
	c.used -= e.size
	delete(c.entries, e.key)
}
