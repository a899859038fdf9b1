package cache

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

func TestLookupFindsOnlyWhatIsLoaded(t *testing.T) {
	c := New(10)
	_, _ = Get(c, "key", func() (int, int64, error) {
		if _, ok := Lookup[int](c, "key"); ok {
			t.Error("a value is found while it loads")
		}
		return 7, 1, nil
	})
	if got, ok := Lookup[int](c, "key"); got != 7 || !ok {
		t.Errorf("got %d and %t", got, ok)
	}
}

func TestForgetsTheLeastRecentlyUsedAndOldVersions(t *testing.T) {
	c := New(30)
	var loaded []string
	get := func(key, version string, size int64) {
		got, _ := GetVersion(c, key, version, func() (string, int64, error) {
			loaded = append(loaded, key+version)
			return key + version, size, nil
		})
		if got != key+version || c.Used() > c.Budget() {
			t.Fatalf("got %q for %q, with %d bytes used", got, key+version, c.Used())
		}
	}
	for _, key := range []string{"a", "b", "c", "a", "d", "a", "b"} {
		get(key, "", 10)
	}
	get("huge", "", 31)
	get("b", "2", 10)
	get("a", "", 10)
	get("d", "", 10)
	if want := []string{"a", "b", "c", "d", "b", "huge", "b2"}; !slices.Equal(loaded, want) {
		t.Errorf("loaded %v, want %v", loaded, want)
	}
}

func TestLoadsOnceForAllThreadsAndRetriesAfterAnError(t *testing.T) {
	c := New(10)
	var loads, failures atomic.Int32
	var threads sync.WaitGroup
	for range 20 {
		threads.Go(func() {
			_, err := Get(c, "key", func() (int, int64, error) {
				if !c.Loading("key") {
					t.Error("a key is not loading while it loads")
				}
				if loads.Add(1) == 1 {
					return 0, 0, errors.New("the first try fails")
				}
				return 7, 1, nil
			})
			if err != nil {
				failures.Add(1)
			}
		})
	}
	threads.Wait()
	if loads.Load() != 2 || failures.Load() != 1 || c.Loading("key") {
		t.Errorf("%d loads and %d failures", loads.Load(), failures.Load())
	}
}
