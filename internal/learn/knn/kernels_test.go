package knn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// draws returns n numbers that start at an odd address and are followed by guard values.
func draws(r *rand.Rand, n int) []float64 {
	values := make([]float64, 1+n+16)
	for i := range values {
		values[i] = r.NormFloat64()
	}
	return values[1 : 1+n]
}

// checkTwins has a kernel and its twin write to copies of dst, and compares those, guard values included.
func checkTwins(t *testing.T, dst []float64, kernel, twin func(dst []float64)) {
	t.Helper()
	got, want := dst[:cap(dst)], slices.Clone(dst[:cap(dst)])
	kernel(got[:len(dst)])
	twin(want[:len(dst)])
	if !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func TestAddSquaresMatchesItsTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for n := range 70 {
		query := draws(r, 1+n%5)
		var features [][]float64
		for range query {
			features = append(features, draws(r, n))
		}
		checkTwins(t, draws(r, n),
			func(dst []float64) { addSquares(dst, features, query) },
			func(dst []float64) { addSquaresGo(dst, features, query, 0) })
	}
}

func TestFirstBelowMatchesItsTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for n := range 40 {
		values := draws(r, n)
		for _, limit := range append([]float64{math.Inf(-1), math.Inf(1)}, values...) {
			for from := range n + 1 {
				if got, want := firstBelow(values, from, limit), firstBelowGo(values, from, limit); got != want {
					t.Fatalf("below %v in %v from %d: got %d, want %d", limit, values, from, got, want)
				}
			}
		}
	}
}

func TestAddGatheredMatchesItsTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 3))
	for places := range 20 {
		n, sign := places*lanes, float64(places%2*2-1)
		sums, values, queries := draws(r, n), draws(r, 9), (*[lanes]float64)(draws(r, lanes))
		rows := make([]int32, n)
		for i := range rows {
			rows[i] = r.Int32N(9)
		}
		checkTwins(t, draws(r, n),
			func(dst []float64) { addGathered(dst, sums, rows, values, queries, sign) },
			func(dst []float64) { addGatheredGo(dst, sums, rows, values, queries, sign) })
	}
}

func TestKeepLeastMatchesItsTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 4))
	for places := range 20 {
		for ranks := 1; ranks < 8; ranks++ {
			best := draws(r, ranks*lanes)
			fill(best, math.Inf(1))
			for _, place := range []int{0, tags - places} {
				estimates := draws(r, places*lanes)
				clear(estimates[:places])
				checkTwins(t, best,
					func(dst []float64) { keepLeast(dst, estimates, place) },
					func(dst []float64) { keepLeastGo(dst, estimates, place) })
			}
		}
	}
}

func TestATagCanNameAnyPlace(t *testing.T) {
	if longest := listLength(mostEstimated, 0); longest > tags {
		t.Errorf("a list has up to %d places, but there are %d tags", longest, tags)
	}
}
